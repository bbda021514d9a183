/* Files that are named after an mbox and are not mail, and so may be some program's index of it. */
#pragma once

#include "bytes/span.h"

/* The name of such a file beside the mbox at the absolute @path, or NULL. */
char *companion_find(const char *path);
