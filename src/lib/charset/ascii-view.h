/*
 * Text in any charset, presented so that a byte below 0x80 is always the ASCII character that it
 * seems to be. The scanners read this view, and edits of it are carried back to the source.
 */
#pragma once

#include "bytes/edits.h"
#include "charset/multibyte.h"

typedef struct {
    const Charset *charset;
    Span source;
    Span text;      /* what to scan */
    bool converted; /* the text is UTF-8; otherwise its bytes are where the source has them */
    MultibyteFindings findings;
    Buffer storage;
} AsciiView;

/* A view whose edits can be carried back. */
void ascii_view_init(AsciiView *view, Span source, const Charset *charset, Memory *memory);

/* A view whose text is valid UTF-8 without a byte order mark. It is only for reading. */
void ascii_view_init_utf8(AsciiView *view, Span source, const Charset *charset, Memory *memory);

static inline void ascii_view_clear(AsciiView *view)
{
    buffer_clear(&view->storage);
}

/* A view of a header. It needs no clearing. */
static inline AsciiView ascii_view_of_utf8(Span text)
{
    return (AsciiView){.charset = charset_utf8(), .source = text, .text = text};
}

/* Whether @part of the text is ASCII, in the source as well as in the view. */
bool ascii_view_is_plain(const AsciiView *view, Span part);

/* Appends what @part of the text really says, as valid UTF-8. */
void ascii_view_append_utf8(const AsciiView *view, Span part, Buffer *out);

/* Turns @edits of the text, which insert only ASCII, into edits of the source. */
void ascii_view_translate_edits(const AsciiView *view, Edits *edits);
