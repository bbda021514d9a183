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

/* Appends the character at @at, which may need an escape, and returns its length. */
G_GNUC_NO_INLINE static size_t append_character(Buffer *out, const char *at, const char *end,
                                                bool json)
{
    Character character = read_character(at, end);

    if (character.safe) {
        if (json && character.length == 1)
            buffer_append_byte(out, '\\');
        buffer_append(out, (Span){at, character.length});
    } else if (json) {
        buffer_append_hex(out, "\\u", (char)(character.code >> 8));
        buffer_append_hex(out, "", (char)character.code);
    } else {
        for (size_t i = 0; i < character.length; i++)
            buffer_append_hex(out, "%", at[i]);
    }
    return character.length;
}

/*
 * Copies the start of @text that needs no escape, and returns its length. It may write a block past
 * that. A listing is mostly short strings, for which a search and then memcpy() take twice as long.
 */
ALWAYS_INLINE size_t copy_plain(char *to, Span text)
{
    for (size_t done = 0;; done += BLOCK_SIZE) {
        ptrdiff_t left = (ptrdiff_t)(text.length - done);
        /* The NUL bytes that pad the last block end the search. */
        Block block = left >= BLOCK_SIZE ? block_load(text.data + done)
                                         : block_load_short(text.data + done, left);
        unsigned stops = block_bits(mark_unprintable_or(block, "\"\\"));

        memcpy(to + done, &block, sizeof block);
        if (stops != 0)
            return done + (unsigned)__builtin_ctz(stops);
    }
}

G_GNUC_NO_INLINE static void append_rest(Buffer *out, Span text, bool json, const Drain *drain)
{
    const char *drained = text.data;

    while (text.length > 0 && !out->memory->exhausted) {
        Span piece = span_head(text, PIECE_SIZE);
        char *room = buffer_reserve(out, piece.length + BLOCK_SIZE);
        size_t length = room != NULL ? copy_plain(room, piece) : 0;

        out->length += length;
        if (length < piece.length)
            length += append_character(out, text.data + length, span_end(text), json);
        text = span_skip(text, length);
        if (drain != NULL && (size_t)(text.data - drained) > PIECE_SIZE) {
            drain->pass_on(drain->data);
            drained = text.data;
        }
    }
    if (json)
        buffer_append_byte(out, '"');
}

bool text_append_escaped(Buffer *out, const char *text, bool json, const Drain *drain)
{
    if (text == NULL) {
        text_append(out, "null");
        return true;
    }

    Span whole = span_of_string(text);
    Span piece = span_head(whole, PIECE_SIZE);
    size_t quote = json ? 1 : 0;
    char *room = buffer_reserve(out, piece.length + 2 * BLOCK_SIZE);

    if (room == NULL)
        return false;
    *room = '"';

    size_t length = copy_plain(room + quote, piece);
    room[quote + length] = '"';
    out->length += quote + length + (length == whole.length ? quote : 0);
    if (length < whole.length)
        append_rest(out, span_skip(whole, length), json, drain);
    return whole.length <= PIECE_SIZE;
}

void text_append_printable(Buffer *out, const char *text)
{
    text_append_escaped(out, text, false, NULL);
}

void text_append_json(Buffer *out, const char *text)
{
    text_append_escaped(out, text, true, NULL);
}
