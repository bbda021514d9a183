/*
 * Finding the tags that may matter, without reading the others.
 *
 * Most tags hold no URL. So the text is searched for candidates: the names of the attributes that
 * do, and all that changes how the bytes after it are read, such as a comment or a script. From a
 * candidate, a step back finds a place that is surely between tags. The reader starts there and
 * decides everything, so a false candidate costs only time.
 */
#pragma once

#include "bytes/block.h"
#include "bytes/wide.h"
#include "scan/html/names.h"

/* A search ends once it has this many. Its last stride and the end of the text add some more. */
#define CANDIDATE_BATCH 24
#define MOST_CANDIDATES (CANDIDATE_BATCH + STRIDE)

typedef struct {
    const char *start; /* unless the reader is past it, this is between tags */
    const char *at;    /* every token that starts before this must be read */
} TagCandidate;

/* The next few candidates. Finding many at once lets the processor work on several together. */
typedef struct {
    const char *searched;   /* how far */
    const char *plain_from; /* from here to there, no apostrophe can open a value */
    size_t next;
    size_t count;
    TagCandidate items[MOST_CANDIDATES];
} TagCandidates;

/* The search looks back by up to a stride, so the first stride is one candidate as a whole. */
static inline void candidates_init(TagCandidates *candidates, Span document)
{
    candidates->searched = span_skip(document, STRIDE).data;
    candidates->plain_from = candidates->searched;
    candidates->next = 0;
    candidates->count = 1;
    candidates->items[0] = (TagCandidate){document.data, candidates->searched};
}

/*
 * Replaces the @candidates with the next ones for @words, which may be none. @at is between tags
 * and past the old ones, and @end is that of the document, whose last few bytes are a candidate.
 * With @skips_absolute, an attribute that holds one absolute URL is none.
 */
DECLARE_WIDE(void, candidates_search, TagCandidates *candidates, const char *at, const char *end,
             const Words *words, bool skips_absolute);
#define candidates_search WIDE(candidates_search)
