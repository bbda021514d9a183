/* The references in plain text and in text/uri-list. */
#pragma once

#include "scan/reference.h"

#define TEXT_WRAPPER_OPENING SPAN("<url:")

/* The first <URL:...> in @text (RFC 1738, appendix): its inside, or a span with no data. */
Span text_find_wrapper(Span text);

/* Reports each <URL:...>, and with @bare also the absolute URLs that stand without one. */
void text_scan(Span text, bool bare, const Sink *sink);

/* Reports each line that is not a comment (RFC 2483 section 5). */
void uri_list_scan(Span text, const Sink *sink);
