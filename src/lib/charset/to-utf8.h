/* Converting text to UTF-8, in such a way that a bad byte spoils only one character. */
#pragma once

#include "bytes/buffer.h"
#include "charset/charset.h"

#define REPLACEMENT_CHARACTER SPAN("\xEF\xBF\xBD")

/* Whether @text would read differently after charset_append_utf8(). */
bool charset_differs_from_utf8(const Charset *charset, Span text);

/*
 * Appends @text as valid UTF-8. A NUL byte, and whatever is not valid in @charset, becomes
 * U+FFFD. Returns false if anything was not valid.
 */
bool charset_append_utf8(Buffer *out, const Charset *charset, Span text);

/* The character that @byte stands for in Windows-1252. */
gunichar charset_windows_1252(guchar byte);
