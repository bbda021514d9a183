/* Where a paragraph of a galley breaks. */
#pragma once

#include "text/galley.h"

/* The columns that @text takes. It is a piece of one paragraph. */
size_t wrap_columns(Span text);

/* The columns of its widest word. Wide characters count as words, since they break anywhere. */
size_t wrap_widest_word(Span text);

/* Takes as much off @paragraph as fits in @room, and the spaces after that. It always takes some.
 */
Span wrap_take_line(Span *paragraph, size_t room);
