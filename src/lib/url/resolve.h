/*
 * The resolver: RFC 1808 section 4 and RFC 3986 section 5.2. It never allocates or normalises.
 *
 * A resolved URL is always a prefix that comes from the base, followed by the pieces of the
 * reference that survive. UrlMerge yields exactly that, so an editor can leave those pieces as
 * they were written. url_resolve() joins them.
 */
#pragma once

#include "bytes/buffer.h"
#include "url/split.h"

typedef struct {
    Span text;
    UrlRules rules;
    UrlParts parts;
    Span directory;     /* up to the path's last slash, with dot segments removed */
    size_t root_length; /* how much of the directory ".." cannot remove */
} UrlBase;

/* @storage needs text.length + 1 bytes. Both must outlive @base. */
void url_base_init(UrlBase *base, Span text, UrlRules rules, char *storage);

typedef struct {
    Span inherited;
    size_t climb_length; /* then this many bytes of "../../", which RFC 1808 keeps above the root */
} UrlPrefix;

static inline char url_climb_byte(size_t index)
{
    return index % 3 == 2 ? '/' : '.';
}

typedef struct {
    Span text;     /* the reference's path, up to its last dot segment */
    size_t climbs; /* ".." segments that have removed nothing yet */
    bool ends_in_climb;
} UrlSegments;

typedef struct {
    const UrlBase *base;
    Span inherited;
    Span head; /* before the segments: the reference's own net_loc and leading slash */
    UrlSegments segments;
    Span tail; /* all that follows */
    bool in_directory;
} UrlMerge;

void url_merge_init(UrlMerge *merge, const UrlBase *base, Span reference);

/* Yields the surviving pieces of the reference from last to first, which needs no stack. */
bool url_merge_previous(UrlMerge *merge, Span *piece);

/* Whether the reference has no dot segments to remove, so that its tail is the only piece. */
static inline bool url_merge_is_whole(const UrlMerge *merge)
{
    return merge->segments.text.length == 0;
}

UrlPrefix url_directory_prefix(const UrlBase *base, const UrlSegments *segments);

/* What precedes the pieces. Valid if the merge is whole, or once all of them have been yielded. */
static inline UrlPrefix url_merge_prefix(const UrlMerge *merge)
{
    return merge->in_directory ? url_directory_prefix(merge->base, &merge->segments)
                               : (UrlPrefix){merge->inherited, 0};
}

/* Returns the length of the resolved URL, and writes it to @out if that is below @capacity. */
size_t url_resolve(const UrlBase *base, Span reference, char *out, size_t capacity);

/* A capacity that is enough for any reference of @length bytes. */
static inline size_t url_resolve_bound(const UrlBase *base, size_t length)
{
    return base->text.length + length + 2;
}

void url_resolve_append(const UrlBase *base, Span reference, Buffer *out);
