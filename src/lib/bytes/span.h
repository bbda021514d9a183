/* A view of bytes that someone else owns. Spans are not NUL-terminated and may hold NUL. */
#pragma once

#include "bytes/inline.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t length;
} Span;

/* SPAN_INIT is for static tables, SPAN for expressions. Both take a string literal. */
/* clang-format off */
#define SPAN_INIT(literal) {"" literal, sizeof(literal) - 1}
/* clang-format on */
#define SPAN(literal) ((Span)SPAN_INIT(literal))

static inline Span span_between(const char *start, const char *end)
{
    return (Span){start, (size_t)(end - start)};
}

static inline Span span_of_string(const char *string)
{
    return (Span){string, strlen(string)};
}

static inline Span span_of_bytes(GBytes *bytes)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);

    return size > 0 ? (Span){data, size} : SPAN("");
}

static inline const char *span_end(Span span)
{
    return span.data + span.length;
}

/* The first @count bytes, or all of them if there are fewer. */
static inline Span span_head(Span span, size_t count)
{
    return (Span){span.data, MIN(count, span.length)};
}

static inline bool byte_continues_utf8(char byte)
{
    return (byte & 0xC0) == 0x80;
}

/* Like span_head() for UTF-8 @text, but shorter if that would cut a character in two. */
static inline Span span_head_utf8(Span text, size_t length)
{
    while (length > 0 && length < text.length && byte_continues_utf8(text.data[length]))
        length--;
    return span_head(text, length);
}

/* All but the first @count bytes. */
static inline Span span_skip(Span span, size_t count)
{
    return span_between(span.data + MIN(count, span.length), span_end(span));
}

static inline bool byte_is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static inline bool byte_is_space(char byte)
{
    const guint64 spaces =
        G_GUINT64_CONSTANT(1) << ' ' | 1 << '\t' | 1 << '\n' | 1 << '\f' | 1 << '\r';

    return (guchar)byte <= ' ' && (spaces >> byte & 1);
}

static inline bool byte_is_one_of(char byte, const char *set)
{
    size_t count = strlen(set);

#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++) {
        if (set[i] == byte)
            return true;
    }
    return false;
}

/* Unlike g_ascii_isalpha(), this loads no table. */
static inline bool byte_is_letter(char byte)
{
    return (unsigned char)((byte | 0x20) - 'a') < 26;
}

static inline char byte_lower(char byte)
{
    return (char)(byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte);
}

static inline bool span_equal(Span left, Span right)
{
    return left.length == right.length && memcmp(left.data, right.data, left.length) == 0;
}

static inline bool span_starts(Span span, Span prefix)
{
    return span.length >= prefix.length && memcmp(span.data, prefix.data, prefix.length) == 0;
}

static inline bool span_ends(Span span, Span suffix)
{
    return span.length >= suffix.length &&
           memcmp(span_end(span) - suffix.length, suffix.data, suffix.length) == 0;
}

/* The bit 0x20 of each of eight @bytes that is one of the 26 letters from @first. */
static inline guint64 bytes_case_bits(guint64 bytes, guchar first)
{
    const guint64 ones = G_GUINT64_CONSTANT(0x0101010101010101);
    guint64 low = bytes & 0x7F * ones;
    guint64 letters =
        (low + (0x80U - first) * ones) & ~(low + (0x80U - 26 - first) * ones) & ~bytes;

    return (letters & 0x80 * ones) >> 2;
}

/* Lower-cases the ASCII letters among eight bytes. */
static inline guint64 bytes_lower(guint64 bytes)
{
    return bytes | bytes_case_bits(bytes, 'A');
}

/* Packs @length bytes, from 1 to 8, into a number. Equal numbers mean equal bytes. */
static inline guint64 bytes_pack(const char *at, size_t length)
{
    guint32 ends[2];
    guint64 all;

    if (length == sizeof all)
        return *(guint64 *)memcpy(&all, at, sizeof all);
    if (length < 4)
        return (guint64)((guchar)at[0] | (guchar)at[length / 2] << 8 |
                         (guchar)at[length - 1] << 16);
    memcpy(&ends[0], at, 4);
    memcpy(&ends[1], at + length - 4, 4);
    return ends[0] | (guint64)ends[1] << 32;
}

/* Whether @span is the lower-case @word in any letter case. A literal word costs next to nothing.
 */
ALWAYS_INLINE bool span_equal_nocase(Span span, Span word)
{
    if (span.length != word.length)
        return false;
    for (size_t i = 0; i < word.length; i += 8) {
        size_t length = MIN(word.length - i, 8);
        guint64 wanted = bytes_pack(word.data + i, length);

        if ((bytes_pack(span.data + i, length) | bytes_case_bits(wanted, 'a')) != wanted)
            return false;
    }
    return true;
}

/* Whether @span starts with the lower-case @word in any letter case. */
ALWAYS_INLINE bool span_starts_nocase(Span span, Span word)
{
    return span.length >= word.length && span_equal_nocase((Span){span.data, word.length}, word);
}

static inline const char *skip_spaces(const char *at, const char *end)
{
    while (at < end && byte_is_space(*at))
        at++;
    return at;
}

static inline const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && byte_is_blank(*at))
        at++;
    return at;
}

static inline Span span_trim_end(Span span)
{
    while (span.length > 0 && byte_is_space(span.data[span.length - 1]))
        span.length--;
    return span;
}

/* If @span holds only spaces, the result is empty and points to the start of @span. */
static inline Span span_trim(Span span)
{
    span = span_trim_end(span);
    return span_between(skip_spaces(span.data, span_end(span)), span_end(span));
}

/* NUL is not one. */
static inline bool byte_is_control_or_space(char byte)
{
    return (guchar)(byte - 1) < ' ';
}

/* Trims control characters as well as spaces, as browsers do with a URL. */
static inline Span span_trim_controls(Span span)
{
    while (span.length > 0 && byte_is_control_or_space(span.data[0]))
        span = span_skip(span, 1);
    while (span.length > 0 && byte_is_control_or_space(span.data[span.length - 1]))
        span.length--;
    return span;
}

static inline bool span_starts_with_line_end(Span span)
{
    return span_starts(span, SPAN("\n")) || span_starts(span, SPAN("\r\n"));
}

/* @span less one final LF or CRLF. */
static inline Span span_chomp(Span span)
{
    if (span_ends(span, SPAN("\n")))
        span.length -= span_ends(span, SPAN("\r\n")) ? 2 : 1;
    return span;
}

/* @span less a leading UTF-8 byte order mark. */
static inline Span span_skip_bom(Span span)
{
    return span_starts(span, SPAN("\xEF\xBB\xBF")) ? span_skip(span, 3) : span;
}

/*
 * Whether @span, in any letter case, is one of @words: lower case, separated by single spaces.
 * A word that ends in '*' matches whatever starts with it, and the list "*" matches all.
 */
bool span_in_list_nocase(Span span, const char *words);

bool span_is_ascii(Span span);

/* Orders two structures that each start with a Span; for qsort() and bsearch(). */
int span_compare(const void *left, const void *right);
