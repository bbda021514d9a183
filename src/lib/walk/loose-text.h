/*
 * Text that a reader should get although it is the body of no part: lines in a header that are no
 * fields, what stands around the parts of a multipart, and a footer after base64.
 */
#pragma once

#include "walk/part.h"

typedef void (*LooseTextFunction)(const Part *part, Span text, void *data);

/* These report what comes before the content of @part, and what comes after. None is blank. */
void loose_text_find_before(const Part *part, LooseTextFunction found, void *data);
void loose_text_find_after(const Part *part, Memory *memory, LooseTextFunction found, void *data);

/* If no blank line comes before the body of @entity, takes its start out of the header. */
void loose_text_join_body(Entity *entity);

/* Text in the place of a part, so that it can be opened as a Document. It must not be moved. */
typedef struct {
    Entity entity;
    Part part;
} StandIn;

typedef enum {
    TEXT_AS_WRITTEN, /* in the charset of the part */
    TEXT_IN_UTF8,
} TextOrigin;

/* Returns the part of @stand_in, which has the number and the base of @part, and nothing to clear.
 */
const Part *stand_in_init(StandIn *stand_in, const Part *part, Span text, TextOrigin origin);
