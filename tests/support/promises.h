/*
 * The promises that hold for any input. A broken one aborts, which fuzzers and cmocka both see.
 *
 * A library that refused every input, or changed none, would keep most promises. So a refusal must
 * have a cause in the input, and a link is planted beside the input that must come out resolved.
 */
#pragma once

#include "bytes/span.h"

#include <basemail.h>

/* Rewrites @text, without a callback and with one, and checks each result against @text. */
void promises_check(const BasemailOptions *options, Span text);

/* The same for a message, and again with that message as the sibling of a planted link. */
void promises_check_message(const BasemailOptions *options, Span text);

/*
 * The same for a bare part of @content_type, under bases that are awkward to write there.
 * @planted is a link to "planted" in that type's language, to put before @text, or NULL.
 */
void promises_check_part(const char *content_type, const char *planted, Span text);
