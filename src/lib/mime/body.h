/* A body with its transfer encoding undone, and the way to put edits back under it. */
#pragma once

#include "mime/base64.h"
#include "mime/entity.h"

typedef struct {
    const Entity *entity;
    Span content;
    bool doubtful; /* some of it may be lost or garbled, so it must not be encoded again */
    Buffer storage;
    Buffer trail; /* of quoted-printable */
    Base64Layout base64;
} Body;

void body_decode(Body *body, const Entity *entity, Memory *memory);
void body_clear(Body *body);

/* The text that follows the data of a base64 body, such as a list's footer. It may be empty. */
Span body_find_footer(const Entity *entity, Memory *memory);

/*
 * Moves @edits of the content to @out, as edits of the entity, and keeps the headers that
 * describe the body right. False if the encoding cannot take them. The content is used up.
 */
bool body_apply_edits(Body *body, Edits *edits, Edits *out);
