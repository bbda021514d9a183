/*
 * Splitting an mbox. Messages are never unquoted or quoted again, so mboxo and mboxrd are the
 * same here. The result does not depend on how the bytes arrive.
 */
#pragma once

#include "archive/separator.h"

/* How many bytes mbox_opens() needs. */
#define MBOX_OPENING_SIZE (2 * (size_t)SEPARATOR_WINDOW)

/* Whether the file that starts with @text is an mbox. A BOM and blank lines may come first. */
bool mbox_opens(Span text);

typedef struct {
    size_t searched; /* no message starts before this offset; 0 for a new message */
    size_t wanted;   /* after a failed search, how many bytes the next one needs */
    bool headless;   /* the text starts in the middle of a message */
} MboxSearch;

/* The length of the message that opens @text, or 0 if it takes more text to know. */
size_t mbox_find_end(Span text, bool at_end, MboxSearch *search);
