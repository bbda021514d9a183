/* Why nothing in an entity may change: it is signed, or it is an attached file. */
#pragma once

#include "base/scope.h"
#include "mime/entity.h"

typedef struct {
    BasemailReason reason; /* for its header and its body; NONE if there is none */
    bool is_attached_file; /* then only its body stays as it is */
} Protection;

/* An attached file whose own header names a base is meant to be read with it. */
Protection protection_of(const Entity *entity, Protection outer, const Scope *scope,
                         const BasemailOptions *options);
