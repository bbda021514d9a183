/* text/enriched (RFC 1896) and text/richtext (RFC 1341), which GMime turns into HTML. */
#pragma once

#include "page/source.h"

/* Appends @source as HTML, which is no safer than a sender's own. False if it is too long. */
bool enriched_append_html(const Source *source, Buffer *out);
