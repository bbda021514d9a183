/* Passing over the parts of a style sheet that can neither start a URL nor hide one. */
#pragma once

#include "bytes/wide.h"

/*
 * The first quote, "@", backslash, opening of a comment, or parenthesis that may be that of url()
 * or image-set(); or @end.
 */
DECLARE_WIDE(const char *, css_sieve, const char *at, const char *end);
#define css_sieve WIDE(css_sieve)
