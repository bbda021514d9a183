/*
 * Adapting a style sheet to a box. There the sender's html and body elements go by other names,
 * because HTML has no way to write those two inside another element.
 */
#pragma once

#include "bytes/buffer.h"

#define BOX_HTML "basemail-html"
#define BOX_BODY "basemail-body"

/*
 * Appends @css to @out with its selectors renamed. Browsers ignore @font-face in a shadow tree,
 * so each such rule goes to @fonts instead, followed by NUL, if it has no brace inside.
 */
void box_style_adapt(Span css, Buffer *out, Buffer *fonts);
