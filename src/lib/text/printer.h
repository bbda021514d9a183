/*
 * The one exit of a text. It turns the codes of a typeset line into spaces and escape sequences,
 * and sees to it that only the notes at the end look like "[7] URL".
 */
#pragma once

#include "bytes/numbering.h"
#include "text/galley.h"

typedef struct {
    Buffer *out;
    const Numbering *urls;
    bool colour;
    bool hyperlinks;
    size_t limit; /* on the size of the output */
    Style style;
} Printer;

/* A LineFunction. It stops before a line that would take the output past its limit. */
bool printer_print_line(Span line, void *printer);

/* Appends a blank line and one note for each URL, if there are any. */
void printer_print_notes(Printer *printer);

/* Appends @url as a note has it: whatever is not a visible character is percent-encoded. */
void printer_append_url(Buffer *out, Span url);
