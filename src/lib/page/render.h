/* The page of a message, as a consumer of the walk. */
#pragma once

#include "page/page.h"

/* Writes the whole page for @input to page->out, unless the page's call then has failed. */
void render_page(Page *page, Span input);
