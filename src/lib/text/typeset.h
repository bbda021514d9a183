/* Setting a galley in lines of a given width. */
#pragma once

#include "text/galley.h"

/*
 * Takes one line, which may be empty. Of the codes it holds only those that go within a line, and
 * it starts and ends in no style. Returning false stops the typesetting.
 */
typedef bool (*LineFunction)(Span line, void *data);

/* No blank line comes first, last or after another. False if @take stopped it. */
bool typeset(Span galley, size_t width, Memory *memory, LineFunction take, void *data);
