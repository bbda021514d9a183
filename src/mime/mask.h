/*
 * Hiding the bytes of multibyte characters that look like ASCII. The text keeps its length, so
 * edits need no conversion and every escape sequence stays as the sender wrote it. A round trip
 * through iconv would keep neither those nor the vendor characters that real mail is full of.
 */
#pragma once

#include "mime/charset.h"

typedef struct {
    bool damaged;      /* it is unclear which bytes are ASCII */
    bool unsafe_tilde; /* an inserted 0x7E might not read as "~" */
} MaskFindings;

/* Sets the top bit of each byte of @text that is not an ASCII character. */
MaskFindings mask_apply(CharsetFamily family, char *text, size_t length);
