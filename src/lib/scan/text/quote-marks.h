/* The ">" marks at the start of a quoted line of plain text. */
#pragma once

#include "bytes/span.h"

#include <stdint.h>

typedef struct {
    size_t depth;
    const char *end; /* of the last mark */
} QuoteMarks;

/* Reads up to @most marks at the start of a @line. Each may have blanks before it. */
static inline QuoteMarks quote_marks_read(const char *line, const char *end, size_t most)
{
    QuoteMarks marks = {0, line};

    for (const char *at;
         marks.depth < most && (at = skip_blanks(marks.end, end)) < end && *at == '>';)
        marks = (QuoteMarks){marks.depth + 1, at + 1};
    return marks;
}

/* Skips the line end at @at, and the indent and marks of the lines after it. */
static inline const char *skip_line_opening(const char *at, const char *end)
{
    while (at < end && (byte_is_control_or_space(*at) || *at == '>'))
        at++;
    return at;
}
