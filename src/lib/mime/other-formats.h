/* Files that hold mail in a form that is not MIME. Naming the form tells the user what to do. */
#pragma once

#include "bytes/span.h"

#define GZIP_MAGIC SPAN("\x1F\x8B\x08")

/* What is wrong with the file that starts with @text, or NULL. */
const char *other_format_describe(Span text);
