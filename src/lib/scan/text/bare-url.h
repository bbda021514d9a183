/* Where an absolute URL starts and ends when nothing but the sentence around it says so. */
#pragma once

#include "bytes/span.h"

/*
 * The first scheme in @text that is followed by "//", or "mailto", with its colon; an empty span at
 * the end of @text if there is none. A word that is glued to the front of it is left out.
 */
Span bare_url_find_scheme(Span text);

/* The first space, quotation mark or other character from @at on that no bare URL holds. */
const char *bare_url_find_end(const char *at, const char *end);

/* The same, but no character outside ASCII belongs to the URL. */
const char *bare_url_find_ascii_end(const char *at, const char *end);

/*
 * @url up to any bracket that it did not open, and without the punctuation of the sentence. A final
 * "_" goes too if the URL @is_underlined by one before it.
 */
Span bare_url_trim(Span url, bool is_underlined);
