/* A sender's HTML document and the frames in it, as a whole page or in a box within one. */
#pragma once

#include "page/page.h"

/* Writes @source as the page itself, apart from the head that goes before it. */
void document_write_whole(Source *source, Writer *out);

/*
 * Writes @source in a box that it can neither draw outside of nor style anything outside of.
 *
 * The box is a declarative shadow tree, which keeps styles apart, inside an element with CSS
 * containment, which clips. Unlike a frame it needs no script to be as high as its content, and
 * text browsers, which ignore both, still show what is in it.
 */
void document_write_boxed(Source *source, Writer *out);
