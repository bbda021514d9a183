/* The bases in force in one entity: those that it declares, or else those that it inherits. */
#pragma once

#include "base/base.h"
#include "mime/entity.h"

/* Read the bases only through the functions below, since they are worked out on first use. */
typedef struct {
    const Base *base;
    const Base *location_base;
    Base *declared; /* these two are owned */
    Base *located;
    bool is_feed_item;
    bool has_markdown; /* in its plain text, whichever base is in force */

    const Entity *unread; /* what the bases are still to be read from, or NULL */
    const Base *outer_base;
    Call *call;
} Scope;

void scope_init(Scope *scope, Call *call, const Entity *entity, const Scope *outer);
void scope_clear(Scope *scope);

void scope_read(Scope *scope);

/* The base of the entity's headers and content, and of its children; or NULL. */
static inline const Base *scope_base(const Scope *scope)
{
    if (UNLIKELY(scope->unread != NULL))
        scope_read((Scope *)scope);
    return scope->base;
}

/* The base of its Content-Location, which is not relative to itself; or NULL. */
static inline const Base *scope_location_base(const Scope *scope)
{
    scope_base(scope);
    return scope->location_base;
}

static inline bool scope_has_own_base(const Scope *scope)
{
    return scope_base(scope) != scope->outer_base;
}

/* False if scope_base() is sure to be NULL. This reads nothing. */
static inline bool scope_may_have_base(const Scope *scope)
{
    return scope->unread != NULL || scope->base != NULL;
}

/* Whether @field is the base, or would be if it were absolute. A second run would obey an edit. */
bool scope_would_obey(const Scope *scope, const BasemailOptions *options, Span field);

/* The name of a field of @entity that might serve as its base if the user said so; or NULL. */
const char *scope_suggest_header(const Entity *entity);
