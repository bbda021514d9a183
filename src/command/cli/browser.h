/* Showing a page in the user's browser. */
#pragma once

#include "bytes/span.h"

/* Writes @page to a private temporary file, starts a browser on it, and returns the exit status. */
int browser_show(Span page);
