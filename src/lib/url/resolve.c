#include "url/resolve.h"

#include "bytes/search.h"

/* 1 for a "." segment at @at, 2 for "..", otherwise 0. */
static size_t count_dots(const char *at, const char *end)
{
    size_t dots = 0;

    for (; at < end && *at == '.' && dots < 2; at++)
        dots++;
    return at == end || *at == '/' ? dots : 0;
}

/* The first dot after @at that follows a slash, or @end. */
static inline const char *search_slash_dot(const char *at, const char *end)
{
    for (;; at += BLOCK_SIZE - 1) {
        Block block = end - at >= BLOCK_SIZE ? block_load(at) : block_load_short(at, end - at);
        unsigned bits = block_bits(mark_any(block, "/")) << 1 & block_bits(mark_any(block, "."));

        if (bits != 0)
            return at + __builtin_ctz(bits);
        if (end - at <= BLOCK_SIZE)
            return end;
    }
}

/*
 * Divides the reference, which is all in the tail so far, around the dot segments of @path. That
 * is relative, and only a net_loc and a slash come before it.
 */
NEVER_INLINE void divide_path(UrlMerge *merge, Span path)
{
    const char *path_end = span_end(path);
    const char *tail = path.data;

    for (const char *dot = path.data; dot < path_end; dot = search_slash_dot(dot, path_end)) {
        size_t dots = count_dots(dot, path_end);

        if (dots > 0) {
            merge->segments.ends_in_climb = dots == 2 && dot + dots == path_end;
            tail = MIN(dot + dots + 1, path_end);
        }
    }
    if (tail > path.data) {
        merge->head = span_between(merge->tail.data, path.data);
        merge->segments.text = span_between(path.data, tail);
        merge->tail = span_between(tail, span_end(merge->tail));
    }
}

/* RFC 1808 step 5, and RFC 3986 where the reference's path is empty. */
NEVER_INLINE void inherit_path(UrlMerge *merge)
{
    const UrlBase *base = merge->base;
    UrlParts own = url_split(merge->tail, base->rules);
    /* RFC 1808 does not tell an empty component, which is a lone delimiter, from an absent one. */
    size_t absent = base->rules == URL_RFC1808 ? 1 : 0;
    const char *end = base->parts.fragment.data;
    const char *tail = own.fragment.data;

    if (own.params.length > absent) {
        /* "http://a" and ";x" must not make the host "a;x". */
        merge->in_directory = base->parts.path.length == 0;
        end = base->parts.params.data;
        tail = own.params.data;
    } else if (own.query.length > absent) {
        end = base->parts.query.data;
        tail = own.query.data;
    }
    merge->inherited = span_between(base->text.data, end);
    merge->tail = span_between(tail, span_end(merge->tail));
}

void url_merge_init(UrlMerge *merge, const UrlBase *base, Span reference)
{
    bool rfc1808 = base->rules == URL_RFC1808;
    Span scheme = url_scheme(reference, base->rules);

    *merge = (UrlMerge){base, span_head(base->text, 0), {0}, {{0}, 0, false}, reference, false};
    if (scheme.length > 0)
        return;
    if (reference.length == 0 && rfc1808) {
        merge->inherited = base->text;
        return;
    }

    Span net_loc = url_net_loc(reference);
    if (rfc1808 && net_loc.length == 2) {
        /* Step 3: an empty net_loc is inherited. */
        merge->tail = span_skip(reference, 2);
        net_loc = span_head(merge->tail, 0);
    }

    Span rest = span_between(span_end(net_loc), span_end(reference));
    if (net_loc.length > 0 || span_starts(rest, SPAN("/"))) {
        merge->inherited = span_between(
            base->text.data, net_loc.length > 0 ? base->parts.net_loc.data : base->parts.path.data);
        /* RFC 1808 leaves the dot segments of an absolute path alone. */
        if (!rfc1808 && span_starts(rest, SPAN("/")))
            divide_path(merge, span_skip(url_path(rest, URL_RFC3986), 1));
        return;
    }

    Span path = url_path(rest, base->rules);
    merge->in_directory = path.length > 0;
    if (merge->in_directory)
        divide_path(merge, path);
    else
        inherit_path(merge);
}

/* Takes the last segment, with the slash that ends it, off @path. */
static Span take_last_segment(Span *path)
{
    const char *end = span_end(*path);
    const char *slash = memrchr(path->data, '/', path->length - 1);

    path->length = slash != NULL ? (size_t)(slash + 1 - path->data) : 0;
    return span_between(span_end(*path), end);
}

/* Takes the last segment that survives off @segments. */
static inline bool take_survivor(UrlSegments *segments, Span *piece)
{
    while (segments->text.length > 0) {
        *piece = take_last_segment(&segments->text);

        size_t dots = count_dots(piece->data, span_end(*piece));
        if (dots == 2)
            segments->climbs++;
        else if (dots == 0 && segments->climbs == 0)
            return true;
        else if (dots == 0 && --segments->climbs == 0)
            segments->ends_in_climb = false;
    }
    return false;
}

static bool take_whole(Span *from, Span *piece)
{
    size_t length = from->length;

    if (length == 0)
        return false;
    from->length = 0;
    *piece = (Span){from->data, length};
    return true;
}

bool url_merge_previous(UrlMerge *merge, Span *piece)
{
    return take_whole(&merge->tail, piece) || take_survivor(&merge->segments, piece) ||
           take_whole(&merge->head, piece);
}

UrlPrefix url_directory_prefix(const UrlBase *base, const UrlSegments *segments)
{
    Span removable = span_skip(base->directory, base->root_length);
    size_t climbs = segments->climbs;

    for (; climbs > 0 && removable.length > 0; climbs--)
        take_last_segment(&removable);

    UrlPrefix prefix = {span_between(base->directory.data, span_end(removable)), 0};
    if (climbs > 0 && base->rules == URL_RFC1808)
        prefix.climb_length = 3 * climbs - (segments->ends_in_climb ? 1 : 0);
    return prefix;
}

ALWAYS_INLINE size_t join(UrlMerge *merge, char *out, size_t capacity, UrlPrefix *prefix)
{
    UrlSegments unread = merge->segments;
    size_t length = merge->head.length + merge->tail.length;

    for (Span piece; take_survivor(&merge->segments, &piece);)
        length += piece.length;
    *prefix = url_merge_prefix(merge);
    length += prefix->inherited.length + prefix->climb_length;
    if (length >= capacity)
        return length;

    memmove(out, prefix->inherited.data, prefix->inherited.length);
    for (size_t i = 0; i < prefix->climb_length; i++)
        out[prefix->inherited.length + i] = url_climb_byte(i);

    char *at = out + length;
    merge->segments = unread;
    for (Span piece; url_merge_previous(merge, &piece);) {
        at -= piece.length;
        memcpy(at, piece.data, piece.length);
    }
    return length;
}

FLATTENED size_t url_resolve(const UrlBase *base, Span reference, char *out, size_t capacity)
{
    UrlMerge merge;
    UrlPrefix prefix;

    url_merge_init(&merge, base, reference);
    return join(&merge, out, capacity, &prefix);
}

void url_resolve_append(const UrlBase *base, Span reference, Buffer *out)
{
    size_t capacity = url_resolve_bound(base, reference.length);
    char *room = buffer_reserve(out, capacity);

    if (room != NULL)
        out->length += url_resolve(base, reference, room, capacity);
}

void url_base_init(UrlBase *base, Span text, UrlRules rules, char *storage)
{
    base->text = text;
    base->rules = rules;
    base->parts = url_split(text, rules);

    Span path = base->parts.path;
    size_t length = (size_t)(path.data - text.data);

    memcpy(storage, text.data, length);
    if (base->parts.net_loc.length > 0 || span_starts(path, SPAN("/"))) {
        storage[length++] = '/';
        path = span_skip(path, 1);
    }
    base->directory = (Span){storage, length};
    base->root_length = length;

    /* The directory is the base's own path, less its last segment, resolved against the root. */
    if (path.length > 0 && !span_ends(path, SPAN("/")))
        take_last_segment(&path);

    UrlMerge merge = {.base = base, .tail = path, .in_directory = true};
    UrlPrefix prefix;

    divide_path(&merge, path);
    base->directory.length = join(&merge, storage, SIZE_MAX, &prefix);
    base->root_length += prefix.climb_length;
}
