/*
 * Headers that measure the body. One that was right before an edit is made right after it. One
 * that was wrong stays, since a new value would vouch for a body that may be damaged.
 */
#pragma once

#include "bytes/edits.h"
#include "mime/walker.h"

/* Content-MD5, from the decoded @content. */
void measures_update_digest(const Entity *entity, const Splice *content, Edits *out);

/* Content-Length and Lines. The edits from @first on are those of the body. */
void measures_update_size(const Entity *entity, Edits *edits, size_t first);

/* All of them, for an entity whose body is other entities. */
void measures_update_container(const Entity *entity, Edits *edits, size_t first);
