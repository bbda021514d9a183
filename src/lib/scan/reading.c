#include "scan/reading.h"

#include "bytes/search.h"
#include "scan/css/css.h"
#include "scan/html/entities.h"
#include "scan/markdown/escapes.h"
#include "url/whatwg.h"

static const char *search_line_break(const char *at, const char *end)
{
    return search_any(at, end, "\n\r\t");
}

static const char *search_space(const char *at, const char *end)
{
    return search_any(at, end, " \n\r\t");
}

/* In plain text, a ">" inside a URL can only be the quote mark of a line that it was wrapped to. */
static const char *search_space_or_quote_mark(const char *at, const char *end)
{
    return search_any(at, end, " \n\r\t>");
}

static Escape drop_byte(const char *at, const char *end, char *out)
{
    (void)at, (void)end, (void)out;
    return (Escape){1, 0};
}

static Escape drop_fold(const char *at, const char *end, char *out)
{
    Span run = span_between(at, MAX(skip_spaces(at, end), at + 1));

    *out = ' ';
    return (Escape){run.length, span_has(run, '\n') ? 0 : 1};
}

static const EscapeSyntax line_breaks = {search_line_break, drop_byte};
static const EscapeSyntax all_whitespace = {search_space, drop_byte};
static const EscapeSyntax text_wrapping = {search_space_or_quote_mark, drop_byte};
static const EscapeSyntax folds = {search_space, drop_fold};

static void set_up_buffers(Reading *reading)
{
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        reading->storage[layer] = buffer_new(reading->memory);
    reading->slashed = buffer_new(reading->memory);
    reading->has_buffers = true;
}

void reading_clear(Reading *reading)
{
    if (!reading->has_buffers)
        return;
    for (Layer layer = 0; layer < LAYER_COUNT; layer++)
        buffer_clear(&reading->storage[layer]);
    buffer_clear(&reading->slashed);
}

static const EscapeSyntax *whitespace_syntax(Place place)
{
    if (place.language == LANGUAGE_HTML || place.language == LANGUAGE_CSS)
        return &line_breaks;
    if (place.language == LANGUAGE_MARKDOWN)
        return &markdown_wrapping_syntax;
    if (place.language == LANGUAGE_TEXT)
        return &text_wrapping;
    return place.keeps_spaces ? &folds : &all_whitespace;
}

static const EscapeSyntax *backslash_syntax(Place place)
{
    if (place.language == LANGUAGE_CSS)
        return &css_escape_syntax;
    return place.language == LANGUAGE_MARKDOWN ? &markdown_escape_syntax : NULL;
}

static const EscapeSyntax *syntax_of(Layer layer, Place place)
{
    if (layer == LAYER_WHITESPACE)
        return whitespace_syntax(place);
    if (layer == LAYER_BACKSLASHES)
        return backslash_syntax(place);
    return layer != LAYER_ENTITIES || place.attribute != QUOTING_NONE ? &entity_syntax : NULL;
}

G_GNUC_NO_INLINE Span reading_unescape(Reading *reading, Span text)
{
    if (!reading->has_buffers)
        set_up_buffers(reading);
    reading->first = LAYER_ENTITIES - reading->place.frames;
    for (Layer layer = reading->first; layer < LAYER_COUNT; layer++) {
        unescape(&reading->layers[layer], syntax_of(layer, reading->place),
                 layer == LAYER_WHITESPACE ? span_trim_controls(text) : text,
                 &reading->storage[layer]);
        text = reading->layers[layer].text;
    }
    return text;
}

void reading_straighten_slashes(Reading *reading)
{
    Buffer *slashed = &reading->slashed;

    if (!reading_has_escapes(reading) || !span_has(reading->written, '\\'))
        return;
    slashed->length = 0;
    buffer_append(slashed, reading->written);
    whatwg_straighten_slashes(slashed, 0);
    reading->url = buffer_span(slashed);
}

/*
 * An edit follows a delimiter. So if a letter or digit comes before it, that delimiter was escaped.
 */
void reading_close_escapes(const Reading *reading, const char *at, Buffer *out)
{
    const Unescaped *css = &reading->layers[LAYER_BACKSLASHES];
    bool in_attribute = reading->place.attribute != QUOTING_NONE || reading->place.frames > 0;
    const char *word = at;

    while (in_attribute && g_ascii_isalnum(word[-1]))
        word--;

    bool follows_ampersand = word < at && (byte_is_one_of(word[-1], "&#") ||
                                           (reading->place.frames > 0 && word[-1] == ';' &&
                                            g_ascii_strncasecmp(word - 4, "amp", 3) == 0));
    if (follows_ampersand)
        buffer_append_byte(out, ';');
    if (reading_has_escapes(reading) && css->syntax == &css_escape_syntax &&
        css->source_cursor > css->source.data && g_ascii_isxdigit(css->source_cursor[-1]))
        buffer_append(out, in_attribute ? SPAN("&#32;") : SPAN(" "));
}
