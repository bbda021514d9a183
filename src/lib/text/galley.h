/*
 * A galley is text that has not yet been broken into lines. It is UTF-8 in which every character
 * is visible, joins a visible one, or is a plain space. No control character of a message gets in,
 * so those bytes are free to serve as the codes below.
 */
#pragma once

#include "bytes/buffer.h"

typedef enum {
    /* Within a line: */
    CODE_STYLE = 1, /* the digits of a Style follow */
    CODE_GLUE,      /* a space at which a line breaks only if it must */
    CODE_TIE,       /* the space before a link's number, where a line never breaks */

    /* Between lines. Of several in a row, only the strongest counts. */
    CODE_BREAK,
    CODE_GAP,  /* a blank line */
    CODE_RULE, /* a line of dashes, with a blank line on each side */

    /* Blocks, which nest: */
    CODE_QUOTE,
    CODE_ITEM,    /* its marker follows, up to a CODE_BREAK; its other lines are indented as far */
    CODE_HEADING, /* the character with which it is underlined follows */
    CODE_CLOSE,

    CODE_DIGIT = 0x10, /* and the next fifteen */
} Code;

/* These flags, and above them the number of the link that the text belongs to. */
typedef guint64 Style;

enum {
    STYLE_BOLD = 1 << 0,
    STYLE_ITALIC = 1 << 1,
    STYLE_NUMBER = 1 << 2, /* the "[7]" after a link */
    STYLE_WARNING = 1 << 3,
    STYLE_LINK_SHIFT = 4,
};

static inline Style style_of_link(guint32 number)
{
    return (Style)number << STYLE_LINK_SHIFT;
}

static inline guint32 style_link(Style style)
{
    return (guint32)(style >> STYLE_LINK_SHIFT);
}

static inline bool byte_is_code(char byte)
{
    return (guchar)byte < ' ';
}

/* Whether @byte ends a paragraph. */
static inline bool byte_is_block_code(char byte)
{
    return byte >= CODE_BREAK && byte <= CODE_CLOSE;
}

static inline void galley_append_style(Buffer *galley, Style style)
{
    buffer_append_byte(galley, CODE_STYLE);
    for (; style != 0; style >>= 4)
        buffer_append_byte(galley, (char)(CODE_DIGIT | (style & 0xF)));
}

/* Reads the CODE_STYLE at @at, and returns its end. */
static inline const char *galley_read_style(const char *at, const char *end, Style *style)
{
    *style = 0;
    for (unsigned shift = 0; ++at < end && (*at & 0xF0) == CODE_DIGIT && shift < 64; shift += 4)
        *style |= (Style)(*at & 0xF) << shift;
    return at;
}

static inline void buffer_append_repeated(Buffer *buffer, char byte, size_t count)
{
    char *room = buffer_reserve(buffer, count);

    if (room != NULL) {
        memset(room, byte, count);
        buffer->length += count;
    }
}
