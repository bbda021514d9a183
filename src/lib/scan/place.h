/* Where in a text a URL stands, and how to write one there so that it stays a URL. */
#pragma once

#include "bytes/buffer.h"
#include "bytes/search.h"

/* The bytes of a URL that some place other than Markdown escapes wherever they stand. */
#define PLACE_ESCAPED "&'()"

/* How many srcdoc attributes may lie within one another. */
#define MOST_FRAMES 3

typedef enum {
    LANGUAGE_HEADER,
    LANGUAGE_TEXT,
    LANGUAGE_URI_LIST,
    LANGUAGE_HTML,
    LANGUAGE_CSS,
    LANGUAGE_MARKDOWN,
} Language;

typedef enum {
    QUOTING_NONE, /* not in an attribute */
    QUOTING_DOUBLE,
    QUOTING_SINGLE,
    QUOTING_BARE,
    QUOTING_NO_VALUE, /* <a href> */
} Quoting;

typedef struct {
    Language language;
    Quoting attribute;
    char inner_quote; /* of a CSS string or a refresh URL, or the '<' of <URL:...> or in Markdown */
    guint8 frames;    /* how many srcdoc attributes are around it */
    bool in_srcset;
    bool keeps_spaces; /* in a header: only folds are dropped */
} Place;

/*
 * Appends @url, which has been through url_append_ascii(), so that it stays text at @place.
 * @whole says that no more of the URL follows.
 */
void place_append(Buffer *out, Place place, Span url, bool whole);

/* Whether the start of a URL that has nothing of PLACE_ESCAPED is written at @place as it is. */
static inline bool place_takes_plain_start(Place place)
{
    return place.frames == 0 && place.language != LANGUAGE_MARKDOWN &&
           place.attribute != QUOTING_NO_VALUE;
}
