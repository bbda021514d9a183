/* Text in any charset, seen so that a byte below 0x80 is always the ASCII character it seems. */
#pragma once

#include "bytes/edits.h"
#include "mime/charset.h"
#include "mime/mask.h"

typedef struct {
    Charset charset;
    Span source;
    Span text; /* what to scan */
    MaskFindings findings;
    Buffer masked;
    char *converted;
} View;

/* @label is the charset parameter, which may be empty. */
void view_init(View *view, Span source, Span label, Memory *memory);
void view_clear(View *view);

/* A view that needs no clearing. */
static inline View view_of_utf8(Span text)
{
    return (View){.charset = CHARSET_UTF_8, .source = text, .text = text};
}

/* Whether @part of the text is valid UTF-8 that says what it seems to. */
bool view_is_plain(const View *view, Span part);

/* Appends what @part of the text really says, as valid UTF-8. */
void view_append_utf8(const View *view, Span part, Buffer *out);

/* Turns @edits of the text, which insert only ASCII, into edits of the source. */
void view_translate_edits(const View *view, Edits *edits);
