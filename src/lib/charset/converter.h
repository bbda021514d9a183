/* The C library's converters to UTF-8, kept open between uses. */
#pragma once

#include "charset/charset.h"

/* NULL if the system has none for @charset. Until it is returned, no other thread has it. */
GIConv converter_take(const Charset *charset);
void converter_return(const Charset *charset, GIConv converter);

/*
 * Converts as much of @text as fits in @room, and takes that off both. With NULL for @text, writes
 * what the converter has held back, and resets it. False at a byte that is not valid.
 */
bool converter_step(GIConv converter, Span *text, char **to, size_t *room);
