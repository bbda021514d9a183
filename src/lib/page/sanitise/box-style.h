/*
 * Adapting a style sheet to a box. There the sender's html and body elements go by other names,
 * because HTML has no way to write those two inside another element.
 */
#pragma once

#include "bytes/buffer.h"

#define BOX_HTML "basemail-html"
#define BOX_BODY "basemail-body"

/* Appends a @statement, as css_take_statement() gives it, with its selectors renamed. */
void box_style_adapt(Span statement, Buffer *out);
