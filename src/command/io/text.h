/* Writing strings from messages and file names so that they stay text. */
#pragma once

#include "bytes/buffer.h"

static inline void text_append(Buffer *out, const char *text)
{
    buffer_append(out, span_of_string(text));
}

/* Percent-encodes control characters, direction overrides and bytes that are not UTF-8. */
void text_append_printable(Buffer *out, const char *text);

/* Appends a JSON string, or null. The same characters are escaped, and bad bytes become U+FFFD. */
void text_append_json(Buffer *out, const char *text);

/* What to call after each piece of a long text, so that the buffer can be emptied. */
typedef struct {
    void (*pass_on)(void *data);
    void *data;
} Drain;

/* Does as the one or the other of those. @drain may be NULL. False if it may have been called. */
bool text_append_escaped(Buffer *out, const char *text, bool json, const Drain *drain);
