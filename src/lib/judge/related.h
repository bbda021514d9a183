/*
 * The parts of a multipart/related, by the names under which references find them.
 *
 * Some clients match a reference to a Content-Location after resolving both, and some compare
 * the strings. So two strings that are equal must stay equal. Either they become the same
 * absolute URL, or the string is pinned and every use of it stays. One pass over the references
 * finds the pins before another makes the edits.
 */
#pragma once

#include "base/base.h"
#include "bytes/string-table.h"
#include "mime/entity.h"

typedef struct {
    Call *call;
    StringTable names;     /* Content-IDs, and relative locations with what they resolve to */
    StringTable locations; /* every absolute or resolved location, by its ASCII form */
    bool has_movable;      /* some location is relative and could be made absolute */
    Buffer resolved;
    Buffer ascii;
} Related;

Related related_new(Call *call);
void related_clear(Related *related);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Related, related_clear)

void related_add_content_id(Related *related, const Entity *entity);

/* Adds the Content-Location of @entity, which is relative to @base. It may be @protected. */
void related_add_locations(Related *related, const Entity *entity, const Base *base,
                           bool protected);

/* Ends the adding. */
void related_seal(Related *related);

/* The part that a reference names, and what that means for it. */
typedef struct {
    const Entity *target; /* or NULL */
    BasemailReason keep;  /* NONE if the group has no objection to resolving it */
} Tie;

/*
 * Looks up a relative reference in content, by its @spellings in UTF-8 and in its own charset.
 * @base is NULL if it means no URL. If it @stays, so must the location that it equals.
 */
Tie related_tie_reference(Related *related, const Span spellings[2], const Base *base, bool stays);

/* Why the relative Content-Location @location must stay, or NONE. */
BasemailReason related_check_location(const Related *related, Span location);

/* The part that the absolute @url names by its location or as a cid: URL, or NULL. */
const Entity *related_find(Related *related, Span url);
