#include "present/wingdings.h"

#include "bytes/search.h"
#include "scan/html/entities.h"
#include "scan/html/reader.h"

/* Word also writes the characters of a symbol font as private ones, from here on. */
#define PRIVATE_SYMBOLS 0xF000

/* Those that Word's AutoCorrect and its lists make, and the usual ones of signatures. */
static const char symbols[256][sizeof "🙂"] = {
    ['J'] = "☺",  ['K'] = "😐",  ['L'] = "☹",  ['C'] = "👍",  ['D'] = "👎",  ['('] = "☎",
    [')'] = "✆",  ['*'] = "✉",  ['+'] = "✉",  ['l'] = "●",  ['n'] = "■",  ['o'] = "□",
    ['q'] = "❑",  ['u'] = "◆",  ['v'] = "❖",  [0xA7] = "▪", [0xA8] = "◻", [0xAB] = "★",
    [0xD8] = "➢", [0xDF] = "←", [0xE0] = "→", [0xE1] = "↑", [0xE2] = "↓", [0xE7] = "⬅",
    [0xE8] = "➔", [0xEF] = "⇦", [0xF0] = "⇨", [0xF3] = "⬄", [0xFB] = "✗", [0xFC] = "✓",
    [0xFD] = "☒", [0xFE] = "☑",
};

/* Whether the first of the @fonts is Wingdings, and not Wingdings 2 or 3, whose letters differ. */
static bool starts_with_wingdings(Span fonts)
{
    while (fonts.length > 0 && byte_is_one_of(*fonts.data, " \t\r\n:'\""))
        fonts = span_skip(fonts, 1);
    fonts = span_skip(fonts, span_starts(fonts, SPAN("&quot;")) ? strlen("&quot;") : 0);

    Span rest = span_trim(span_skip(fonts, strlen("wingdings")));
    return span_starts_nocase(fonts, SPAN("wingdings")) &&
           (rest.length == 0 || !g_ascii_isalnum(*rest.data));
}

/* The fonts that @tag names; a span with no data if it names none. */
static Span find_fonts(const Token *tag)
{
    Span style = html_attribute_value(tag, SPAN("style"));
    Span property = SPAN("font-family");

    /* Word's own properties, such as mso-symbol-font-family, choose nothing. */
    for (const char *at = style.data;
         at != NULL && (at = search_text_nocase(at, span_end(style), property)) < span_end(style);
         at += property.length) {
        if (at == style.data || at[-1] != '-')
            return span_between(at + property.length, span_end(style));
    }
    return html_attribute_value(tag, SPAN("face"));
}

/* Appends what the HTML text @letters stands for. False if one is unknown, or there is none. */
static bool append_symbols(Span letters, Buffer *out)
{
    g_auto(Buffer) storage = buffer_new(out->memory);
    bool has_symbol = false;
    Unescaped decoded;

    unescape(&decoded, &entity_syntax, letters, &storage);
    for (const char *at = decoded.text.data; at < span_end(decoded.text);
         at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);

        letter -= letter >= PRIVATE_SYMBOLS ? PRIVATE_SYMBOLS : 0;
        if (g_unichar_isspace(letter)) {
            buffer_append(out, span_between(at, g_utf8_next_char(at)));
        } else if (letter < G_N_ELEMENTS(symbols) && symbols[letter][0] != '\0') {
            buffer_append(out, span_of_string(symbols[letter]));
            has_symbol = true;
        } else {
            return false;
        }
    }
    return has_symbol;
}

/* The font is followed only up to the first end tag, since the letters are never further in. */
bool wingdings_replace(Span html, bool xml, Buffer *out)
{
    g_auto(Buffer) replacement = buffer_new(out->memory);
    const char *done = html.data;
    bool in_font = false;
    HtmlReader reader;
    Token token;

    if (search_text_nocase(html.data, span_end(html), SPAN("wingdings")) == span_end(html))
        return false;
    html_reader_init(&reader, html, xml ? HTML_XML : 0);
    do {
        html_reader_next(&reader, &token);
        replacement.length = 0;
        if (in_font && append_symbols(token.text_before, &replacement)) {
            buffer_append(out, span_between(done, token.text_before.data));
            buffer_append(out, buffer_span(&replacement));
            done = span_end(token.text_before);
        }

        Span fonts = token.kind == TOKEN_START_TAG ? find_fonts(&token) : (Span){NULL, 0};
        if (fonts.data != NULL || token.kind == TOKEN_END_TAG)
            in_font = fonts.data != NULL && starts_with_wingdings(fonts);
    } while (token.kind != TOKEN_END);
    if (done == html.data)
        return false;
    buffer_append(out, span_between(done, span_end(html)));
    return true;
}
