/* What the bytes of a Markdown link stand for, and how a URL is written as a destination. */
#pragma once

#include "bytes/escapes.h"

/* Backslash escapes and character references. */
extern const EscapeSyntax markdown_escape_syntax;

/* The line breaks in a wrapped destination: nothing after a hyphen, and otherwise a space. */
extern const EscapeSyntax markdown_wrapping_syntax;

/* Appends the ASCII @url as the start of a destination, which may be @bracketed in <...>. */
void markdown_append_destination(Buffer *out, Span url, bool bracketed);

/* Appends the text of a link as it reads: no escapes, no emphasis, and an image as its "alt". */
void markdown_append_text(Buffer *out, Span written);
