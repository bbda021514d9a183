/* Carrying edits of UTF-8 text back to the UTF-16, UTF-32 or UTF-7 it was converted from. */
#pragma once

#include "bytes/edits.h"
#include "charset/charset.h"

/* @edits apply to @utf8 and insert only ASCII. Adds the same edits of @source to @out. */
void unicode_translate_edits(const Charset *charset, Span source, Span utf8, const Edits *edits,
                             Edits *out);
