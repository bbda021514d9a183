/* A reference read as the URL that it means, and the way back from that URL to its raw bytes. */
#pragma once

#include "bytes/escapes.h"
#include "scan/place.h"

/* The kinds of escape that may lie over a URL, from the outermost in. Frames come before them. */
typedef enum {
    LAYER_ENTITIES = MOST_FRAMES,
    LAYER_BACKSLASHES,
    LAYER_WHITESPACE,
    LAYER_COUNT,
} Layer;

/* One Reading serves many references in turn. */
typedef struct {
    Span url;
    Span written; /* the same, before backslashes were read as slashes */
    Layer first;  /* the outermost layer that is in use; LAYER_COUNT if there was no escape */
    Place place;
    Unescaped layers[LAYER_COUNT];

    /* Few references have escapes, so the buffers are set up when the first one comes. */
    Memory *memory;
    bool has_buffers;
    Buffer storage[LAYER_COUNT];
    Buffer slashed;
} Reading;

static inline void reading_init(Reading *reading, Memory *memory)
{
    reading->memory = memory;
    reading->has_buffers = false;
}

void reading_clear(Reading *reading);

/* Undoes every layer of escapes in @text, for reading_decode(). */
Span reading_unescape(Reading *reading, Span text);

static inline void reading_decode(Reading *reading, Span raw, Place place)
{
    /* These are the bytes with which an escape of any layer starts, and those of tags. */
    bool has_escape = search_unprintable_or(raw.data, span_end(raw), " &\\<>") < span_end(raw);

    reading->place = place;
    reading->first = LAYER_COUNT;
    if (has_escape)
        raw = reading_unescape(reading, raw);
    reading->url = raw;
    reading->written = raw;
}

/* If this is false, the raw bytes are printable ASCII without "<" or ">", and are the URL. */
static inline bool reading_has_escapes(const Reading *reading)
{
    return reading->first < LAYER_COUNT;
}

/* Does as a browser does under an http base: a backslash before the query is a slash. */
void reading_straighten_slashes(Reading *reading);

/* The raw position behind @position, which is in the URL. Calls must not go backwards. */
static inline const char *reading_locate(Reading *reading, const char *position)
{
    position = reading->written.data + (position - reading->url.data);
    for (Layer layer = LAYER_COUNT; layer > reading->first; layer--)
        position = unescaped_locate(&reading->layers[layer - 1], position);
    return position;
}

/*
 * An escape may end with no terminator, as "&#x2f" and "\2f" do. If one ends at @at, the raw
 * position last located, appends what keeps the text that is put there out of it.
 */
void reading_close_escapes(const Reading *reading, const char *at, Buffer *out);
