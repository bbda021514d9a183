/* Deciding how each part is shown, and which of several is. */
#pragma once

#include "present/presentation.h"

/* From DISPLAY_AS_TEXT on, these are forms of a text, and the later of two is the richer. */
typedef enum {
    DISPLAY_AS_FILE,
    DISPLAY_AS_IMAGE,
    DISPLAY_AS_INVITATION,
    DISPLAY_AS_HEADERS, /* those of a message that came back */
    DISPLAY_AS_SOURCE,  /* text of a kind that is not made to be read as it is */
    DISPLAY_AS_TEXT,
    DISPLAY_AS_ENRICHED,
    DISPLAY_AS_HTML,
} Display;

Display choice_display(const Part *leaf, Memory *memory);

/* If the media type of @entity says nothing, the one that its file name suggests; else empty. */
Span choice_type_by_name(const Entity *entity, Memory *memory);

/* Passes over each alternative that is blank, or worse than the best that shows something. */
void choice_among_alternatives(Presentation *presentation, const Part *multipart);

/* The part that a multipart/related names as its start, or else its first that is no image. */
const Part *choice_start(const Part *multipart);

/* If the outermost part @root is a page that a browser or an editor saved, its HTML; else NULL. */
const Part *choice_saved_page(const Part *root);
