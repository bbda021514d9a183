/* A workbook that Excel saved as a page. Its first part only lists the sheets, in a comment. */
#pragma once

#include "present/source.h"

typedef struct {
    const Part *part;
    Span name; /* as HTML text */
} Sheet;

/* Appends a Sheet for each that @source lists and that is an HTML part of the same file. */
void workbook_find_sheets(Source *source, Buffer *sheets);
