/* The terminal, if any, on which standard output is read. */
#pragma once

#include <stdbool.h>

/* Its columns, or 0 if they are not known. */
unsigned terminal_width(void);

bool terminal_wants_colour(void);
