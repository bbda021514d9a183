/* The consumer that makes a list of edits of the input. */
#pragma once

#include "bytes/edits.h"
#include "walk/consumer.h"

typedef struct {
    bool keeps;
    char *replacement; /* or NULL; the rewriter frees it */
} Review;

/* Someone who has the last word on each link, absolute ones included. */
typedef struct {
    void (*enter)(void *data, const Part *part);
    Review (*review)(void *data, const Part *part, const Link *link);
    void *data;
} Reviewer;

typedef struct {
    Edits edits;
    size_t counts[BASEMAIL_N_REASONS];  /* of the links kept for each reason; for NONE, resolved */
    size_t changes[BASEMAIL_N_CHANGES]; /* of the resolved ones, by the bit of each change */
} Rewritten;

/* Fills @out, which starts empty. @reviewer may be NULL. */
void rewrite_input(Span input, const Reviewer *reviewer, Call *call, Rewritten *out);
