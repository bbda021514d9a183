/* A body with its transfer encoding undone, and the way to put edits back under it. */
#pragma once

#include "mime/base64.h"
#include "mime/entity.h"

typedef struct {
    const Entity *entity;
    Span content;
    bool doubtful; /* it can be read, but not encoded again without loss */
    Buffer storage;
    Base64Layout base64;
} Body;

void body_decode(Body *body, const Entity *entity, Memory *memory);
void body_clear(Body *body);

/*
 * Moves @edits of the content to @out, as edits of the entity, and keeps the headers that
 * describe the body right. False if the encoding cannot take them. The content is used up.
 */
bool body_apply_edits(Body *body, Edits *edits, Edits *out);
