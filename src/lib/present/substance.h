/* Whether a body would show a reader anything. */
#pragma once

#include "present/ledger.h"
#include "scan/html/html.h"

/* Both take UTF-8, and stop at the first thing that is sure to be seen. */
Substance substance_of_text(Span text);

/* Style sheets can make real substance faint, but never none. Reading them takes time. */
Substance substance_of_html(Markup html, bool obeys_sheets, Memory *memory);
