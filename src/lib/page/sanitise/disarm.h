/*
 * Writing a sender's CSS anew, token by token, so that it can load only what its caller puts in.
 *
 * Comments are emptied, and strings have their quotes, parentheses and "@" escaped. So the text of
 * a url() or an @import stands only where it was written here, even for a browser that disagrees
 * on where a token starts.
 */
#pragma once

#include "scan/reference.h"

typedef struct {
    /* Appends a url() for @reference, whose role says whether it is a sheet to import. */
    void (*append_url)(const Reference *reference, void *data, Buffer *out);
    void *data;
} UrlSupplier;

/*
 * Appends the @text of a statement, as css_take_statement() gives it. With a @property, it is only
 * the value of that, as in an attribute of SVG.
 */
void disarm_statement(Span property, Span text, const UrlSupplier *supplier, Buffer *out);
