/* Passing over the parts of a style sheet that can neither start a URL nor hide one. */
#pragma once

#include "bytes/span.h"
#include "bytes/wide.h"

/*
 * The first quote, "@", backslash, opening of a comment, or parenthesis that may be that of url()
 * or image-set(); or @end.
 */
DECLARE_WIDE(const char *, css_sieve, const char *at, const char *end);
#define css_sieve WIDE(css_sieve)

/*
 * Takes the whole statements that hold no string, comment, escape, "@", "<" or "&", and no
 * parenthesis but those of rgb(), rgba() and var(). If it @stops_at_names, the selectors that it
 * takes have only classes, ids and pseudo-classes.
 */
DECLARE_WIDE(Span, css_take_plain_statements, Span *rest, bool stops_at_names);
#define css_take_plain_statements WIDE(css_take_plain_statements)
