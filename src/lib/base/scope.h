/* The bases in force in one entity: those that it declares, or else those that it inherits. */
#pragma once

#include "base/base.h"
#include "mime/entity.h"

typedef struct {
    const Base *base;          /* for the entity's headers and content, and for its children */
    const Base *location_base; /* for its Content-Location, which is not relative to itself */
    Base *declared;            /* these two are owned */
    Base *located;
    bool is_feed_item;
    bool has_markdown; /* in its plain text, whichever base is in force */
} Scope;

void scope_init(Scope *scope, Call *call, const Entity *entity, const Scope *outer);
void scope_clear(Scope *scope);

/* Whether @field is the base, or would be if it were absolute. A second run would obey an edit. */
bool scope_would_obey(const Scope *scope, const BasemailOptions *options, Span field);

/* The name of a field of @entity that might serve as its base if the user said so; or NULL. */
const char *scope_suggest_header(const Entity *entity);
