/*
 * Adapting a sender's CSS to a box. There the html and body elements go by other names, because
 * HTML has no way to write those two inside another element. A box is also as high as its content,
 * may be narrower than the design, and is always light. box.css has the other half of each change.
 *
 * Nothing here guards against a sender: the result is disarmed afterwards. A sheet that is read
 * wrongly only looks wrong.
 */
#pragma once

#include "bytes/buffer.h"

#define BOX_HTML "basemail-html"
#define BOX_BODY "basemail-body"

/* Follows a declaration whose image is absent. */
#define BOX_HALO ";text-shadow:var(--basemail-halo);"

/* A width in this range is a column of text, which gives way to a narrow window. */
#define BOX_NARROWEST_DESIGN 340
#define BOX_WIDEST_DESIGN 800

/* The pixels that an absolute @length such as "600", "600px" or "6.25in" comes to, or 0. */
unsigned box_style_pixels(Span length);

/* The value that the last of the @declarations gives @property; empty if none does. */
Span box_style_find(Span declarations, const char *property);

/* Appends the @text of a declaration in @block. That is emptied once it has been read.
 */
void box_style_append_declaration(Span text, Span *block, Buffer *out);

/* Appends a media @query, or any text that holds one, as it would match on a light desktop. */
void box_style_append_query(Span query, Buffer *out);
