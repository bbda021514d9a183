/*
 * Splitting an mbox. Messages are never unquoted or quoted again, so mboxo and mboxrd are the
 * same here. The result does not depend on how the bytes arrive.
 */
#pragma once

#include "mailbox/separator.h"

/* How many bytes mbox_opens() needs. */
#define MBOX_OPENING_SIZE (2 * (size_t)SEPARATOR_WINDOW)

/* Whether the file that starts with @text is an mbox. A BOM and blank lines may come first. */
bool mbox_opens(Span text);

typedef struct {
    size_t searched;        /* no message starts before this offset; 0 for a new message */
    size_t wanted;          /* after a failed search, how many bytes the next one needs */
    bool headless;          /* the text starts in the middle of a message */
    bool has_length;        /* a line so far may be a Content-Length */
    bool length_overshoots; /* its Content-Length reaches past a separator, believed or not */
} MboxSearch;

/* The length of the message that opens @text, or 0 if it takes more text to know. */
size_t mbox_find_end(Span text, bool at_end, MboxSearch *search);

#define MBOX_LENGTH_FIELD SPAN("\ncontent-length:")

/* The first line of a header field of @message, or nothing. @name is as in MBOX_LENGTH_FIELD. */
Span mbox_find_field(Span message, Span name);

Span mbox_find_body(Span message);

/* The digits of the UIDVALIDITY that IMAP servers keep in an mbox's first @message, or nothing. */
Span mbox_find_uid_validity(Span message);
