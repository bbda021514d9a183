/* A reference read in UTF-8, for comparing and reporting. Edits never go through it. */
#pragma once

#include "charset/ascii-view.h"
#include "scan/reading.h"
#include "scan/reference.h"

typedef struct {
    Buffer raw;
    Reading reading;
} Utf8Reading;

static inline void utf8_reading_init(Utf8Reading *utf8, Memory *memory)
{
    utf8->raw = buffer_new(memory);
    reading_init(&utf8->reading, memory);
}

static inline void utf8_reading_clear(Utf8Reading *utf8)
{
    buffer_clear(&utf8->raw);
    reading_clear(&utf8->reading);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Utf8Reading, utf8_reading_clear)

/* Returns the URL of @reference, which is in @view. It lasts until the next call. */
static inline Span utf8_reading_decode(Utf8Reading *utf8, const AsciiView *view,
                                       const Reference *reference)
{
    utf8->raw.length = 0;
    ascii_view_append_utf8(view, reference->raw, &utf8->raw);
    reading_decode(&utf8->reading, buffer_span(&utf8->raw), reference->place);
    return utf8->reading.url;
}
