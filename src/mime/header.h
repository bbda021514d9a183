/* Making sense of an entity's header for the walker. */
#pragma once

#include "bytes/search.h"
#include "mime/entity.h"

/* @file without any byte order mark and blank lines at its start. */
Span header_skip_blank_lines(Span file);

/* @message without those, and without any "From " lines and stray line before its header. */
Span header_skip_preamble(Span message);

/* @message less any mbox "From " lines, which attached messages often keep. */
Span header_skip_envelope(Span message);

/* Whether @text opens with a field, or with the blank line that ends an empty header. */
bool header_is_present(Span text);

/* Steps from field to field. Finding the ends of several at once spares a misprediction each. */
typedef struct {
    const char *stride; /* NULL until the first step */
    uint64_t ends;      /* the line feeds in it that no blank follows */
} FieldCursor;

/* The end of the field that starts at @at. Successive calls must not go backwards. */
static inline const char *header_field_end(FieldCursor *cursor, const char *at, const char *end)
{
    while (at < end) {
        if (cursor->stride == NULL || at - cursor->stride >= STRIDE) {
            cursor->stride = at;
            cursor->ends =
                stride_bits(at, end, mark_any, "\n") & ~stride_bits(at + 1, end, mark_any, " \t");
        }

        uint64_t ahead = cursor->ends >> (at - cursor->stride);
        if (ahead != 0)
            return at + __builtin_ctzll(ahead) + 1;
        at = cursor->stride + MIN(STRIDE, end - cursor->stride);
    }
    return end;
}

/* The first field with the lower-case @name in the header that opens @text; empty if none. */
Span header_find_field(Span text, Span name);

/* FIELD_COUNT if @field is not one that the walker notes. */
KnownField header_classify(Span field);

/* The end of a Content-Type field, once parameters that lost their indent are counted in. */
const char *header_content_type_end(Span field, const char *end);

/* Sets the media type and parameters of @entity from a Content-Type @value, if it is valid. */
void header_read_content_type(Entity *entity, Span value);

Encoding header_read_encoding(Span value);
