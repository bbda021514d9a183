/* Describing parts and links in the public structures, whose strings are all valid UTF-8. */
#pragma once

#include "target/destination.h"
#include "walk/document.h"

/* What the library hands out as a BasemailEntity. */
typedef struct {
    BasemailEntity public;
    GBytes *input; /* what holds the body; NULL if that is a decoded message, which does not last */
    Span body;
    Encoding encoding;
} DescribedEntity;

typedef struct {
    Call *call;
    GBytes *input;
    Buffer strings;
    Destination destination;

    /* These stay the same from one link to the next: */
    Buffer part_number;
    Buffer message_id;
    Span date_field;
    bool has_read_date; /* that is left until the first link */
    Buffer date;
} Describer;

Describer describer_new(Call *call, GBytes *input);
void describer_clear(Describer *describer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Describer, describer_clear)

/* Call this as the walk enters each part. */
void describer_enter(Describer *describer, const Part *part);

/* These fill @out with strings that last until the next call. False if the call has failed. */
bool describe_part(Describer *describer, const Part *part, const Document *document,
                   DescribedEntity *out);
bool describe_link(Describer *describer, const Part *part, const Link *link,
                   BasemailReference *out);
