/* Making sense of an entity's header for the walker. */
#pragma once

#include "mime/walker.h"

/* @message less what files put before its header: a BOM, blank lines, a "From " line. */
Span header_skip_preamble(Span message);

/* @message less an mbox "From " line, which attached messages often keep. */
Span header_skip_envelope(Span message);

/* Whether @text opens with a field, or with the blank line that ends an empty header. */
bool header_is_present(Span text);

/* The end of the field that starts at @at. */
const char *header_field_end(const char *at, const char *end);

/* FIELD_COUNT if @field is not one that the walker notes. */
KnownField header_classify(Span field);

/* The end of a Content-Type field, once parameters that lost their indent are counted in. */
const char *header_content_type_end(Span field, const char *end);

/* Sets the media type and parameters of @entity from a Content-Type @value, if it is valid. */
void header_read_content_type(Entity *entity, Span value);

Encoding header_read_encoding(Span value);
