#include "mime/encoded-words.h"

#include "bytes/search.h"
#include "mime/charset.h"
#include "mime/gmime.h"

/* With the field name, the word's own syntax and one more character, this stays in 76 columns. */
#define WORD_PAYLOAD 34

/* The end of "=?charset?encoding?text?=" at @start, or NULL. */
static const char *find_word_end(const char *start, const char *end)
{
    const char *at = start + 1;

    for (int part = 0; part < 3; part++) {
        at = search_any(at + 1, end, "? \t\n");
        if (at == end || *at != '?')
            return NULL;
    }
    return at + 1 < end && at[1] == '=' ? at + 2 : NULL;
}

Span words_find(Span text)
{
    const char *end = span_end(text);

    for (const char *at = text.data; (at = search_text(at, end, SPAN("=?"))) < end; at++) {
        const char *word_end = find_word_end(at, end);

        if (word_end != NULL)
            return span_between(at, word_end);
    }
    return (Span){end, 0};
}

bool words_are_in_url(Span text)
{
    Span word = words_find(text);

    return word.length > 0 && (word.data == text.data || byte_is_space(word.data[-1]));
}

/* GMime gets one word at a time: it cuts adjacent padded words short and is quadratic in many. */
static bool decode_word(Span word, Buffer *out)
{
    Span label = span_between(word.data + 2, search_any(word.data + 2, span_end(word), "?*"));
    const char *encoding = search_byte(span_end(label), span_end(word), '?');
    g_autofree char *charset = charset_known_name(label);

    if (charset == NULL)
        return false;
    gmime_start();

    g_autofree char *plain =
        g_strdup_printf("=?%s%.*s", charset, (int)(span_end(word) - encoding), encoding);
    g_autofree char *decoded = g_mime_utils_header_decode_text(NULL, plain);

    buffer_append(out, span_of_string(decoded));
    return strcmp(decoded, plain) != 0;
}

bool words_decode(Span text, Buffer *out)
{
    while (text.length > 0) {
        Span word = words_find(text);

        buffer_append(out, span_trim(span_between(text.data, word.data)));
        if (word.length > 0 && !decode_word(word, out))
            return false;
        text = span_between(span_end(word), span_end(text));
    }
    return true;
}

/* GMime's encoder leaves ASCII words bare, and a reader would drop the spaces between them. */
void words_encode(Span text, Span line_end, Buffer *out)
{
    if (span_is_printable(text) && !span_has(text, ' ')) {
        buffer_append(out, text);
        return;
    }
    buffer_append(out, SPAN("=?utf-8?q?"));

    size_t start = out->length;
    for (const char *at = text.data; at < span_end(text); at++) {
        bool continues_character = (*at & 0xC0) == 0x80;

        if (out->length - start >= WORD_PAYLOAD && !continues_character) {
            buffer_append(out, SPAN("?="));
            buffer_append(out, line_end);
            buffer_append(out, SPAN(" =?utf-8?q?"));
            start = out->length;
        }
        if (g_ascii_isalnum(*at) || byte_is_one_of(*at, "/-.:"))
            buffer_append_byte(out, *at);
        else
            buffer_append_hex(out, "=", *at);
    }
    buffer_append(out, SPAN("?="));
}
