/*
 * Finding the tags that may matter, without reading the others.
 *
 * Most tags hold no URL. So the text is searched for candidates: the names of the attributes that
 * do, and all that changes how the bytes after it are read, such as a comment or a script. From a
 * candidate, a step back finds a place that is surely between tags. The reader starts there and
 * decides everything, so a false candidate costs only time.
 */
#pragma once

#include "bytes/wide.h"
#include "scan/html/names.h"

/* How many bytes before the start of a search must be readable. */
#define CANDIDATE_MARGIN 64

typedef struct {
    const char *start; /* in the text between tags */
    const char *at;    /* the reader must read every token that starts before this */
} Candidate;

/*
 * The first candidate for one of @words from @at, which is in the text between tags. With
 * @skips_absolute, an attribute that holds one absolute URL is none. The last few bytes before
 * @end always are one.
 */
DECLARE_WIDE(Candidate, html_find_candidate, const char *at, const char *end, const Words *words,
             bool skips_absolute);
#define html_find_candidate WIDE(html_find_candidate)
