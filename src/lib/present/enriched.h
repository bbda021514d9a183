/* text/enriched (RFC 1896) and text/richtext (RFC 1341), which GMime turns into HTML. */
#pragma once

#include "walk/part.h"

/*
 * Appends @text, the body of @entity, as HTML, which is no safer than a sender's own. False if
 * @entity is of another type, or @text is too long.
 */
bool enriched_append_html(const Entity *entity, Span text, Buffer *out);
