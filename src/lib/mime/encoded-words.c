#include "mime/encoded-words.h"

#include "bytes/search.h"
#include "charset/to-utf8.h"
#include "mime/base64.h"
#include "mime/quoted-printable-decoder.h"

/* With the field name, the word's own syntax and one more character, this stays in 76 columns. */
#define WORD_PAYLOAD 34

/* The end of "=?charset?encoding?text?=" at @start, or NULL. */
static const char *find_word_end(const char *start, const char *end, bool takes_spaces)
{
    const char *at = start + 1;

    for (int part = 0; part < 3; part++) {
        at = takes_spaces && part == 2 ? search_any(at + 1, end, "?\t\n")
                                       : search_any(at + 1, end, "? \t\n");
        if (at == end || *at != '?')
            return NULL;
    }
    return at + 1 < end && at[1] == '=' ? at + 2 : NULL;
}

/* Some programs leave the spaces in a word as they are, and readers accept that in prose. */
static Span find_word(Span text, bool takes_spaces)
{
    const char *end = span_end(text);

    for (const char *at = text.data; (at = search_text(at, end, SPAN("=?"))) < end; at++) {
        const char *word_end = find_word_end(at, end, takes_spaces);

        if (word_end != NULL)
            return span_between(at, word_end);
    }
    return (Span){end, 0};
}

Span words_find(Span text)
{
    return find_word(text, false);
}

bool words_are_in_url(Span text)
{
    Span word = words_find(text);

    return word.length > 0 && (word.data == text.data || byte_is_space(word.data[-1]));
}

/* The bytes of a run of adjacent words. A character may be split between two of them. */
typedef struct {
    const Charset *charset;
    Buffer bytes;
    bool valid;
} WordRun;

static void flush_run(WordRun *run, Buffer *out)
{
    Span bytes = buffer_span(&run->bytes);

    if (bytes.length > 0)
        run->valid &= charset_append_utf8(out, charset_of_text(bytes, run->charset), bytes);
    run->bytes.length = 0;
}

static void decode_q(WordRun *run, Span payload)
{
    for (const char *at = payload.data, *end = span_end(payload);; at++) {
        Span piece = span_between(at, search_any(at, end, "_"));

        quoted_printable_decode(piece, &run->bytes, NULL);
        if ((at = span_end(piece)) == end)
            return;
        buffer_append_byte(&run->bytes, ' ');
    }
}

/*
 * GMime's decoder is not used, because it cuts adjacent padded words short, takes quadratic time
 * on some input, and opens a converter for each word.
 */
static void decode_word(WordRun *run, Span word, Buffer *out)
{
    Span label = span_between(word.data + 2, search_any(word.data + 2, span_end(word), "?*"));
    const char *encoding = search_byte(span_end(label), span_end(word), '?') + 1;
    Span payload = span_between(search_byte(encoding, span_end(word), '?') + 1, span_end(word) - 2);
    const Charset *charset = charset_by_label(label);

    run->valid &= charset != NULL;
    charset = charset != NULL ? charset : charset_undeclared();
    if (charset != run->charset)
        flush_run(run, out);
    run->charset = charset;
    if (byte_lower(*encoding) == 'q')
        decode_q(run, payload);
    else if (byte_lower(*encoding) == 'b')
        run->valid &= !base64_decode(payload, SPAN("\n"), &run->bytes).doubtful;
    else
        run->valid = false;
}

static void append_unfolded(Buffer *out, const Charset *charset, Span text)
{
    while (text.length > 0)
        charset_append_utf8(out, charset, span_chomp(span_take_line(&text)));
}

static bool decode(Span text, const Charset *raw_charset, bool keeps_spaces, Buffer *out)
{
    WordRun run = {NULL, buffer_new(out->memory), true};

    while (text.length > 0) {
        Span word = find_word(text, keeps_spaces);
        Span plain = span_between(text.data, word.data);

        if (span_trim(plain).length > 0) {
            flush_run(&run, out);
            append_unfolded(out, raw_charset, keeps_spaces ? plain : span_trim(plain));
        }
        if (word.length > 0)
            decode_word(&run, word, out);
        text = span_between(span_end(word), span_end(text));
    }
    flush_run(&run, out);
    buffer_clear(&run.bytes);
    return run.valid;
}

bool words_decode(Span text, Buffer *out)
{
    return decode(text, charset_undeclared(), false, out);
}

void words_decode_text(Span text, Buffer *out)
{
    decode(text, charset_undeclared(), true, out);
}

/* ISO-2022-JP is valid UTF-8, but its escapes give it away. */
bool words_need_charset(Span text)
{
    return charset_differs_from_utf8(charset_utf8(), text) || span_has(text, '\x1B');
}

/* No header is in a charset in which its name could not have been read. */
void words_decode_text_in(Span text, const Charset *charset, Buffer *out)
{
    bool applies = charset != NULL && charset->family != CHARSET_UTF_8 &&
                   !charset_is_wide(charset) && words_need_charset(text);

    decode(text, applies ? charset : charset_undeclared(), true, out);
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
        if (out->length - start >= WORD_PAYLOAD && !byte_continues_utf8(*at)) {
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
