/* Making sense of an entity's header for the parser of the tree. */
#pragma once

#include "bytes/search.h"
#include "mime/field-names.h"
#include "mime/field.h"

/* @file without any byte order mark and blank lines at its start. */
Span header_skip_blank_lines(Span file);

/* @message without those, and without any "From " lines and stray line before its header. */
Span header_skip_preamble(Span message);

/* @message less any mbox "From " lines, which attached messages often keep. */
Span header_skip_envelope(Span message);

/* Whether @text opens with a field, or with the blank line that ends an empty header. */
bool header_is_present(Span text);

/* The end of the field that starts at @at. */
const char *header_field_end(const char *at, const char *end);

/* The first field with the lower-case @name in the header that opens @text; empty if none. */
Span header_find_field(Span text, Span name);

/* Which of the known fields @field is, or FIELD_COUNT. */
ALWAYS_INLINE KnownField header_classify(Span field)
{
    return (KnownField)field_find_name(field, known_field_names, FIELD_COUNT);
}

/* The end of a Content-Type field, once parameters that lost their indent are counted in. */
const char *header_content_type_end(Span field, const char *end);

/* Sets the media type and parameters of @entity from a Content-Type @value, if it is valid. */
void header_read_content_type(Entity *entity, Span value);

Encoding header_read_encoding(Span value);
