#include "page/sanitise/resource.h"

#include "page/sanitise/allowed.h"

#define MAX_TYPE_WORD 127
#define PART_ID "basemail-part-"

/* Where a URL goes: into the value of an attribute, or else into a CSS string. */
typedef struct {
    Page *page;
    Writer *out;
    Buffer *css;
} Slot;

typedef struct {
    Span type;
    Span subtype;
} MediaType;

static void append_css_text(Span text, Buffer *css)
{
    const char *end = span_end(text);

    for (const char *at = text.data; at < end;) {
        const char *stop = search_unprintable_or(at, end, "\"'\\(<&@");

        buffer_append(css, span_between(at, stop));
        if (stop == end)
            break;
        if ((guchar)*stop >= 0x80) {
            buffer_append_byte(css, *stop);
        } else {
            buffer_append_hex(css, "\\", *stop);
            buffer_append_byte(css, ' ');
        }
        at = stop + 1;
    }
}

void resource_append_css_string(Span text, Buffer *css)
{
    buffer_append_byte(css, '"');
    append_css_text(text, css);
    buffer_append_byte(css, '"');
}

static void put(const Slot *slot, Span url)
{
    if (slot->css == NULL)
        writer_value(slot->out, url, AS_URL);
    else
        append_css_text(url, slot->css);
}

/* In a srcset, a final comma would end the candidate, and its size would be read as a URL. */
static void put_last(const Slot *slot, Span url)
{
    bool has_comma = span_ends(url, SPAN(","));

    put(slot, span_head(url, url.length - (has_comma ? 1 : 0)));
    put(slot, has_comma ? SPAN("%2C") : SPAN(""));
}

static void put_base64(const Slot *slot, Span content)
{
    put(slot, SPAN(";base64,"));
    if (slot->css == NULL)
        writer_value_base64(slot->out, content);
    else if (writer_has_room_for(slot->page->writer, slot->css->length + content.length / 3 * 4))
        base64_append(slot->css, content);
}

static void append_type_word(Span word, Buffer *out)
{
    const char *end = search_word_end(word.data, span_end(span_head(word, MAX_TYPE_WORD)), "-.+");

    for (const char *at = word.data; at < end; at++)
        buffer_append_byte(out, byte_lower(*at));
}

static void append_type(MediaType media, Buffer *out)
{
    append_type_word(media.type, out);
    buffer_append_byte(out, '/');
    append_type_word(media.subtype, out);
}

/*
 * Starts a data URL with a type under which no browser shows a document, should the URL be opened
 * by itself. SVG needs its type to be an image, and as an image it runs and loads nothing.
 */
static void put_data_type(const Slot *slot, MediaType media, bool is_image)
{
    g_auto(Buffer) written = buffer_new(slot->page->presentation.call->memory);

    append_type(media, &written);

    Span type = buffer_span(&written);
    bool is_inert = !span_has(type, '+') &&
                    span_in_list_nocase(type, "image/* audio/* video/* font/* application/pdf "
                                              "application/zip text/plain");
    put(slot, SPAN("data:"));
    put(slot, is_inert || (is_image && span_equal(type, SPAN("image/svg+xml")))
                  ? type
                  : SPAN("application/octet-stream"));
}

static size_t put_part(const Slot *slot, const Part *part)
{
    const Entity *entity = part->entity;
    Body body;

    body_decode(&body, entity, slot->page->presentation.call->memory);
    if (body.content.length > 0) {
        put_data_type(slot, (MediaType){entity->type, entity->subtype}, true);
        put_base64(slot, body.content);
    }
    problems_check_body(&slot->page->presentation.problems, &body);

    size_t size = body.content.length;
    body_clear(&body);
    return size;
}

static MediaType split_type(Span text)
{
    const char *slash = search_byte(text.data, span_end(text), '/');

    return (MediaType){span_between(text.data, slash),
                       span_skip(span_between(slash, span_end(text)), 1)};
}

void resource_write_file(Page *page, const File *file, bool is_image, Writer *out)
{
    Slot slot = {page, out, NULL};

    put_data_type(&slot, split_type(file->type), is_image);
    put_base64(&slot, file->content);
}

/* A sender's data URL is content like any part, and gets its type by the same rule. */
static ResourceOutcome put_data_url(const Slot *slot, Span url)
{
    const char *start = url.data + strlen("data:");
    const char *comma = search_byte(start, span_end(url), ',');
    Span head = span_trim(span_between(start, comma));
    Span content = span_skip(span_between(comma, span_end(url)), 1);
    Span encoding = span_skip(head, head.length - MIN(head.length, strlen("base64")));

    if (content.length == 0)
        return RESOURCE_MISSING;
    put_data_type(slot, split_type(head), true);
    put(slot, span_equal_nocase(encoding, SPAN("base64")) ? SPAN(";base64,") : SPAN(","));
    put_last(slot, content);
    return RESOURCE_WRITTEN;
}

static ResourceOutcome embed(const Slot *slot, const Part *part)
{
    Embedding embedding;

    if (!embedding_begin(&embedding, &slot->page->presentation, part))
        return RESOURCE_MISSING;

    size_t size = put_part(slot, part);
    embedding_end(&embedding, size / 3 * 4);
    return size > 0 ? RESOURCE_WRITTEN : RESOURCE_MISSING;
}

static Span fragment_of(Span url)
{
    return span_between(search_byte(url.data, span_end(url), '#'), span_end(url));
}

static ResourceOutcome put_resource(const Slot *slot, Source *source, const Reference *reference,
                                    ResourceKind kind)
{
    Page *page = page_of(source);

    /* An empty URL would mean the document itself. */
    if (reference->raw.length == 0 || !page_has_room(page))
        return RESOURCE_MISSING;

    Referent referent = source_resolve(source, reference);
    if (referent.part != NULL && referent.part != source->part)
        return embed(slot, referent.part);

    Span url = span_between(referent.url.data, fragment_of(referent.url).data);
    if (span_starts_nocase(url, SPAN("data:")) && kind == RESOURCE_IMAGE)
        return put_data_url(slot, url);
    if (span_starts_nocase(url, SPAN("data:")) && kind == RESOURCE_MEDIA)
        problems_add(&page->presentation.problems, PROBLEM_INLINE_MEDIA);
    if (span_starts_nocase(url, SPAN("cid:")))
        problems_add(&page->presentation.problems, PROBLEM_ABSENT_IMAGE);
    if (!allowed_as_remote(url))
        return RESOURCE_MISSING;
    if (kind == RESOURCE_MEDIA || !(page->presentation.flags & BASEMAIL_PAGE_REMOTE))
        return RESOURCE_REMOTE;
    put_last(slot, url);
    return RESOURCE_WRITTEN;
}

ResourceOutcome resource_write(Source *source, const Reference *reference, ResourceKind kind,
                               Writer *out)
{
    WriterMark start = writer_mark(out);
    ResourceOutcome outcome =
        put_resource(&(Slot){page_of(source), out, NULL}, source, reference, kind);

    if (outcome != RESOURCE_WRITTEN)
        writer_roll_back(out, start);
    return outcome;
}

ResourceOutcome resource_append_css_url(Source *source, const Reference *reference, Buffer *css)
{
    buffer_append(css, SPAN("url(\""));

    ResourceOutcome outcome =
        put_resource(&(Slot){page_of(source), NULL, css}, source, reference, RESOURCE_IMAGE);
    buffer_append(css, outcome == RESOURCE_WRITTEN ? SPAN("\")") : SPAN(NO_RESOURCE "\")"));
    return outcome;
}

void resource_append_css_sheet(Page *page, Span sheet, Buffer *css)
{
    buffer_append(css, SPAN("url(\"data:text/css;charset=utf-8"));
    put_base64(&(Slot){page, NULL, css}, sheet);
    buffer_append(css, SPAN("\")"));
}

void resource_write_part_id(const Part *part, Writer *out)
{
    writer_set(out, "id", PART_ID);
    writer_value_number(out, part->serial);
}

bool resource_append_href(Source *source, const Referent *referent, Buffer *href)
{
    Span url = referent->url;
    Span fragment = fragment_of(url);

    /* Chromium saves a link within a page as an absolute URL. */
    if (referent->part == source->part && fragment.length > 0 &&
        anchors_contain(&source->document.anchors, span_skip(fragment, 1)))
        url = fragment;
    if (url_is_clickable(url) || span_starts(url, SPAN("#"))) {
        buffer_append(href, url);
        return true;
    }
    if (referent->part == NULL)
        return false;
    ledger_mark(&source->presentation->ledger, referent->part, PART_LINKED);
    buffer_append(href, SPAN("#" PART_ID));
    buffer_append_number(href, referent->part->serial);
    return true;
}

bool inclusion_begin(Inclusion *inclusion, Page *page, const Part *part)
{
    if (!embedding_begin(&inclusion->embedding, &page->presentation, part))
        return false;
    source_open(&inclusion->source, &page->presentation, part);
    return true;
}

void inclusion_end(Inclusion *inclusion, size_t written)
{
    source_clear(&inclusion->source);
    embedding_end(&inclusion->embedding, written);
}
