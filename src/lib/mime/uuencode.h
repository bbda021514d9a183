/* Uuencoded files, which stand in plain text or are a body's transfer encoding. */
#pragma once

#include "bytes/buffer.h"

/*
 * The first block of @text from @from on: its "begin" line and the lines up to its end. If there is
 * none, an empty span at the end of @text.
 */
Span uuencode_find_block(Span text, const char *from);

/* The file name in the "begin" line of @block, in the charset of the text. */
Span uuencode_name(Span block);

/* Appends the file in @block. False, after as much as could be read, if it is cut or damaged. */
bool uuencode_decode(Span block, Buffer *out);
