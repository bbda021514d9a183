/* Whether a body would show a reader anything. */
#pragma once

#include "present/ledger.h"
#include "scan/html/html.h"

/* Both take UTF-8, and stop at the first thing that is sure to be seen. */
Substance substance_of_text(Span text);
Substance substance_of_html(Markup html, Memory *memory);
