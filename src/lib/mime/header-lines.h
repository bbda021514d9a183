/* Finding where the fields of a header end, many at a time. */
#pragma once

#include "bytes/span.h"
#include "bytes/wide.h"

#define FIELD_BATCH 64

/* The ends of some fields that follow one another, as offsets from the start of the first. */
typedef struct {
    size_t count; /* at least one */
    guint32 ends[2 * FIELD_BATCH];
} FieldEnds;

/*
 * Finds the end of the field that opens @text, and of about FIELD_BATCH more. It stops before any
 * line that might end the header, which is one that starts with a line end or a dash.
 */
DECLARE_WIDE(void, header_find_field_ends, Span text, FieldEnds *found);
#define header_find_field_ends WIDE(header_find_field_ends)

/* The start of the first empty line after the first line of @text, or else its end. */
DECLARE_WIDE(const char *, header_find_blank_line, Span text);
#define header_find_blank_line WIDE(header_find_blank_line)
