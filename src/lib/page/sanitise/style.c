#include "page/sanitise/style.h"

#include "page/sanitise/allowed.h"
#include "page/sanitise/box-style.h"
#include "page/sanitise/resource.h"
#include "scan/css/css.h"
#include "scan/html/entities.h"

/*
 * Every change that could alter how the text is tokenized is made before it is scanned for URLs.
 * So the scanner reads what the browser will read.
 */

#define MAX_FONT_RULES 1000

typedef struct {
    Source *source;
    Styles *styles;
    Buffer *out;
    const char *start;
    const char *copied;
} Sheet;

static bool has_word(Span text, Span word)
{
    return search_text_nocase(text.data, span_end(text), word) < span_end(text);
}

static void append_part(Page *page, Styles *styles, const Part *part, Buffer *out)
{
    size_t start = out->length;
    Embedding embedding;

    if (!embedding_begin(&embedding, page, part))
        return;

    g_auto(Source) source;
    source_open(&source, page, part);
    style_append_sheet(&source, styles, source.text, out);
    embedding_end(&embedding, out->length - start);
}

/* A sender's own data URL is refused, since it would bring in CSS that was never scanned. */
static bool may_load(const Page *page, Styles *styles, Span url)
{
    bool allowed = (page->flags & BASEMAIL_PAGE_REMOTE) && allowed_as_remote(url);

    styles->coloured |= allowed;
    return allowed;
}

static void append_import(Sheet *sheet, const Reference *reference)
{
    Page *page = sheet->source->page;
    Destination destination = source_resolve(sheet->source, reference);

    if (destination.part != NULL) {
        g_auto(Buffer) imported = buffer_new(sheet->out->memory);

        append_part(page, sheet->styles, destination.part, &imported);
        if (imported.length > 0)
            resource_append_text(page, SPAN("text/css"), buffer_span(&imported), sheet->out);
    } else if (may_load(page, sheet->styles, destination.url)) {
        escape_url(sheet->out, destination.url, URL_IN_CSS);
    }
}

/*
 * Whether "url(#name)" names an SVG element where it stands, after the text @before. In any other
 * property, a browser would load the page's own file as an image.
 */
static bool takes_element(Span before)
{
    const char *open = memrchr(before.data, '(', before.length);

    if (open == NULL || open - before.data < (ptrdiff_t)strlen("url"))
        return false;
    before = span_trim_end(span_between(before.data, open - strlen("url")));
    if (!span_ends(before, SPAN(":")))
        return before.length == 0;

    const char *colon = span_end(before) - 1;
    const char *name = colon;
    while (name > before.data && (byte_is_letter(name[-1]) || name[-1] == '-'))
        name--;
    return (name == before.data || byte_is_space(name[-1]) || byte_is_one_of(name[-1], "{;")) &&
           span_in_list_nocase(
               span_between(name, colon),
               "fill stroke filter clip-path mask marker marker-start marker-mid marker-end");
}

static void append_resource(Sheet *sheet, const Reference *reference)
{
    ResourceKind kind = reference->role == ROLE_FONT ? RESOURCE_FONT : RESOURCE_IMAGE;

    if (span_starts(reference->raw, SPAN("#"))) {
        if (takes_element(span_between(sheet->start, reference->raw.data)))
            buffer_append(sheet->out, reference->raw);
        return;
    }
    if (resource_append(sheet->source, reference, kind, URL_IN_CSS, sheet->out) ==
            RESOURCE_REMOTE &&
        kind == RESOURCE_IMAGE)
        sheet->source->page->held_images++;
}

static void replace_url(const Reference *reference, void *data)
{
    Sheet *sheet = data;

    buffer_append(sheet->out, span_between(sheet->copied, reference->raw.data));
    sheet->copied = span_end(reference->raw);
    if (reference->role == ROLE_COMPUTED) {
        APPEND(sheet->out, "basemail-disarmed");
        return;
    }

    size_t start = sheet->out->length;
    if (reference->role != ROLE_IMPORT)
        append_resource(sheet, reference);
    else if (page_has_room(sheet->source->page, sheet->out))
        append_import(sheet, reference);
    if (sheet->out->length == start)
        APPEND(sheet->out, NO_RESOURCE);
}

/* @css has been through escape_css(). */
static void append_disarmed(Source *source, Styles *styles, Span css, bool is_sheet, Buffer *out)
{
    Sheet sheet = {source, styles, out, css.data, css.data};

    css_scan_strictly(css, is_sheet, &(Sink){replace_url, &sheet, out->memory});
    buffer_append(out, span_between(sheet.copied, span_end(css)));
}

static void note_colours(Styles *styles, Span css)
{
    styles->coloured =
        styles->coloured || has_word(css, SPAN("color")) || has_word(css, SPAN("background"));
}

/* Each rule gets an element of its own, so that one left open cannot run into the next. */
static void append_fonts(Source *source, Styles *styles, Span rules)
{
    Buffer *fonts = &source->page->fonts;

    for (const char *at = rules.data, *end;
         at < span_end(rules) && source->page->font_rules++ < MAX_FONT_RULES; at = end + 1) {
        end = search_byte(at, span_end(rules), '\0');
        APPEND(fonts, "<style>");
        append_disarmed(source, styles, span_between(at, end), false, fonts);
        APPEND(fonts, "</style>\n");
    }
}

void style_append_sheet(Source *source, Styles *styles, Span css, Buffer *out)
{
    g_auto(Buffer) escaped = buffer_new(out->memory);

    escape_css(&escaped, span_skip_bom(css));
    if (!styles->boxed) {
        append_disarmed(source, styles, buffer_span(&escaped), true, out);
        return;
    }

    g_auto(Buffer) adapted = buffer_new(out->memory);
    g_auto(Buffer) fonts = buffer_new(out->memory);

    note_colours(styles, css);
    styles->responsive = styles->responsive || has_word(css, SPAN("(max-width")) ||
                         has_word(css, SPAN("(max-device-width"));
    box_style_adapt(buffer_span(&escaped), &adapted, &fonts);
    append_disarmed(source, styles, buffer_span(&adapted), true, out);
    append_fonts(source, styles, buffer_span(&fonts));
}

void style_append_linked(Source *source, Styles *styles, const Reference *reference, Buffer *out)
{
    Destination destination = source_resolve(source, reference);

    if (destination.part != NULL) {
        append_part(source->page, styles, destination.part, out);
    } else if (may_load(source->page, styles, destination.url)) {
        APPEND(out, "@import \"");
        escape_url(out, destination.url, URL_IN_CSS);
        APPEND(out, "\";");
    }
}

void style_append_attribute(Source *source, Styles *styles, Span value, Buffer *out)
{
    if (styles->boxed)
        note_colours(styles, value);
    /* No URL can be written without one of these. */
    if (search_any(value.data, span_end(value), "(&@") == span_end(value)) {
        escape_html_text(out, value);
        return;
    }

    g_auto(Buffer) storage = buffer_new(out->memory);
    g_auto(Buffer) escaped = buffer_new(out->memory);
    Unescaped decoded;

    unescape(&decoded, &entity_syntax, value, &storage);
    escape_css(&escaped, decoded.text);
    storage.length = 0;
    append_disarmed(source, styles, buffer_span(&escaped), false, &storage);
    escape_text(out, buffer_span(&storage));
}
