/* The file of each page of a list: HTML, or for the search its data. */
#pragma once

#include "site/lists.h"

void list_page_append(const ListPage *page, Buffer *out);
