#include "present/files.h"

#include "formats/media-types.h"
#include "mime/encoded-words.h"
#include "mime/field.h"
#include "mime/parameter.h"
#include "present/choice.h"

#define MAX_NAME 255
#define MAX_TYPE_WORD 127

static bool append_given_name(const Entity *entity, Buffer *out)
{
    size_t start = out->length;

    parameters_append_file_name(entity, out);
    return span_trim(span_skip(buffer_span(out), start)).length > 0;
}

static void append_end_of_location(const Entity *entity, Buffer *out)
{
    Span url = field_value(entity_field(entity, FIELD_CONTENT_LOCATION));
    const char *end = search_any(url.data, span_end(url), "?#");
    const char *slash = memrchr(url.data, '/', (size_t)(end - url.data));

    if (!entity->is_message && !span_starts_nocase(url, SPAN("cid:")))
        words_decode_text(span_between(slash != NULL ? slash + 1 : url.data, end), out);
}

/* A backslash ends a folder of the sender's, but a slash is as likely to be part of a date. */
bool files_append_name(const Part *part, Buffer *out)
{
    g_auto(Buffer) text = buffer_new(out->memory);

    if (!append_given_name(part->entity, &text))
        append_end_of_location(part->entity, &text);

    /* The end of a name is kept, since that says what kind of file it is. */
    Span name = span_trim(buffer_span(&text));
    const char *start = span_end(name);
    while (start > name.data && start[-1] != '\\' &&
           (span_end(name) - start < MAX_NAME || byte_continues_utf8(*start)))
        start--;
    for (const char *at = start; at < span_end(name); at++)
        buffer_append(out, *at == '/' ? SPAN("_") : (Span){at, 1});
    return start < span_end(name);
}

static void append_made_up_name(const Part *part, Buffer *out)
{
    Span extension = media_type_extension(part->entity);

    if (extension.length == 0 && entity_is_readable(part->entity))
        extension = SPAN("txt");
    buffer_append(out, SPAN("part-"));
    part_append_number(part, out);
    buffer_append_byte(out, '.');
    buffer_append(out, extension.length > 0 ? extension : SPAN("bin"));
}

static void append_type_word(Span word, Buffer *out)
{
    const char *end = search_word_end(word.data, span_end(span_head(word, MAX_TYPE_WORD)), "-.+");

    for (const char *at = word.data; at < end; at++)
        buffer_append_byte(out, byte_lower(*at));
}

static void append_type(const Entity *entity, Buffer *out)
{
    Span guess = choice_type_by_name(entity, out->memory);

    buffer_append(out, guess);
    if (guess.length == 0) {
        append_type_word(entity->type, out);
        buffer_append_byte(out, '/');
        append_type_word(entity->subtype, out);
    }
}

/* g_format_size() would follow the locale, whose charset need not be UTF-8. */
static void append_size(size_t size, Buffer *out)
{
    const char *unit = size < 999950 ? " kB" : " MB";
    size_t tenths = size < 999950 ? (size + 50) / 100 : (size + 50000) / 100000;

    if (size < 1000) {
        buffer_append_number(out, size);
        buffer_append(out, size == 1 ? SPAN(" byte") : SPAN(" bytes"));
        return;
    }
    buffer_append_number(out, tenths / 10);
    buffer_append_byte(out, '.');
    buffer_append_number(out, tenths % 10);
    buffer_append(out, span_of_string(unit));
}

/* A File with the storage that it points into. */
typedef struct {
    File file;
    Body body;
    Buffer name;
    Buffer description;
} OpenFile;

static void open_file_init(OpenFile *open, Presentation *presentation, const Part *part)
{
    const Entity *entity = part->entity;
    Buffer *description = &open->description;

    open->name = *description = buffer_new(presentation->call->memory);
    body_decode(&open->body, entity, presentation->call->memory);
    problems_check_body(&presentation->problems, &open->body);
    if (!files_append_name(part, &open->name))
        append_made_up_name(part, &open->name);
    append_type(entity, description);

    size_t type_length = description->length;
    buffer_append(description, SPAN(", "));
    append_size(open->body.content.length, description);
    if (span_in_list_nocase(entity->subtype, "pgp-signature pkcs7-signature x-pkcs7-signature"))
        buffer_append(description, SPAN(", a signature that was not checked"));
    open->file = (File){
        .part = part,
        .name = buffer_span(&open->name),
        .type = span_head(buffer_span(description), type_length),
        .description = buffer_span(description),
        .content = open->body.content,
        .is_copy = ledger_has(&presentation->ledger, part, PART_SHOWN | PART_EMBEDDED),
    };
}

static void open_file_clear(OpenFile *open)
{
    body_clear(&open->body);
    buffer_clear(&open->name);
    buffer_clear(&open->description);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OpenFile, open_file_clear)

/* Whether the sender meant @part to be saved, whatever else becomes of it. */
static bool is_file(const Part *part, Memory *memory)
{
    g_auto(Buffer) name = buffer_new(memory);

    return part->entity->kind != ENTITY_LEAF || part->container == CONTAINER_TNEF ||
           entity_is_attachment(part->entity) || append_given_name(part->entity, &name) ||
           choice_display(part, memory) == DISPLAY_AS_INVITATION;
}

bool files_show_image(Presentation *presentation, const Part *part)
{
    g_auto(OpenFile) open;

    open_file_init(&open, presentation, part);
    open.file.is_offered = is_file(part, presentation->call->memory);
    return presentation_may_go_on(presentation) &&
           presentation->renderer->image(presentation, &open.file);
}

/* A body can name any part as its image, but a browser then shows nothing of a TIFF or a PDF. */
static bool can_be_embedded(const Part *part, bool is_saved_page, Memory *memory)
{
    const Entity *entity = part->entity;
    Display display = choice_display(part, memory);

    if (display == DISPLAY_AS_IMAGE || display == DISPLAY_AS_HTML)
        return true;
    if (is_saved_page)
        return !entity_is(entity, "image", "*");
    return entity_is(entity, "text", "css") || entity_is(entity, "font", "*");
}

static bool must_be_offered(const Presentation *presentation, const Part *part, bool is_saved_page)
{
    const Ledger *ledger = &presentation->ledger;
    Memory *memory = presentation->call->memory;

    if (entity_is_detached(part->entity))
        return false;
    if (is_file(part, memory))
        return true;
    if (ledger_has(ledger, part, PART_SHOWN))
        return false;
    if (ledger_has(ledger, part, PART_LINKED))
        return true;
    if (ledger_has(ledger, part, PART_EMBEDDED))
        return !can_be_embedded(part, is_saved_page, memory);
    return !ledger_has(ledger, part, PART_PASSED_OVER);
}

static void offer(Presentation *presentation, const Part *part)
{
    g_auto(OpenFile) open;

    open_file_init(&open, presentation, part);
    open.file.is_offered = true;
    if (presentation_may_go_on(presentation))
        presentation->renderer->file(presentation, &open.file);
    presentation_commit(presentation);
}

bool files_offer(Presentation *presentation, const Part *message, bool is_saved_page)
{
    bool has_offered = false;

    for (const Part *part = message;
         part < part_end(message) && presentation_may_go_on(presentation);
         part = part_next_in_message(part)) {
        if (part->entity->kind != ENTITY_MULTIPART &&
            must_be_offered(presentation, part, is_saved_page)) {
            offer(presentation, part);
            has_offered = true;
        }
    }
    return has_offered;
}
