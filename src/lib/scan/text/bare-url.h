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
 * @url up to any bracket that it did not open or any CJK, Thai or Arabic prose, and without the
 * punctuation of the sentence. A final "_" goes too if the URL @is_underlined by one before it.
 */
Span bare_url_trim(Span url, bool is_underlined);

/* What is a URL to a reader, though it has no scheme. */
typedef struct {
    Span text;   /* empty if there is none */
    Span prefix; /* "mailto:" or "https://", which makes it a URL */
} BareName;

/* The first mail address, or host that starts with "www.", in UTF-8 @text that holds no URL. */
BareName bare_name_find(Span text);
