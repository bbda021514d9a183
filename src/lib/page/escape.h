/*
 * Writing a sender's text into the page so that it stays text. All input is valid UTF-8.
 *
 * None of these functions ever writes "<" or a double quote, so their output is safe between tags
 * and inside double quotes. Control characters become visible symbols, because a page is often
 * written to a terminal.
 */
#pragma once

#include "bytes/buffer.h"

#define APPEND(out, literal) buffer_append((out), SPAN(literal))

/* Appends plain @text. */
void escape_text(Buffer *out, Span text);

/* Appends @text that comes from HTML, in which character references keep their meaning. */
void escape_html_text(Buffer *out, Span text);

/* Appends a header or a file name, without the characters that would reorder what follows. */
void escape_label(Buffer *out, Span text);

/*
 * Appends @css with the same meaning, but with nothing that an HTML parser could take for a tag
 * or a character reference, and with LF as its only line end. Unlike the rest, it keeps quotes and
 * a "<" that compares numbers.
 */
void escape_css(Buffer *out, Span css);

typedef enum {
    URL_IN_ATTRIBUTE,
    URL_IN_CSS,
} UrlContext;

/* Appends @url so that it is one token in an attribute, a srcset, a CSS string or a url(). */
void escape_url(Buffer *out, Span url, UrlContext context);

/* Moves the bytes of @out that start at @from to the earlier position @to. */
void move_tail(Buffer *out, size_t from, size_t to);
