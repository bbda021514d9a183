/* The references in CSS: url(), @import and image-set(), by the tokens of CSS Syntax Level 3. */
#pragma once

#include "scan/reference.h"

extern const EscapeSyntax css_escape_syntax;

/* Scans a style sheet or the content of a style element. */
void css_scan(Span css, const Sink *sink);

/* Scans the decoded @value of an attribute. */
void css_scan_attribute(Unescaped *value, Quoting quoting, const Sink *sink);

/*
 * Scans @css for a caller that must miss no URL, whatever a sender tries. A function that could
 * make a URL of a string, as var() does in image-set(), is reported by its name with ROLE_COMPUTED.
 * A URL in a rule such as @namespace is passed over only at the start of a sheet. Lines must end in
 * LF.
 */
void css_scan_strictly(Span css, bool is_sheet, const Sink *sink);
