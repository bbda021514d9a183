/* Finding the links of one part, judging them, and handing them to a consumer. */
#pragma once

#include "walk/consumer.h"

typedef struct {
    Call *call;
    Consumer *consumer;
    LinkReader reader;
} LinkFinder;

/* Whether the consumer could want any link that stands under @base, which may be NULL. */
static inline bool links_are_wanted(const LinkFinder *finder, const Base *base)
{
    return finder->consumer->link != NULL && (base != NULL || finder->consumer->wants_baseless ||
                                              finder->call->options->default_scheme != NULL);
}

void links_find_in_header(LinkFinder *finder, const Part *part);
void links_find_in_document(LinkFinder *finder, Document *document);
