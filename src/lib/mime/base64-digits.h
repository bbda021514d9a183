/* Base64 digits, many at a time. GLib's codec takes one at a time, and is ten times as slow. */
#pragma once

#include "bytes/span.h"
#include "bytes/wide.h"

/* How many bytes past the end of their input and their output these functions may touch. */
#define BASE64_SLACK 64

/* Decodes @digits, which are nothing but digits, into @out. Returns how many bytes they make. */
DECLARE_WIDE(size_t, base64_decode_digits, Span digits, char *out);
#define base64_decode_digits WIDE(base64_decode_digits)

/* Encodes @bytes, after which there are two NUL bytes, into @out. Returns the padded length. */
DECLARE_WIDE(size_t, base64_encode_digits, Span bytes, char *out);
#define base64_encode_digits WIDE(base64_encode_digits)

/* The first byte that is not a digit, or @end. */
DECLARE_WIDE(const char *, base64_skip_digits, const char *at, const char *end);
#define base64_skip_digits WIDE(base64_skip_digits)
