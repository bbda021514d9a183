/* Finding where the fields of a header end, many at a time. */
#pragma once

#include "bytes/wide.h"
#include "mime/entity.h"

#define FIELD_BATCH FIELDS_IN_SET

/* The ends of some fields that follow one another, as offsets from the start of the first. */
typedef struct {
    size_t count;       /* at least one */
    FieldSet named;     /* the fields that may have one of the names in field-names.h */
    FieldSet bracketed; /* as in Entity, but it may have bits beyond the count */
    guint32 ends[2 * FIELD_BATCH + 3];
} FieldEnds;

/*
 * Finds the ends of the fields that open @text, up to FIELD_BATCH of them. It stops before any line
 * that might end the header, which is one that starts with a line end or a dash.
 */
DECLARE_WIDE(void, header_find_field_ends, Span text, FieldEnds *found);
#define header_find_field_ends WIDE(header_find_field_ends)

/* The start of the first empty line after the first line of @text, or else its end. */
DECLARE_WIDE(const char *, header_find_blank_line, Span text);
#define header_find_blank_line WIDE(header_find_blank_line)
