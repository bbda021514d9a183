/* What a charset label means for code that looks for ASCII syntax in the text. */
#pragma once

#include "bytes/buffer.h"

typedef enum {
    CHARSET_PLAIN, /* every byte below 0x80 is ASCII */
    CHARSET_SHIFT_JIS,
    CHARSET_DOUBLE_BYTE,
    CHARSET_ISO_2022,
    CHARSET_HZ,
    CHARSET_UTF_7,
    CHARSET_UTF_16,
    CHARSET_UTF_32,
} CharsetFamily;

typedef struct {
    Span name; /* for iconv */
    CharsetFamily family;
} Charset;

#define CHARSET_UTF_8 ((Charset){SPAN_INIT("UTF-8"), CHARSET_PLAIN})

/* The charset of @text, which has @label. As in a browser, a byte order mark overrides it. */
Charset charset_of(Span label, Span text);

/* The iconv name for @label, or NULL if iconv does not know it. */
char *charset_known_name(Span label);

/* Whether @text would read differently after charset_append_utf8(). */
bool charset_differs_from_utf8(Charset charset, Span text);

/* Appends @text as UTF-8. What cannot be converted becomes U+FFFD. */
void charset_append_utf8(Buffer *out, Charset charset, Span text);
