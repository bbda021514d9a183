/* The base stack: what each entity declares for itself and what it inherits. */
#pragma once

#include "mime/tree.h"
#include "rewrite/base.h"

typedef struct {
    const Base *base;          /* for the entity's headers and content, and for its children */
    const Base *location_base; /* for its Content-Location, which is not relative to itself */
    BasemailReason keep;       /* why nothing in it may change */
    bool attached;             /* it is, or is part of, an attached file that stays as it is */
    Base *declared;            /* these two are owned */
    Base *located;
} Scope;

void scope_init(Scope *scope, Job *job, const Entity *entity, const Scope *outer);
void scope_clear(Scope *scope);
