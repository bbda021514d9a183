/* Finding the style sheets of a document, and the rules in them that a wide window obeys. */
#pragma once

#include "present/source.h"
#include "text/html/selectors.h"

/* Reads them all, since a sheet also applies to what comes before it. */
void sheets_read(Source *source, Rules *rules);
