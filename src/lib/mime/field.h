/* Header fields. A field is a span from its name to the end of its last folded line. */
#pragma once

#include "bytes/edits.h"
#include "bytes/search.h"

/* RFC 5322 section 2.1.1, not counting the line end. */
#define MAX_LINE_LENGTH 998

/* The name that opens @text; empty if @text does not start with a field. */
Span field_name(Span text);

/* Whether @field has the lower-case @name. */
ALWAYS_INLINE bool field_is(Span field, Span name)
{
    if (!span_starts_nocase(field, name))
        return false;

    const char *colon = skip_blanks(field.data + name.length, span_end(field));
    return colon < span_end(field) && *colon == ':';
}

/* No name that field_find_name() looks for is shorter. */
#define FIELD_OPENING_LENGTH 4

/* The first bytes of @name as a number, which is the same in any letter case. */
ALWAYS_INLINE guint32 field_opening(const char *name)
{
    guint32 opening;

    memcpy(&opening, name, sizeof opening);
    return GUINT32_FROM_LE(opening) | 0x20202020U;
}

/* The index of @field's name among @count lower-case @names, or @count. */
ALWAYS_INLINE size_t field_find_name(Span field, const Span *names, size_t count)
{
    guint32 opening = field.length >= FIELD_OPENING_LENGTH ? field_opening(field.data) : 0;

#pragma GCC unroll 32
    for (size_t i = 0; i < count; i++) {
        if (opening == field_opening(names[i].data) && field_is(field, names[i]))
            return i;
    }
    return count;
}

/* Whether @field is within the @limit on the size of a field that has to be interpreted. */
static inline bool field_fits(Span field, size_t limit)
{
    return span_chomp(field).length <= limit;
}

/* What follows the colon, trimmed but still folded. */
Span field_value(Span field);

/* Reads a value that is a decimal number. */
bool field_number(Span field, guint64 *number);

/* These take the position of the opening parenthesis or quote, and return one past the closing. */
const char *field_skip_comment(const char *at, const char *end);
const char *field_skip_quoted(const char *at, const char *end);

/* Takes the next token (RFC 2045 section 5.1) off @rest, after any whitespace and comments. */
Span field_take_token(Span *rest);

/* Takes @delimiter off @rest if it is next, after any whitespace and comments. */
bool field_take_delimiter(Span *rest, char delimiter);

/* Adds @edits of @field to @out, folding any line that they push past MAX_LINE_LENGTH. */
void field_apply_edits(Span field, Span line_end, const Edits *edits, Edits *out);
