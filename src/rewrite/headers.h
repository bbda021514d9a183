/* The references in one entity's header. */
#pragma once

#include "bytes/edits.h"
#include "rewrite/related.h"

void headers_rewrite(Job *job, const Entity *entity, const Scope *scope, Related *related,
                     Edits *out);
