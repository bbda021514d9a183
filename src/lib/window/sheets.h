/* Finding the style sheets of a document, and the rules in them that a wide window obeys. */
#pragma once

#include "window/selectors.h"

/* Finds the sheet at @href, as it is written, and hands it to sheets_read_one(). */
typedef void (*LinkedSheetFunction)(Span href, Rules *rules, void *data);

/* Reads them all, since a sheet also applies to what comes before it. @read_linked may be NULL. */
void sheets_read(Markup markup, Rules *rules, LinkedSheetFunction read_linked, void *data);

void sheets_read_one(Span css, Rules *rules);
