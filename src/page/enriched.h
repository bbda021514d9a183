/* text/enriched (RFC 1896) and text/richtext (RFC 1341), which GMime turns into HTML. */
#pragma once

#include "page/source.h"

/* Appends the text of @source as HTML, which is no safer than a sender's. False if it is too long.
 */
bool enriched_append_html(const Source *source, Buffer *out);
