/* One header field or one body being scanned: all that decides the fate of its references. */
#pragma once

#include "rewrite/anchors.h"
#include "rewrite/armour.h"
#include "rewrite/related.h"

typedef struct {
    Job *job;
    const AsciiView *view;
    const Base *base;
    const Base *outer_base; /* for the base element itself */
    BasemailReason keep;    /* why nothing here may change */
    Related *related;       /* or NULL */
    Edits *edits;           /* of the view's text; NULL in a survey, which only gathers facts */

    /* Only for bodies: */
    Armour armour;
    Anchors *anchors;      /* or NULL */
    const char *base_href; /* the raw value of the base element that counts */
    bool strip_base;
    bool base_needed; /* a reference that stays still depends on the base element */
} Site;

/* A reference and its fate. */
typedef struct {
    const Reference *reference;
    const Base *base;
    const Reading *meaning; /* in UTF-8 */
    BasemailAction action;
    BasemailReason reason;
    bool resolvable; /* it means a URL under the base, even if it stays */
    bool fixed;      /* no callback may change it */
} Finding;

/* The sink that judges, reports and edits each reference. */
Sink site_sink(Site *site);
