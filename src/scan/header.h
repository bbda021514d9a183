/* The references in header fields. */
#pragma once

#include "scan/reference.h"

typedef enum {
    HEADER_LOCATION,    /* Content-Location */
    HEADER_URL,         /* one URL */
    HEADER_LINK,        /* <...> items */
    HEADER_ARCHIVED_AT, /* likewise */
    HEADER_LIST,        /* List-Help and its kin: <...> items, which may be mail addresses */
    HEADER_OTHER,       /* has references only in <URL:...> */
} HeaderKind;

HeaderKind header_kind(Span field);

/* Whether the field @name holds addresses, identifiers, a trace, a signature or MIME structure. */
bool header_is_untouchable(Span name);

/* The URL of a @field that holds one: bare, quoted, in <...> or in <URL:...>, less any comment. */
Reference header_single_url(Span field, HeaderKind kind);

/* As header_single_url(), from the value alone. */
Reference header_value_url(Span value, HeaderKind kind);

/* Scans a field of any of the other kinds. */
void header_scan(Span field, HeaderKind kind, const Sink *sink);
