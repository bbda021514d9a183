/* The references in CSS: url(), @import and image-set(), by the tokens of CSS Syntax Level 3. */
#pragma once

#include "scan/css/token.h"
#include "scan/reference.h"

/* Scans a style sheet or the content of a style element. */
void css_scan(Span css, const Sink *sink);

/* Scans the decoded @value of an attribute. */
void css_scan_attribute(Unescaped *value, Quoting quoting, const Sink *sink);
