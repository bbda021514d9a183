#include "page/sanitise/style.h"

#include "mime/field.h"
#include "page/sanitise/allowed.h"
#include "page/sanitise/box-style.h"
#include "page/sanitise/disarm.h"
#include "page/sanitise/resource.h"
#include "scan/css/sieve.h"
#include "scan/css/token.h"
#include "scan/html/entities.h"

#define MAX_FONT_RULES 1000

/* A style sheet, or the value of an attribute. */
typedef struct {
    Source *source;
    Styles *styles;
    bool is_attribute;
    Span property;    /* that the attribute sets, unless it is the style attribute */
    bool lacks_image; /* of the statement that is being written */
} Sheet;

static void append_sheet(Sheet *sheet, Span css, Buffer *out);

static bool has_word(Span text, Span word)
{
    return search_text_nocase(text.data, span_end(text), word) < span_end(text);
}

/* Chromium saves a style element as a part at a cid: URL. It keeps the base of its document. */
static void append_included(const Sheet *outer, const Part *part, Buffer *out)
{
    Span location = span_trim(field_value(entity_field(part->entity, FIELD_CONTENT_LOCATION)));
    size_t start = out->length;
    Inclusion inclusion;

    if (!inclusion_begin(&inclusion, page_of(outer->source), part))
        return;
    if (span_starts_nocase(location, SPAN("cid:"))) {
        inclusion.source.document.passage.own_base = outer->source->document.passage.own_base;
        inclusion.source.document.passage.scope = outer->source->document.passage.scope;
    }
    append_sheet(&(Sheet){.source = &inclusion.source, .styles = outer->styles},
                 span_skip_bom(inclusion.source.text), out);
    inclusion_end(&inclusion, out->length - start);
}

/* A sender's own data URL is refused, since it would bring in CSS that was never disarmed. */
static void append_remote_sheet(const Sheet *sheet, Span url, Buffer *out)
{
    bool allowed =
        (sheet->source->presentation->flags & BASEMAIL_PAGE_REMOTE) && allowed_as_remote(url);

    sheet->styles->coloured |= allowed;
    resource_append_css_string(allowed ? url : SPAN(NO_RESOURCE), out);
}

static void append_import(const Sheet *sheet, const Reference *reference, Buffer *out)
{
    Referent referent = source_resolve(sheet->source, reference);
    g_auto(Buffer) imported = buffer_new(out->memory);

    if (referent.part == NULL) {
        append_remote_sheet(sheet, referent.url, out);
        return;
    }
    append_included(sheet, referent.part, &imported);
    if (imported.length > 0)
        resource_append_css_sheet(page_of(sheet->source), buffer_span(&imported), out);
    else
        resource_append_css_string(SPAN(NO_RESOURCE), out);
}

/* An image that only a style sheet names is not counted, since most such rules match nothing. */
static void append_url(const Reference *reference, void *data, Buffer *out)
{
    Sheet *sheet = data;

    if (reference->role == ROLE_IMPORT) {
        append_import(sheet, reference, out);
        return;
    }

    ResourceOutcome outcome = resource_append_css_url(sheet->source, reference, out);
    sheet->lacks_image |= outcome != RESOURCE_WRITTEN;
    if (outcome == RESOURCE_REMOTE && sheet->is_attribute)
        page_of(sheet->source)->held_images++;
}

static void append_disarmed(Sheet *sheet, Span css, Buffer *out)
{
    UrlSupplier supplier = {append_url, sheet};

    while (css.length > 0 && writer_has_room_for(page_of(sheet->source)->writer, out->length)) {
        buffer_append(out, css_take_plain_statements(&css, false));
        sheet->lacks_image = false;
        disarm_statement(sheet->property, css_take_statement(&css), &supplier, out);
        if (sheet->lacks_image && sheet->styles->boxed && sheet->property.length == 0) {
            bool ends_block = span_ends(buffer_span(out), SPAN("}"));

            out->length -= ends_block ? 1 : 0;
            buffer_append(out, ends_block ? SPAN(BOX_HALO "}") : SPAN(BOX_HALO));
        }
    }
}

/*
 * Browsers ignore @font-face in a shadow tree, so the rule that starts @rest, if it is one, goes in
 * the head. It holds no other rule, and has an element of its own, so it can style nothing there.
 */
static bool move_font_face(Sheet *sheet, Span *rest)
{
    Page *page = page_of(sheet->source);
    Span after = *rest;
    CssToken keyword = css_take_significant(&after);

    if (keyword.kind != CSS_AT_KEYWORD || !css_token_is(&keyword, "font-face"))
        return false;

    CssToken brace = css_take_significant(&after);
    if (!css_token_is_delimiter(&brace, '{'))
        return false;

    const char *close = search_any(after.data, span_end(after), "{}");
    if (close == span_end(after) || *close != '}')
        return false;

    g_auto(Buffer) rule = buffer_new(page->presentation.call->memory);
    if (page->font_rules++ < MAX_FONT_RULES) {
        append_disarmed(sheet, span_between(keyword.source.data, close + 1), &rule);
        writer_style(page->fonts, SPAN(""), buffer_span(&rule));
    }
    *rest = span_between(close + 1, span_end(after));
    return true;
}

static void append_prelude(Styles *styles, Span prelude, Buffer *out)
{
    Span rest = prelude;

    if (css_take_significant(&rest).kind != CSS_AT_KEYWORD)
        selectors_append(prelude, styles->boxed, &styles->selected, out);
    else if (styles->boxed)
        box_style_append_query(prelude, out);
    else
        buffer_append(out, prelude);
}

static void append_adapted(Sheet *sheet, Span css, Buffer *out)
{
    Styles *styles = sheet->styles;
    Span block = span_head(css, 0);

    while (css.length > 0) {
        if (styles->boxed && !sheet->is_attribute && move_font_face(sheet, &css))
            continue;
        if (!styles->boxed)
            buffer_append(out, css_take_plain_statements(&css, true));
        else if (css.data >= span_end(block))
            block = span_between(css.data, search_any(css.data + 1, span_end(css), "{}"));

        Span statement = css_take_statement(&css);
        if (span_ends(statement, SPAN("{")))
            append_prelude(styles, statement, out);
        else if (styles->boxed)
            box_style_append_declaration(statement, &block, out);
        else
            buffer_append(out, statement);
    }
}

static void append_sheet(Sheet *sheet, Span css, Buffer *out)
{
    g_auto(Buffer) adapted = buffer_new(out->memory);
    Styles *styles = sheet->styles;

    styles->coloured =
        styles->coloured || has_word(css, SPAN("color")) || has_word(css, SPAN("background"));
    /* Neither step changes the length by much, and growing step by step would copy. */
    buffer_reserve(&adapted, css.length + css.length / 16);
    append_adapted(sheet, css, &adapted);
    buffer_reserve(out, adapted.length);
    append_disarmed(sheet, buffer_span(&adapted), out);
}

static Span adapt_query(const Styles *styles, Span query, Buffer *storage)
{
    if (!styles->boxed)
        return query;
    box_style_append_query(query, storage);
    return buffer_span(storage);
}

static void write_element(const Styles *styles, Span media, const Buffer *disarmed, Writer *out)
{
    g_auto(Buffer) storage = buffer_new(disarmed->memory);

    writer_style(out, adapt_query(styles, media, &storage), buffer_span(disarmed));
}

void style_write_query(Source *source, const Styles *styles, Span query, Writer *out)
{
    g_auto(Buffer) storage = buffer_new(source->presentation->call->memory);

    writer_value(out, adapt_query(styles, query, &storage), AS_HTML);
}

void style_write_sheet(Source *source, Styles *styles, Span media, Span css, Writer *out)
{
    g_auto(Buffer) disarmed = buffer_new(source->presentation->call->memory);

    append_sheet(&(Sheet){.source = source, .styles = styles}, span_skip_bom(css), &disarmed);
    write_element(styles, media, &disarmed, out);
}

void style_write_linked(Source *source, Styles *styles, Span media, const Reference *reference,
                        Writer *out)
{
    g_auto(Buffer) disarmed = buffer_new(source->presentation->call->memory);
    Referent referent = source_resolve(source, reference);
    Sheet sheet = {.source = source, .styles = styles};

    if (referent.part != NULL) {
        append_included(&sheet, referent.part, &disarmed);
    } else {
        buffer_append(&disarmed, SPAN("@import "));
        append_remote_sheet(&sheet, referent.url, &disarmed);
        buffer_append_byte(&disarmed, ';');
    }
    write_element(styles, media, &disarmed, out);
}

void style_write_value(Source *source, Styles *styles, Span name, Span value, Writer *out)
{
    g_auto(Buffer) storage = buffer_new(source->presentation->call->memory);
    g_auto(Buffer) disarmed = buffer_new(storage.memory);
    Sheet sheet = {.source = source,
                   .styles = styles,
                   .is_attribute = true,
                   .property = span_equal_nocase(name, SPAN("style")) ? SPAN("") : name};
    Unescaped decoded;

    unescape(&decoded, &entity_syntax, value, &storage);
    append_sheet(&sheet, decoded.text, &disarmed);
    writer_value(out, buffer_span(&disarmed), AS_TEXT);
}
