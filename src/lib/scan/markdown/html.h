/* The raw HTML in Markdown (CommonMark sections 4.6 and 6.6), which holds no Markdown links. */
#pragma once

#include "bytes/span.h"

typedef enum {
    RAW_HTML_COMMENT,
    RAW_HTML_INSTRUCTION,
    RAW_HTML_CDATA,
    RAW_HTML_DECLARATION,
    RAW_HTML_VERBATIM, /* pre, script, style or textarea */
    RAW_HTML_BLOCK,    /* div, table and the like */
    RAW_HTML_TAG,      /* any other */
    RAW_HTML_NONE,
} RawHtml;

/* The kind of block that @line starts, which has no indent and no line end. */
RawHtml raw_html_starts_block(Span line);

/* Whether @line, without its indent and its line end, is the last of a block of this @kind. */
bool raw_html_ends_block(RawHtml kind, Span line);

/*
 * The position after the tag, comment or the like at the start of @text, or NULL. @unclosed, zero
 * at the start of a paragraph, remembers the kinds whose end is not in the rest of it.
 */
const char *raw_html_skip(Span text, unsigned *unclosed);
