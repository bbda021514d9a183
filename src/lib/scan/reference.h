/* A URL as a scanner finds it, and how the scanner reports it. */
#pragma once

#include "bytes/escapes.h"
#include "scan/place.h"

typedef enum {
    ROLE_RESOURCE,  /* something the document loads */
    ROLE_IMPORT,    /* a style sheet that CSS loads */
    ROLE_FONT,      /* a font that CSS loads */
    ROLE_HYPERLINK, /* a@href */
    ROLE_PROSE,     /* typed by a person, in text or a header */
    ROLE_LIST_ITEM, /* in a List-* header */
    ROLE_LOCATION,  /* Content-Location */
    ROLE_BASE,      /* base@href */
    ROLE_END,       /* no URL, but the place where the text of a style element ends */
} Role;

typedef struct {
    Span raw;                /* as written, without surrounding whitespace */
    Span element;            /* empty outside HTML attributes */
    Span name;               /* of the attribute or header, or "css", "markdown" or "text" */
    Span whole;              /* for ROLE_BASE, the attribute and the whitespace before it */
    Span text;               /* of a Markdown link, or the alt beside a srcset, as written */
    const struct Token *tag; /* in an HTML attribute, while it is being reported */
    Place place;
    Role role;
    bool local_fragments;  /* "#x" names something in this document, whatever its base */
    bool has_unknown_base; /* it is in a frame with a base element of its own */
} Reference;

/* The URL in an HTML attribute that holds only that. */
static inline Reference attribute_reference(Span value, Role role)
{
    return (Reference){
        .raw = span_trim(value),
        .name = role == ROLE_RESOURCE ? SPAN("src") : SPAN("href"),
        .place = {.language = LANGUAGE_HTML, .attribute = QUOTING_DOUBLE},
        .role = role,
    };
}

typedef struct {
    void (*found)(const Reference *reference, void *data);
    void *data;
    Memory *memory;  /* for the scanner's buffers */
    bool wants_ends; /* it is also given those with ROLE_END */
} Sink;

/* Reports references that differ only in their position. */
typedef struct {
    const Sink *sink;
    Reference reference;
    Unescaped *outer; /* the attribute value being scanned, if it had to be decoded first */
} Emitter;

void emit(Emitter *emitter, Span url);
