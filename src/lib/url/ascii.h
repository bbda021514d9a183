/* A URL in the bytes that are safe in every charset and can end no quoted or bracketed value. */
#pragma once

#include "bytes/buffer.h"

/*
 * Appends @url with a non-ASCII host as punycode, and with non-ASCII bytes, controls, spaces,
 * double quotes, angle brackets, backticks and backslashes percent-encoded.
 */
void url_append_ascii(Buffer *out, Span url);

/* Whether that would leave @url as it is. */
bool url_is_ascii(Span url);
