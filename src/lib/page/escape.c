#include "page/escape.h"

#include "bytes/search.h"

/* In UTF-8, this byte starts the C1 controls, and some printable characters too. */
#define C1_LEAD 0xC2
#define CONTROL_PICTURES 0x2400
#define DELETE_PICTURE 0x2421
#define REPLACEMENT 0xFFFD

ALWAYS_INLINE Block mark_control_or(Block block, const char *set)
{
    Block spaces = (Block)(block - '\t' < 2) | (Block)(block - '\f' < 2);

    return ((Block)(block < ' ') & ~spaces) | (Block)(block == 0x7F) | (Block)(block == C1_LEAD) |
           mark_any(block, set);
}

static void append_character(Buffer *out, gunichar character)
{
    char bytes[6];

    buffer_append(out, (Span){bytes, (size_t)g_unichar_to_utf8(character, bytes)});
}

/* Appends what stands for the character at @at, and returns the end of that character. */
static const char *append_special(Buffer *out, const char *at, const char *end)
{
    unsigned char byte = (unsigned char)*at;

    if (byte == C1_LEAD && end - at >= 2) {
        if ((unsigned char)at[1] < 0xA0)
            append_character(out, REPLACEMENT);
        else
            buffer_append(out, (Span){at, 2});
        return at + 2;
    }
    if (byte == '<')
        APPEND(out, "&lt;");
    else if (byte == '>')
        APPEND(out, "&gt;");
    else if (byte == '&')
        APPEND(out, "&amp;");
    else if (byte == '"')
        APPEND(out, "&quot;");
    else
        append_character(out, byte < ' ' ? CONTROL_PICTURES + (gunichar)byte : DELETE_PICTURE);
    return at + 1;
}

ALWAYS_INLINE void escape(Buffer *out, Span text, const char *special)
{
    const char *end = span_end(text);

    for (const char *at = text.data; at < end;) {
        const char *stop = block_search(at, end, mark_control_or, special);

        buffer_append(out, span_between(at, stop));
        at = stop < end ? append_special(out, stop, end) : end;
    }
}

void escape_text(Buffer *out, Span text)
{
    escape(out, text, "<>\"&");
}

void escape_html_text(Buffer *out, Span text)
{
    escape(out, text, "<>\"");
}

/* The embeddings and overrides U+202A to U+202E, and the isolates U+2066 to U+2069. */
static bool is_direction_control(const char *at, const char *end)
{
    gunichar character = g_utf8_get_char_validated(at, end - at);

    return (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

void escape_label(Buffer *out, Span text)
{
    const char *end = span_end(text);
    const char *start = text.data;

    for (const char *at = start; (at = search_byte(at, end, '\xE2')) < end; at++) {
        if (is_direction_control(at, end)) {
            escape_text(out, span_between(start, at));
            start = at + 3;
        }
    }
    escape_text(out, span_between(start, end));
}

/* Appends what stands in CSS for the start of @rest, and returns how many bytes that was. */
static size_t append_css_special(Buffer *out, Span rest)
{
    char next = *(rest.length > 1 ? rest.data + 1 : " ");

    if (span_starts(rest, SPAN("<!--"))) {
        APPEND(out, " ");
        return strlen("<!--");
    }
    if (byte_is_one_of(*rest.data, "<&")) {
        if (byte_is_letter(next) || byte_is_one_of(next, "/!?#"))
            buffer_append_hex(out, "\\0000", *rest.data);
        else
            buffer_append_byte(out, *rest.data);
    } else if (*rest.data == '@') {
        /* Chromium preloads "@import" by a loose parser of its own, which knows no escapes. */
        bool hides = byte_lower(next) == 'i';

        buffer_append(out, hides ? SPAN("@\\000069") : SPAN("@"));
        return hides ? 2 : 1;
    } else if (byte_is_one_of(*rest.data, "\r\f")) {
        if (!span_starts(rest, SPAN("\r\n")))
            APPEND(out, "\n");
    } else {
        return (size_t)(append_special(out, rest.data, span_end(rest)) - rest.data);
    }
    return 1;
}

void escape_css(Buffer *out, Span css)
{
    const char *end = span_end(css);

    for (const char *at = css.data; at < end;) {
        const char *stop = block_search(at, end, mark_control_or, "<&@\r\f");

        buffer_append(out, span_between(at, stop));
        at = stop < end ? stop + append_css_special(out, span_between(stop, end)) : end;
    }
}

void escape_url(Buffer *out, Span url, UrlContext context)
{
    /* In a srcset, a final comma would end the candidate, and its size would be read as a URL. */
    bool final_comma = span_ends(url, SPAN(","));

    for (Span rest = span_head(url, url.length - (final_comma ? 1 : 0)); rest.length > 0;) {
        const char *at = search_unprintable_or(rest.data, span_end(rest), " \"<>&'()\\");

        buffer_append(out, span_between(rest.data, at));
        if (at == span_end(rest))
            break;
        rest = span_between(at + 1, span_end(rest));
        if (!byte_is_one_of(*at, "&'()\\"))
            buffer_append_hex(out, "%", *at);
        else if (context == URL_IN_CSS)
            buffer_append_hex(out, "\\0000", *at);
        else
            escape_text(out, (Span){at, 1});
    }
    if (final_comma)
        APPEND(out, "%2C");
}

void move_tail(Buffer *out, size_t from, size_t to)
{
    size_t length = out->length - from;

    if (length == 0 || buffer_reserve(out, length) == NULL)
        return;
    memmove(out->data + to + length, out->data + to, out->length - to);
    memcpy(out->data + to, out->data + from + length, length);
}
