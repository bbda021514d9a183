/* Apple Mail's .emlx: a line with a byte count, a message of that size, and a property list. */
#pragma once

#include "io/input.h"

typedef struct {
    size_t line_length; /* of the count's line, with its line feed */
    size_t width;       /* to which the count is padded with spaces; 0 if it is not */
    size_t count;
} EmlxFrame;

/* Whether @opening starts with a count and then a header. */
bool emlx_read_frame(Span opening, EmlxFrame *frame);

/* Whether the message ends where @frame says. This may read all of @input. */
bool emlx_check_frame(const EmlxFrame *frame, Input *input, bool *fits, GError **error);

/* The line for a message of @length bytes. */
char *emlx_make_count_line(const EmlxFrame *frame, size_t length);
