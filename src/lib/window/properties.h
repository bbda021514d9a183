/* The few CSS properties that bear on a text, and which declaration of each one wins. */
#pragma once

#include "bytes/span.h"

/* Each value is a number. A length is in pixels. */
typedef enum {
    PROPERTY_DISPLAY,     /* a Placement */
    PROPERTY_INVISIBLE,   /* visibility */
    PROPERTY_TRANSPARENT, /* opacity */
    PROPERTY_CLIPS,       /* overflow */
    PROPERTY_CLIPPED,     /* clip, to nothing */
    PROPERTY_POSITIONED,
    PROPERTY_FLOATS,
    PROPERTY_LEFT,
    PROPERTY_TOP,
    PROPERTY_WIDTH,
    PROPERTY_MAX_WIDTH,
    PROPERTY_HEIGHT,
    PROPERTY_MAX_HEIGHT,
    PROPERTY_MARGIN_TOP,
    PROPERTY_MARGIN_BOTTOM,
    PROPERTY_PADDING_TOP,
    PROPERTY_PADDING_BOTTOM,
    PROPERTY_BORDER_TOP, /* whether there is one */
    PROPERTY_BORDER_BOTTOM,
    PROPERTY_FONT_SIZE,
    PROPERTY_BOLD,
    PROPERTY_MONOSPACE,
    PROPERTY_STRUCK,
    PROPERTY_SPACING,    /* white-space, as a Spacing */
    PROPERTY_MARKER,     /* list-style-type, as the type attribute of a list would say it */
    PROPERTY_LIST_LEVEL, /* of a paragraph that Word writes in place of a list's item */
    PROPERTY_COUNT,
} Property;

typedef enum {
    FLOWS_NOWHERE,
    FLOWS_INLINE,
    FLOWS_AS_INLINE_BOX,
    FLOWS_AS_BLOCK,
    FLOWS_AS_TABLE, /* or a part of one, which is as high as its content whatever is declared */
    FLOWS_AS_FLEX,
} Placement;

/* What white-space keeps. */
typedef enum {
    SPACING_COLLAPSED = 0, /* as in HTML */
    SPACING_KEEPS_LINES = 1 << 0,
    SPACING_KEEPS_FIXED = 1 << 1, /* runs of no-break spaces */
    SPACING_KEEPS_SPACES = 1 << 2,
    SPACING_LITERAL = SPACING_KEEPS_LINES | SPACING_KEEPS_FIXED | SPACING_KEEPS_SPACES,
} Spacing;

/* A length that is left to the browser, or cannot be worked out here. */
#define LENGTH_UNKNOWN G_MAXINT16
#define USUAL_FONT_SIZE 16
#define MARKER_NONE ' '
#define MARKER_BULLET '*'

typedef struct {
    guint32 set; /* a bit for each Property */
    guint32 important;
    gint16 values[PROPERTY_COUNT];
} Declarations;

/* Adds those in @text, which is a style attribute or a piece of a rule. */
void declarations_read(Declarations *declarations, Span text);

static inline bool declarations_have(const Declarations *declarations, Property property)
{
    return (declarations->set >> property & 1) != 0;
}

static inline int declarations_get(const Declarations *declarations, Property property,
                                   int otherwise)
{
    return declarations_have(declarations, property) ? declarations->values[property] : otherwise;
}

/* What is declared for one element, from all sides. */
typedef struct {
    Declarations winners;
    guint32 ranks[PROPERTY_COUNT];
} Cascade;

#define RANK_OF_ATTRIBUTE G_MAXINT32

/* Of two declarations that are equally important, that with the higher @rank wins. */
void cascade_add(Cascade *cascade, const Declarations *declarations, guint32 rank);

/* The pixels of the length that @text starts with, or LENGTH_UNKNOWN. A bare number is pixels. */
int length_read(Span text);
