/* Deciding how each part is shown, and which of several is. */
#pragma once

#include "walk/part.h"

/* The later of two is the better alternative. */
typedef enum {
    DISPLAY_AS_FILE,
    DISPLAY_AS_IMAGE,
    DISPLAY_AS_SOURCE, /* text of a kind that is not made to be read as it is */
    DISPLAY_AS_TEXT,
    DISPLAY_AS_ENRICHED,
    DISPLAY_AS_HTML,
} Display;

Display choice_display(const Part *leaf);

/* The best alternative of those that have a Display below @worse_than; NULL if there is none. */
const Part *choice_alternative(const Part *multipart, unsigned worse_than);

/* The part that a multipart/related names as its start, or else its first that is no image. */
const Part *choice_start(const Part *multipart);

/* If the outermost part @root is a page that a browser or an editor saved, its HTML; else NULL. */
const Part *choice_saved_page(const Part *root);
