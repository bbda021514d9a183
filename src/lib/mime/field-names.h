/* The names for which every header is searched, and a quick test that rules out most others. */
#pragma once

#include "mime/entity.h"
#include "mime/field.h"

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

/* Whether @known is also among those. */
static inline bool known_field_holds_links(KnownField known)
{
    return known == FIELD_CONTENT_LOCATION || known == FIELD_ARCHIVED_AT;
}

/* An opening stands for one bit in each of two filters. */
ALWAYS_INLINE unsigned field_opening_bit(const char *name, int filter)
{
    return field_opening(name) * 0x9E3779B1U >> (26 - 6 * filter) & 63;
}

/* The tables are constant, so the compiler does all this work. */
ALWAYS_INLINE guint64 field_names_filter(int filter)
{
    guint64 bits = 0;

#pragma GCC unroll 32
    for (size_t i = 0; i < FIELD_COUNT; i++)
        bits |= UINT64_C(1) << field_opening_bit(known_field_names[i].data, filter);
#pragma GCC unroll 32
    for (size_t i = 0; i < G_N_ELEMENTS(link_field_names); i++)
        bits |= UINT64_C(1) << field_opening_bit(link_field_names[i].data, filter);
    return bits;
}

/* False if the opening of @field shows that it has none of the names here. */
ALWAYS_INLINE bool field_may_be_named(const char *field)
{
    return field_names_filter(0) >> field_opening_bit(field, 0) &
           field_names_filter(1) >> field_opening_bit(field, 1) & 1;
}
