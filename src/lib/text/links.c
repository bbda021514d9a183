#include "text/links.h"

#include "bytes/search.h"
#include "target/destination.h"
#include "text/printer.h"
#include "text/wrap.h"

/* What is kept of a link's text, to compare it with the URL and to list it. */
#define LONGEST_TEXT 800
#define LONGEST_NAME 40
/* Chromium opens no longer one. */
#define LONGEST_URL (2 << 20)
/* Besides its bytes, a URL takes this much memory, and as much again for its note. */
#define NOTE_COST 32

Links links_new(Flow *flow, LinkWatcher *watcher)
{
    Memory *memory = flow->galley.memory;

    return (Links){.flow = flow,
                   .watcher = watcher,
                   .urls = numbering_new(memory),
                   .allowance = MIN(flow->limit, G_MAXSIZE / 4) * 4,
                   .url = buffer_new(memory),
                   .written = buffer_new(memory),
                   .text = buffer_new(memory)};
}

void links_clear(Links *links)
{
    numbering_clear(&links->urls);
    buffer_clear(&links->url);
    buffer_clear(&links->written);
    buffer_clear(&links->text);
}

void links_spend(Links *links, size_t bytes)
{
    links->allowance -= MIN(links->allowance, bytes);
    if (links->allowance == 0)
        links->flow->limit = 0;
}

void links_begin(Links *links, const Source *source, const Referent *referent)
{
    Span url = referent->url;

    links_end(links);
    links_spend(links, url.length);
    if (url.length > LONGEST_URL)
        return;
    /* Chromium saves a link within a page as an absolute URL. */
    if (url.length == 0 || *url.data == '#' ||
        (referent->part == source->part && span_has(url, '#')))
        return;
    links->source = source;
    links->is_clickable = url_is_clickable(url);
    links->number = 0;
    links->url.length = links->written.length = 0;
    printer_append_url(&links->url, url);
    buffer_append(&links->written, referent->link.url);
    if (!links->is_clickable && referent->part != NULL)
        ledger_mark(&source->presentation->ledger, referent->part, PART_LINKED);
    if (links->is_clickable && links->watcher != NULL && links->watcher->begin != NULL)
        links->watcher->begin(links->watcher, source, referent, buffer_span(&links->url));
}

guint32 links_known_number(const Links *links)
{
    if (links->source == NULL || links->number > 0)
        return links->source != NULL ? links->number : 0;
    return numbering_find(&links->urls, buffer_span(&links->url));
}

/* The notes take their room from the text. */
static void take_number(Links *links)
{
    guint32 count = numbering_count(&links->urls);
    Flow *flow = links->flow;

    links->number = numbering_add(&links->urls, buffer_span(&links->url));
    if (links->number > count)
        flow->limit -= MIN(flow->limit, links->url.length + NOTE_COST);
}

static void write_words(Links *links, Span text, Spacing spacing, Style style)
{
    bool is_numbered = links->source != NULL && links->is_clickable;

    if (is_numbered && links->number == 0)
        take_number(links);
    links->flow->style = style | (is_numbered ? style_of_link(links->number) : 0);
    flow_write(links->flow, text, spacing);
}

/* The text as a reader sees it, so that no invisible character hides a host in it. */
static void keep_text(Links *links, Span text)
{
    Flow *flow = links->flow;

    if (links->text.length > 0 && (flow->separation != 0 || flow->spaces > 0))
        buffer_append_byte(&links->text, ' ');
    text_append_visible(&links->text, text, LONGEST_TEXT);
}

/*
 * A URL that is too long even for two lines is in its note, whole. So the text shows only how that
 * starts, and never less than all of its host.
 */
static bool write_shortened(Links *links, Span text, Style style)
{
    size_t room = flow_room(links->flow);
    Span url = buffer_span(&links->url);
    const char *slashes = search_text(url.data, span_end(url), SPAN("//"));

    if (text.length <= 2 * room || !links->is_clickable || slashes == span_end(url) ||
        !span_equal(span_trim(text), buffer_span(&links->written)) ||
        wrap_columns(span_trim(text)) <= 2 * room)
        return false;

    const char *path = search_any(slashes + 2, span_end(url), "/?#");
    Span head = span_head_utf8(url, MAX(room * 2 / 3, (size_t)(path - url.data) + 1));
    if (byte_is_space(*text.data))
        flow_space(links->flow);
    write_words(links, head, SPACING_COLLAPSED, style);
    if (head.length < url.length)
        write_words(links, SPAN("…"), SPACING_COLLAPSED, style);
    if (byte_is_space(span_end(text)[-1]))
        flow_space(links->flow);
    return true;
}

void links_write(Links *links, Span text, Spacing spacing, Style style)
{
    if (links->source == NULL || !text_is_visible(text)) {
        links->flow->style = style;
        flow_write(links->flow, text, spacing);
        return;
    }
    keep_text(links, text);
    links->has_words = true;
    if (!write_shortened(links, text, style))
        write_words(links, text, spacing, style);
}

void links_write_picture(Links *links, Span name, Style style)
{
    if (links->source != NULL) {
        keep_text(links, name);
        links->has_picture = true;
    }
    write_words(links, name, SPACING_COLLAPSED, style);
}

void links_write_host(Links *links)
{
    g_auto(Destination) destination = destination_new(links->url.memory);
    Span url = buffer_span(&links->url);
    Span name = span_between(url.data, search_byte(url.data, span_end(url), '?'));

    destination_find(&destination, url, SPAN(""));
    links->has_picture = true;
    write_words(links,
                destination.host.length > 0 ? destination.host : span_head_utf8(name, LONGEST_NAME),
                SPACING_COLLAPSED, 0);
}

static void write_number(Links *links)
{
    char text[sizeof " [4294967295]"];
    char *end = text + sizeof text;
    char *at = end;

    *--at = ']';
    for (guint32 rest = links->number; rest > 0; rest /= 10)
        *--at = (char)('0' + rest % 10);
    *--at = '[';
    flow_attach(links->flow, (Span){(char[]){CODE_TIE}, 1}, 0);
    flow_attach(links->flow, span_between(at, end), style_of_link(links->number) | STYLE_NUMBER);
}

void links_mark(Links *links)
{
    if (!links->has_words && !links->has_picture)
        return;

    g_auto(Buffer) remark = buffer_new(links->url.memory);
    Span text = buffer_span(&links->text);

    if (links->number > 0)
        write_number(links);
    if (links->number > 0 && links->watcher != NULL && links->watcher->shown != NULL)
        links->watcher->shown(links->watcher, links->number, text, !links->has_words);
    links_spend(links, links->url.length);
    source_append_remark(links->source, buffer_span(&links->url), text, &remark);
    if (remark.length > 0)
        flow_append(links->flow, buffer_span(&remark), links->is_clickable ? STYLE_WARNING : 0);
    links->text.length = 0;
    links->has_words = links->has_picture = false;
}

void links_end(Links *links)
{
    links_mark(links);
    links->source = NULL;
}
