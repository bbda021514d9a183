/* The references in header fields. */
#pragma once

#include "mime/field-names.h"
#include "mime/field.h"
#include "scan/reference.h"

/* In the order of link_field_names. */
typedef enum {
    HEADER_LOCATION,    /* Content-Location */
    HEADER_URL,         /* one URL */
    HEADER_LINK,        /* <...> items */
    HEADER_ARCHIVED_AT, /* likewise */
    HEADER_LIST,        /* List-Help and its kin: <...> items, which may be mail addresses */
    HEADER_OTHER,       /* has references only in <URL:...> */
} HeaderKind;

ALWAYS_INLINE HeaderKind header_kind(Span field)
{
    size_t count = G_N_ELEMENTS(link_field_names);
    size_t index = field_find_name(field, link_field_names, count);

    return index < count ? (HeaderKind)MIN(index, HEADER_LIST) : HEADER_OTHER;
}

static inline bool header_kind_has_items(HeaderKind kind)
{
    return kind == HEADER_LINK || kind == HEADER_ARCHIVED_AT || kind == HEADER_LIST;
}

/* Whether the items in a field's @value are in RFC 2047 words, as some mailers write long ones. */
bool header_has_encoded_items(Span value);

/* Whether the field @name holds addresses, identifiers, a trace, a signature or MIME structure. */
bool header_is_untouchable(Span name);

/*
 * The URL of a @field that holds one: bare, quoted, in <...> or in <URL:...>, less any comment.
 * Of a field that has items, it is the whole value.
 */
Reference header_single_url(Span field, HeaderKind kind);

/* As header_single_url(), from the value alone. */
Reference header_value_url(Span value, HeaderKind kind);

/* Scans the @value of a field that has items, or is of HEADER_OTHER. */
void header_scan(Span name, Span value, HeaderKind kind, const Sink *sink);
