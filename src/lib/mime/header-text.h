/*
 * The text of a header field for a reader. Bytes outside encoded-words should be ASCII or UTF-8,
 * but many programs write them in the charset of the body.
 */
#pragma once

#include "bytes/buffer.h"
#include "charset/charset.h"
#include "mime/entity.h"

/*
 * Appends @text, from the header of @entity, unfolded and in valid UTF-8. Bytes that are not UTF-8
 * are read in @override, or if that is NULL, in the first charset that the message declares.
 */
void header_text_append(const Entity *entity, Span text, const Charset *override, Buffer *out);

/* The same for @text from the header of @message, which is parsed only if that is needed. */
void header_text_append_from(Span message, Span text, const Charset *override, Buffer *out);
