/*
 * Japanese and Chinese charsets, decoded as the WHATWG Encoding Standard says. The C library lacks
 * characters that such mail is full of, and after one of them it takes the halves of the following
 * characters in the wrong pairs. So the text is cut into characters here, and iconv only looks up.
 */
#pragma once

#include "bytes/buffer.h"
#include "charset/charset.h"

/* Like charset_append_utf8(), for a charset whose decoder is not DECODER_ICONV. */
bool east_asian_append_utf8(Buffer *out, const Charset *charset, Span text);
