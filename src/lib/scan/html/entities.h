/* HTML character references as they are read in an attribute value. They decode to UTF-8. */
#pragma once

#include "bytes/escapes.h"

extern const EscapeSyntax entity_syntax;

/* Writes the UTF-8 for an escaped code point, or U+FFFD for a forbidden one. Returns its length. */
size_t code_point_write(gunichar code_point, char *out);
