/* A reference read in UTF-8, for comparing and reporting. Edits never go through it. */
#pragma once

#include "charset/ascii-view.h"
#include "scan/reference.h"

typedef struct {
    Buffer raw;
    Reading reading;
} Meaning;

static inline void meaning_init(Meaning *meaning, Memory *memory)
{
    meaning->raw = buffer_new(memory);
    reading_init(&meaning->reading, memory);
}

static inline void meaning_clear(Meaning *meaning)
{
    buffer_clear(&meaning->raw);
    reading_clear(&meaning->reading);
}

/* Returns the URL, which lasts until the next call. */
static inline Span meaning_read(Meaning *meaning, const AsciiView *view, const Reference *reference)
{
    meaning->raw.length = 0;
    ascii_view_append_utf8(view, reference->raw, &meaning->raw);
    reading_decode(&meaning->reading, buffer_span(&meaning->raw), reference->place);
    return meaning->reading.url;
}
