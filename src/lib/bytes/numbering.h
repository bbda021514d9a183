/*
 * Gives each distinct string a number, from 1, in the order in which they come. It is a crit-bit
 * tree, so a search costs no more than its string is long, whatever strings a sender chooses.
 */
#pragma once

#include "bytes/buffer.h"

typedef struct {
    Buffer entries;
    Buffer text;
    gint32 root;
} Numbering;

Numbering numbering_new(Memory *memory);
void numbering_clear(Numbering *numbering);

guint32 numbering_count(const Numbering *numbering);

/* 0 if @string has no number. */
guint32 numbering_find(const Numbering *numbering, Span string);

/* The number of @string, which is copied if it is new. 0 if memory has run out. */
guint32 numbering_add(Numbering *numbering, Span string);

/* It lasts until the next string is added. */
Span numbering_get(const Numbering *numbering, guint32 number);
