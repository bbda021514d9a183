/*
 * Headers that measure the body. One that was right before an edit is made right after it. One
 * that was wrong stays, since a new value would vouch for a body that may be damaged.
 */
#pragma once

#include "bytes/edits.h"
#include "mime/entity.h"

/* Whether updating the fields of @entity takes reading all of its body. */
bool size_fields_read_body(const Entity *entity);

/* Content-MD5, from the decoded @content. */
void size_fields_update_digest(const Entity *entity, const Splice *content, Edits *out);

/* Content-Length and Lines. The last of the @edits are those of the body. */
void size_fields_update_length(const Entity *entity, Edits *edits);

/* All of them, for an entity whose body is other entities. */
void size_fields_update_container(const Entity *entity, Edits *edits);
