/* Finding the links of one part, judging them, and handing them to a consumer. */
#pragma once

#include "walk/consumer.h"

typedef struct {
    Call *call;
    Consumer *consumer;
    LinkReader reader;
} LinkFinder;

/* Whether the consumer could want any link of a text that @has_base, or has none. */
static inline bool links_are_wanted(const LinkFinder *finder, bool has_base)
{
    return finder->consumer->link != NULL && (has_base || finder->consumer->wants_baseless ||
                                              finder->call->options->default_scheme != NULL);
}

void links_find_in_header(LinkFinder *finder, const Part *part);
void links_find_in_document(LinkFinder *finder, Document *document);
