/*
 * Hiding the bytes of multibyte characters that look like ASCII. The text keeps its length, so
 * edits need no conversion and every escape sequence stays as the sender wrote it. A round trip
 * through iconv would keep neither those nor the vendor characters that real mail is full of.
 */
#pragma once

#include "charset/charset.h"

typedef struct {
    bool damaged;      /* it is unclear which bytes are ASCII */
    bool unsafe_tilde; /* an inserted 0x7E might not read as "~" */
} MultibyteFindings;

/* Sets the top bit of each byte of @text that is not an ASCII character. */
MultibyteFindings multibyte_hide(CharsetFamily family, char *text, size_t length);
