/* Finding the end of the stretches of HTML that hold no tags. */
#pragma once

#include "bytes/span.h"

/* From just past "<!--" to just past the comment. Sets @inside to its text. */
const char *html_skip_comment(const char *at, const char *end, Span *inside);

/* From the start of the text of element @name to its end tag. */
const char *html_skip_raw_text(const char *at, const char *end, Span name);

/* The same for a script, where "<!-- <script>" hides the next end tag. */
const char *html_skip_script(const char *at, const char *end);

/* The same for an SVG element, whose text ends at any tag outside comments and CDATA sections. */
const char *html_skip_foreign_text(const char *at, const char *end);
