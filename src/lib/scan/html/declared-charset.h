/* The charset that a document names for itself. Each function returns NULL if it names none. */
#pragma once

#include "charset/charset.h"
#include "scan/html/html.h"

/* From a meta element or an XML declaration. */
const Charset *markup_declared_charset(Markup markup);

/* From a charset rule. */
const Charset *css_declared_charset(Span css);
