/* Searching bytes. Every search returns @end when it finds nothing. */
#pragma once

#include "bytes/block.h"
#include "bytes/span.h"
#include "bytes/wide.h"

static inline const char *search_byte(const char *at, const char *end, char byte)
{
    const char *found = memchr(at, byte, (size_t)(end - at));

    return found != NULL ? found : end;
}

ALWAYS_INLINE Block mark_any(Block block, const char *set)
{
    size_t count = strlen(set);
    Block marks = {0};

#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++)
        marks |= (Block)(block == (unsigned char)set[i]);
    return marks;
}

/* The first byte that is in the literal @set. Over short distances it beats search_byte(). */
ALWAYS_INLINE const char *search_any(const char *at, const char *end, const char *set)
{
    return block_search(at, end, mark_any, set);
}

/* The same, for a byte that is a line or more away. */
ALWAYS_INLINE const char *search_any_far(const char *at, const char *end, const char *set)
{
    return block_search_far(at, end, mark_any, set);
}

/* The bytes outside @low to @high. SSE2 compares only signed bytes, so the range moves to their
 * foot. */
ALWAYS_INLINE Block mark_outside(Block block, unsigned char low, unsigned char high)
{
    return (Block)((SignedBlock)(block + (unsigned char)(0x80 - low)) >
                   (signed char)(high - low - 0x80));
}

ALWAYS_INLINE Block mark_unprintable_or(Block block, const char *set)
{
    return mark_outside(block, ' ', '~') | mark_any(block, set);
}

/* The first byte that is in the literal @set or is not printable ASCII. */
ALWAYS_INLINE const char *search_unprintable_or(const char *at, const char *end, const char *set)
{
    return block_search(at, end, mark_unprintable_or, set);
}

ALWAYS_INLINE Block mark_not_word(Block block, const char *set)
{
    return mark_outside(block | 0x20, 'a', 'z') & mark_outside(block, '0', '9') &
           ~mark_any(block, set);
}

/* The first byte that is no letter or digit and is not in the literal @set. */
ALWAYS_INLINE const char *search_word_end(const char *at, const char *end, const char *set)
{
    return block_search(at, end, mark_not_word, set);
}

/* The first @text, which has two bytes or more. */
DECLARE_WIDE(const char *, search_text, const char *at, const char *end, Span text);
#define search_text WIDE(search_text)

/* The same for a lower-case @word in any letter case. */
DECLARE_WIDE(const char *, search_text_nocase, const char *at, const char *end, Span word);
#define search_text_nocase WIDE(search_text_nocase)

/*
 * The first @exact text or lower-case @word, each of which is a line feed and the start of a line.
 * The word ends in no letter. This suits a first pass over a long text that is in no cache yet.
 */
DECLARE_WIDE(const char *, search_either_line, const char *at, const char *end, Span exact,
             Span word);
#define search_either_line WIDE(search_either_line)

static inline const char *search_not_base64(const char *at, const char *end)
{
    return search_word_end(at, end, "+/");
}

/* The start of the line after the one that @at is in. */
static inline const char *search_next_line(const char *at, const char *end)
{
    const char *line_feed = search_byte(at, end, '\n');

    return line_feed < end ? line_feed + 1 : end;
}

/* The start of the line that @at is in, or @start if that is later. */
static inline const char *search_line_start(const char *start, const char *at)
{
    const char *line_feed = memrchr(start, '\n', (size_t)(at - start));

    return line_feed != NULL ? line_feed + 1 : start;
}

static inline bool span_has(Span span, char byte)
{
    return memchr(span.data, byte, span.length) != NULL;
}

static inline bool span_is_printable(Span span)
{
    return search_unprintable_or(span.data, span_end(span), "") == span_end(span);
}

static inline bool span_has_text(Span span, Span text)
{
    return search_text(span.data, span_end(span), text) < span_end(span);
}

/* Takes the first line, with its line end, off @rest. */
static inline Span span_take_line(Span *rest)
{
    Span line = span_between(rest->data, search_next_line(rest->data, span_end(*rest)));

    *rest = span_skip(*rest, line.length);
    return line;
}
