/* Whether a reference is absolute, is resolved, or stays as written and why. */
#pragma once

#include "judge/anchors.h"
#include "judge/armour.h"
#include "judge/related.h"
#include "judge/utf8-reading.h"

/* One header field or one body: all that decides what becomes of the references in it. */
typedef struct {
    const BasemailOptions *options;
    const AsciiView *view;
    const Base *base;       /* or NULL */
    const Base *outer_base; /* for the base element itself */
    BasemailReason keep;    /* why nothing here may change, or NONE */
    Related *related;       /* or NULL */
    Armour armour;          /* without text in a header */
    Anchors *anchors;       /* NULL outside HTML */
} Passage;

/* Where a reference is unescaped. It serves one reference after another. */
typedef struct {
    Reading own; /* in the bytes of the passage, which edits must use */
    Utf8Reading utf8;
} LinkReader;

void link_reader_init(LinkReader *reader, Memory *memory);
void link_reader_clear(LinkReader *reader);

/* A reference that has been read and judged. It lasts until its reader reads the next one. */
typedef struct {
    const Reference *reference;
    Passage *passage;
    const Base *base; /* or NULL */
    Reading *own;
    Span url; /* unescaped and in UTF-8, but not resolved */
    BasemailAction action;
    BasemailReason reason;
    bool resolves; /* it means a URL under the base, even if it stays */
    Span lacks;    /* ":" or "://" if it means a URL once a scheme and this are put before it */
    const Entity *target; /* the related part that it names; not looked up if it is absolute */
} Link;

/* The references of a passage must be judged in their order. */
void link_judge(Link *link, const Reference *reference, Passage *passage, LinkReader *reader);

/* Why no byte of @link may change, whatever its form; or NONE. */
BasemailReason link_protection(const Link *link);

/* Whether @link would lead elsewhere if it stayed as it is and the base element went. */
bool link_leans_on_base(const Link *link);

/* Appends the absolute URL that @link means. False if it means none. */
bool link_append_url(const Link *link, Buffer *out);
