/* What each HTML element means for a text. scan/html/names.h has what it means for parsing. */
#pragma once

#include "bytes/span.h"

typedef enum {
    MEANING_NONE,
    MEANING_ROOT,
    MEANING_PARAGRAPH,
    MEANING_HEADING,
    MEANING_QUOTE,
    MEANING_LIST,
    MEANING_ITEM,
    MEANING_TERM,
    MEANING_DEFINITION,
    MEANING_LINE_BREAK,
    MEANING_RULE,
    MEANING_ANCHOR,
    MEANING_AREA,
    MEANING_IMAGE,
    MEANING_FRAME,
    MEANING_FONT,
    MEANING_QUOTATION,
    MEANING_ANNOTATION,
    MEANING_SUPERSCRIPT,
    MEANING_BUTTON,
    MEANING_INPUT,
    MEANING_SELECT,
    MEANING_OPTION,

    /* A table and its parts, from the outside in: */
    MEANING_TABLE,
    MEANING_CAPTION,
    MEANING_COLUMNS,
    MEANING_ROWS,
    MEANING_ROW,
    MEANING_CELL,
} Meaning;

/* What a browser's own style sheet says. */
typedef enum {
    HABIT_BLOCK = 1 << 0,
    HABIT_MARGINS = 1 << 1,
    HABIT_HIDDEN = 1 << 2,
    HABIT_BOLD = 1 << 3,
    HABIT_ITALIC = 1 << 4,
    HABIT_STRUCK = 1 << 5,
    HABIT_MONOSPACE = 1 << 6,
    HABIT_PREFORMATTED = 1 << 7,
} Habit;

typedef struct {
    char name[sizeof "blockquote"];
    guint8 meaning;
    guint8 habits;
} KnownElement;

#define MOST_KNOWN_ELEMENTS 128

/* Row 0 stands for every other element. */
extern const KnownElement known_elements[];

const KnownElement *known_element_find(Span name);
