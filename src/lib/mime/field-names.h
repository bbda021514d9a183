/* The names for which every header is searched, and a quick test that rules out most others. */
#pragma once

#include "bytes/block.h"
#include "mime/entity.h"

static const Span known_field_names[FIELD_COUNT] = {
    [FIELD_CONTENT_TYPE] = SPAN_INIT("content-type"),
    [FIELD_CONTENT_TRANSFER_ENCODING] = SPAN_INIT("content-transfer-encoding"),
    [FIELD_CONTENT_DISPOSITION] = SPAN_INIT("content-disposition"),
    [FIELD_CONTENT_ID] = SPAN_INIT("content-id"),
    [FIELD_CONTENT_LOCATION] = SPAN_INIT("content-location"),
    [FIELD_CONTENT_BASE] = SPAN_INIT("content-base"),
    [FIELD_BASE] = SPAN_INIT("base"),
    [FIELD_CONTENT_LENGTH] = SPAN_INIT("content-length"),
    [FIELD_CONTENT_MD5] = SPAN_INIT("content-md5"),
    [FIELD_LINES] = SPAN_INIT("lines"),
    [FIELD_MIME_VERSION] = SPAN_INIT("mime-version"),
    [FIELD_DKIM_SIGNATURE] = SPAN_INIT("dkim-signature"),
    [FIELD_ARC_MESSAGE_SIGNATURE] = SPAN_INIT("arc-message-signature"),
    [FIELD_X_RSS_URL] = SPAN_INIT("x-rss-url"),
    [FIELD_X_RSS_LINK] = SPAN_INIT("x-rss-link"),
    [FIELD_ARCHIVED_AT] = SPAN_INIT("archived-at"),
};

/* The fields that hold links, in the order of the HeaderKind that scan/header.h gives each. */
static const Span link_field_names[] = {
    SPAN_INIT("content-location"), SPAN_INIT("x-url"),     SPAN_INIT("link"),
    SPAN_INIT("archived-at"),      SPAN_INIT("list-help"), SPAN_INIT("list-subscribe"),
    SPAN_INIT("list-unsubscribe"), SPAN_INIT("list-post"), SPAN_INIT("list-owner"),
    SPAN_INIT("list-archive"),
};

/* No name here is shorter. */
#define FIELD_OPENING_LENGTH 4

/* Two sets of bits. The opening of a name, in any letter case, stands for one bit in each. */
typedef struct {
    guint64 sets[2];
} OpeningFilter;

ALWAYS_INLINE unsigned opening_bit(const char *name, int set)
{
    guint32 opening;

    memcpy(&opening, name, sizeof opening);
    opening = (GUINT32_FROM_LE(opening) | 0x20202020U) * 0x9E3779B1U;
    return opening >> (26 - 6 * set) & 63;
}

/* Adds @count @names to @filter. For a constant table, the compiler does all the work. */
ALWAYS_INLINE OpeningFilter opening_filter_add(OpeningFilter filter, const Span *names,
                                               size_t count)
{
#pragma GCC unroll 32
    for (size_t i = 0; i < count; i++) {
        filter.sets[0] |= UINT64_C(1) << opening_bit(names[i].data, 0);
        filter.sets[1] |= UINT64_C(1) << opening_bit(names[i].data, 1);
    }
    return filter;
}

ALWAYS_INLINE bool opening_filter_passes(OpeningFilter filter, const char *field)
{
    return filter.sets[0] >> opening_bit(field, 0) & filter.sets[1] >> opening_bit(field, 1) & 1;
}

/* False if the opening of @field shows that it has none of the names here. */
ALWAYS_INLINE bool field_may_be_named(const char *field)
{
    OpeningFilter known = opening_filter_add((OpeningFilter){0}, known_field_names, FIELD_COUNT);

    return opening_filter_passes(
        opening_filter_add(known, link_field_names, G_N_ELEMENTS(link_field_names)), field);
}
