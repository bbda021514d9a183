#include "io/text.h"

#include "bytes/search.h"

#define REPLACEMENT_CHARACTER 0xFFFD
#define PIECE_SIZE ((size_t)64 << 10)

typedef struct {
    gunichar code; /* U+FFFD for a byte that is not UTF-8 */
    size_t length;
    bool safe;
} Character;

static Character read_character(const char *at, const char *end)
{
    gunichar code = g_utf8_get_char_validated(at, end - at);

    if (!g_unichar_validate(code))
        return (Character){REPLACEMENT_CHARACTER, 1, false};

    GUnicodeType type = g_unichar_type(code);
    bool breaks = type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR;
    /* These can make one URL look like another. */
    bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);

    return (Character){code, (size_t)(g_utf8_next_char(at) - at),
                       type != G_UNICODE_CONTROL && !breaks && !reorders};
}

static void append_unsafe(Buffer *out, const char *at, Character character, bool json)
{
    if (json) {
        buffer_append_hex(out, "\\u", (char)(character.code >> 8));
        buffer_append_hex(out, "", (char)character.code);
        return;
    }
    for (size_t i = 0; i < character.length; i++)
        buffer_append_hex(out, "%", at[i]);
}

static void append_piece(Buffer *out, Span text, bool json)
{
    const char *end = span_end(text);
    const char *plain = text.data;

    for (const char *at = plain; (at = search_unprintable_or(at, end, "\"\\")) < end;) {
        Character character = read_character(at, end);

        if (!character.safe) {
            buffer_append(out, span_between(plain, at));
            append_unsafe(out, at, character, json);
            plain = at + character.length;
        } else if (json && character.length == 1) {
            buffer_append(out, span_between(plain, at));
            buffer_append_byte(out, '\\');
            plain = at;
        }
        at += character.length;
    }
    buffer_append(out, span_between(plain, end));
}

void text_append_escaped(Buffer *out, const char *text, bool json, const Drain *drain)
{
    if (text == NULL) {
        text_append(out, "null");
        return;
    }

    Span rest = span_of_string(text);
    if (json)
        buffer_append_byte(out, '"');
    while (drain != NULL && rest.length > PIECE_SIZE) {
        Span piece = span_head_utf8(rest, PIECE_SIZE);

        append_piece(out, piece, json);
        drain->pass_on(drain->data);
        rest = span_skip(rest, piece.length);
    }
    append_piece(out, rest, json);
    if (json)
        buffer_append_byte(out, '"');
}

void text_append_printable(Buffer *out, const char *text)
{
    text_append_escaped(out, text, false, NULL);
}

void text_append_json(Buffer *out, const char *text)
{
    text_append_escaped(out, text, true, NULL);
}
