/*
 * Which way a text runs. A browser goes by its first letter, which is wrong for a Hebrew subject
 * that starts with "Re:", so this goes by its words.
 */
#pragma once

#include "page/writer.h"

typedef struct {
    size_t words;
    size_t right_to_left;
} DirectionCount;

/* A quick test. If it is false, @text has no right-to-left letter, not even as a reference. */
bool direction_may_vary(Span text);

void direction_count(DirectionCount *count, Span text);

/* Names and product names in Latin letters are common in such text, so a large minority will do. */
static inline bool direction_is_right_to_left(DirectionCount count)
{
    return count.right_to_left * 5 > count.words * 2;
}

/* Gives the start tag that was just written the direction of @text, if any of it is right to left.
 */
void direction_write(Writer *out, Span text);
