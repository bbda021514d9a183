/*
 * Keeping the parts of a multipart/related attached to the references that name them.
 *
 * Some clients match a reference to a Content-Location after resolving both, and some compare
 * the strings. So two strings that are equal must stay equal: they become the same absolute URL,
 * or the string is pinned and every use of it stays. One pass over the references finds the pins
 * before another makes the edits.
 */
#pragma once

#include "rewrite/scope.h"
#include "rewrite/table.h"

typedef struct {
    Table names;     /* relative locations with what they resolve to, and Content-IDs */
    Table locations; /* every absolute or resolved location, by its ASCII form */
    bool has_movable;
} Related;

/* @scopes holds the scope of @root and then those of its descendants. */
void related_init(Related *related, Job *job, const Entity *root, const Scope *scopes);
void related_clear(Related *related);

typedef struct {
    BasemailReason keep; /* NONE if the group has no objection to resolving it */
    bool tied;           /* it names a part, so it cannot be replaced at will */
} Tie;

/*
 * Looks up a relative reference in content, by its @spellings in UTF-8 and in its own charset.
 * @base is NULL if the reference stays anyway.
 */
Tie related_check_reference(Related *related, Job *job, const Span spellings[2], const Base *base);

BasemailReason related_check_location(const Related *related, Span location);

/* Whether the absolute @url is the location of a part. */
bool related_has_location(const Related *related, Job *job, Span url);
