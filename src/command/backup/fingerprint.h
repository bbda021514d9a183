/*
 * Knowing a message again after mail programs have handled it. They add header fields, change line
 * ends, quote "From " lines, and add or drop a separator before it and empty lines after it.
 */
#pragma once

#include "bytes/span.h"

/* XXH3 with 128 bits. It shows accidents; it is no defence against forgery. */
typedef struct {
    guint64 high;
    guint64 low;
} Digest;

Digest digest_of(Span bytes);

static inline bool digest_equal(Digest left, Digest right)
{
    return left.high == right.high && left.low == right.low;
}

/* The four stretches of a message, in order. Any may be empty. */
typedef struct {
    Span preamble; /* a byte order mark and separator lines */
    Span header;
    Span gap; /* the empty line after the header */
    Span body;
} Layout;

Layout layout_of(Span message);

/* Takes the first field, with its folded lines and line end, off @header. */
Span layout_take_field(Span *header);

/* @body without the line ends at its end. */
Span layout_trim_body(Span body);

/* The first "From " from @at on that has only '>' between it and the start of its @line. */
const char *layout_find_from_line(Span body, const char *at, const char **line);

typedef void (*Feed)(void *state, Span bytes);

/*
 * These pass to @feed the bytes that none of those changes affects. A field may be folded anew, so
 * its whitespace does not count. Backups and the addresses of a site depend on the exact result.
 */
void layout_feed_field(Span field, Feed feed, void *state);
void layout_feed_body(Span body, Feed feed, void *state);

/* A digest of the body and the identifying fields that none of those changes affects. */
Digest fingerprint_of(const Layout *message);
