/*
 * Base64 bodies. This finds where the data starts and ends and how it is
 * laid out, because list servers append footers that a decoder would swallow.
 */
#pragma once

#include "bytes/edits.h"

typedef struct {
    Span data; /* from the first digit to the last digit or pad */
    size_t width;
    Span line_end;
    bool padded;
    Span footer;   /* from the first line that is no data */
    bool doubtful; /* readers disagree on what it holds, so encoding it again could lose text */
} Base64Layout;

/* Appends the content of @body to @out. @line_end is for data that has only one line. */
Base64Layout base64_decode(Span body, Span line_end, Buffer *out);

/* Appends the digits of @bytes, on one line. */
void base64_append(Buffer *out, Span bytes);

/* Adds the edit that replaces the data with @content. False if that would change the footer. */
bool base64_apply_edits(const Base64Layout *layout, const Splice *content, Edits *out);
