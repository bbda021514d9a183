/*
 * Parts that hold other parts in a form that is not MIME. Each is unpacked into an ordinary MIME
 * entity, so that it can be walked as an attached message is. Nothing is ever packed again.
 */
#pragma once

#include "bytes/buffer.h"
#include "formats/outcome.h"
#include "mime/entity.h"

typedef enum {
    CONTAINER_NONE,
    CONTAINER_TNEF,        /* Outlook's winmail.dat */
    CONTAINER_SIGNED_DATA, /* S/MIME with the content inside the signature, which is not checked */
    CONTAINER_MESSAGE,     /* an .eml file that is not typed as a message */
    CONTAINER_UUENCODED,   /* plain text with uuencoded files in it */
} ContainerKind;

/* What the leaf @entity may be. This decodes nothing, so container_unpack() has the last word. */
ContainerKind container_guess(const Entity *entity, Memory *memory);

/*
 * Appends the entity that @content, the decoded body of @entity, holds. If it is damaged, that is
 * as much as could be read, and may be nothing. Text around uuencoded files is in it only if
 * @with_text says so.
 */
FormatOutcome container_unpack(ContainerKind kind, const Entity *entity, Span content,
                               bool with_text, Buffer *out);
