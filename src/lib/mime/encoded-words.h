/* RFC 2047 encoded-words. */
#pragma once

#include "bytes/buffer.h"
#include "charset/charset.h"

/* The first encoded-word in @text; an empty span at its end if there is none. */
Span words_find(Span text);

/* Whether @text, taken as a URL, has an encoded-word at its start or after whitespace. */
bool words_are_in_url(Span text);

/* Appends the URL @text in UTF-8, without the whitespace around its words. False if damaged. */
bool words_decode(Span text, Buffer *out);

/* Appends @text, such as a subject, unfolded and in valid UTF-8. */
void words_decode_text(Span text, Buffer *out);

/* Whether @text has raw bytes that are neither ASCII nor UTF-8. */
bool words_need_charset(Span text);

/* Like words_decode_text(), but such bytes are in @charset, unless that is NULL. */
void words_decode_text_in(Span text, const Charset *charset, Buffer *out);

/* Appends UTF-8 @text: as it is if a header can carry it so, otherwise as folded words. */
void words_encode(Span text, Span line_end, Buffer *out);
