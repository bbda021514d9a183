/* The charsets that mail comes in, and the labels that name them. */
#pragma once

#include "bytes/span.h"

/* What a charset means for code that looks for ASCII syntax in the text. */
typedef enum {
    CHARSET_UTF_8,
    CHARSET_UNDECLARED, /* UTF-8 where it is valid as such, and otherwise Windows-1252 */
    CHARSET_SINGLE_BYTE,
    CHARSET_EUC, /* no byte of a multibyte character is below 0x80 */
    CHARSET_SHIFT_JIS,
    CHARSET_DOUBLE_BYTE,
    CHARSET_ISO_2022,
    CHARSET_HZ,
    CHARSET_UTF_7,
    CHARSET_UTF_16,
    CHARSET_UTF_32,
} CharsetFamily;

/* What cuts text into characters. See east-asian.h. */
typedef enum {
    DECODER_ICONV,
    DECODER_ISO_2022_JP,
    DECODER_EUC_JP,
    DECODER_GB18030,
    DECODER_BIG5,
    DECODER_HZ,
} Decoder;

typedef struct {
    char name[sizeof "ISO-2022-CN-EXT"]; /* as iconv knows it */
    CharsetFamily family;
    Decoder decoder;
    const char *labels;
} Charset;

/* No fewer than there are charsets. */
#define CHARSET_SLOTS 64

size_t charset_index(const Charset *charset);

const Charset *charset_utf8(void);
const Charset *charset_undeclared(void);
/* The one whose table has JIS X 0212 and no more. */
const Charset *charset_jis_supplement(void);

/* NULL for an empty or unknown @label, which a browser passes over for the next declaration. */
const Charset *charset_by_label(Span label);

/*
 * The charset of @text, which is said to be in @declared. A byte order mark overrides that.
 * NULL if there is no mark and @declared is NULL.
 */
const Charset *charset_of_text(Span text, const Charset *declared);

/* Whether @charset is "us-ascii" or no label at all, and so says nothing of 8-bit bytes in @text.
 */
static inline bool charset_is_silent_on(const Charset *charset, Span text)
{
    return charset->family == CHARSET_UNDECLARED && !span_is_ascii(text);
}

/* Whether even ASCII characters take other bytes than their own in @charset. */
static inline bool charset_is_wide(const Charset *charset)
{
    return charset->family == CHARSET_UTF_7 || charset->family == CHARSET_UTF_16 ||
           charset->family == CHARSET_UTF_32;
}
