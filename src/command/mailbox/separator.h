/* Telling an mbox separator from a line of text that starts with "From ". */
#pragma once

#include "bytes/span.h"

/* No more than this many bytes decide it. */
#define SEPARATOR_WINDOW 2048

/* Whether @text opens with a whole, plausible "From " line and a header after it. */
bool separator_opens(Span text);
