/* A URL as a scanner finds it: where its bytes are, how to read them, how to write beside them. */
#pragma once

#include "bytes/escapes.h"

typedef enum {
    LANGUAGE_HEADER,
    LANGUAGE_TEXT,
    LANGUAGE_URI_LIST,
    LANGUAGE_HTML,
    LANGUAGE_CSS,
    LANGUAGE_MARKDOWN,
} Language;

typedef enum {
    QUOTING_NONE, /* not in an attribute */
    QUOTING_DOUBLE,
    QUOTING_SINGLE,
    QUOTING_BARE,
    QUOTING_NO_VALUE, /* <a href> */
} Quoting;

typedef struct {
    Language language;
    Quoting attribute;
    char inner_quote; /* of a CSS string or a refresh URL, or the '<' of a Markdown destination */
    bool in_srcset;
    bool keeps_spaces; /* in a header: only folds are dropped */
} Place;

typedef enum {
    ROLE_RESOURCE,  /* something the document loads */
    ROLE_HYPERLINK, /* a@href */
    ROLE_PROSE,     /* typed by a person, in text or a header */
    ROLE_LIST_ITEM, /* in a List-* header */
    ROLE_LOCATION,  /* Content-Location */
    ROLE_BASE,      /* base@href */
} Role;

typedef struct {
    Span raw;     /* as written, without surrounding whitespace */
    Span element; /* empty outside HTML attributes */
    Span name;    /* of the attribute or header, or "css", "markdown" or "text" */
    Span whole;   /* for ROLE_BASE, the attribute and the whitespace before it */
    Span text;    /* of a Markdown link, as written */
    Place place;
    Role role;
    bool local_fragments; /* "#x" names something in this document, whatever its base */
} Reference;

typedef struct {
    void (*found)(const Reference *reference, void *data);
    void *data;
    Memory *memory; /* for the scanner's buffers */
} Sink;

/* Reports references that differ only in their position. */
typedef struct {
    const Sink *sink;
    Reference reference;
    Unescaped *outer; /* the attribute value being scanned, if it had to be decoded first */
} Emitter;

void emit(Emitter *emitter, Span url);

typedef enum {
    LAYER_ENTITIES,
    LAYER_BACKSLASHES,
    LAYER_WHITESPACE,
    LAYER_COUNT,
} Layer;

/* A reference as the URL it means. One Reading serves many references in turn. */
typedef struct {
    Span url;
    Span written; /* the same, before backslashes were read as slashes */
    Unescaped layers[LAYER_COUNT];
    Buffer storage[LAYER_COUNT];
    Buffer slashed;
} Reading;

void reading_init(Reading *reading, Memory *memory);
void reading_clear(Reading *reading);

void reading_decode(Reading *reading, Span raw, Place place);

/* Does as a browser does under an http base: a backslash before the query is a slash. */
void reading_straighten_slashes(Reading *reading);

/* The raw bytes behind @length bytes of the URL from @offset. Calls must not go backwards. */
Span reading_locate(Reading *reading, size_t offset, size_t length);

/*
 * An escape may end with no terminator, as "&#x2f" and "\2f" do. If one ends at @at, the raw
 * position last located, appends what keeps the text that is put there out of it.
 */
void reading_close_escapes(const Reading *reading, const char *at, Buffer *out);

/*
 * Appends @url, which has been through url_append_ascii(), so that it stays text at @place.
 * @whole says that no more of the URL follows.
 */
void place_append(Buffer *out, Place place, Span url, bool whole);

/* Whether the bytes that resolving would remove from @url matter to the markup at @place. */
bool place_forbids_resolving(Place place, Span url);
