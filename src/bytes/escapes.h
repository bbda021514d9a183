/*
 * Text with its escapes undone, and the way back from a position in it to the source. This is
 * what lets an edit found in decoded text leave the bytes around it as they were written.
 * Quoted-printable, character references, CSS escapes and dropped whitespace all go through it.
 */
#pragma once

#include "bytes/buffer.h"

#define ESCAPE_MAX_PRODUCED 8

typedef struct {
    size_t consumed; /* at least one */
    size_t produced;
} Escape;

typedef struct {
    /* Finds the next byte that may start an escape. */
    const char *(*search)(const char *at, const char *end);
    /* Decodes the escape at @at into @out. */
    Escape (*read)(const char *at, const char *end, char *out);
} EscapeSyntax;

typedef struct {
    const EscapeSyntax *syntax;
    Span source;
    Span text; /* the source itself if it has no escapes */
    const char *source_cursor;
    const char *text_cursor;
} Unescaped;

/* The reading of a byte that turned out not to start an escape. */
static inline Escape escape_literal(const char *at, char *out)
{
    *out = *at;
    return (Escape){1, 1};
}

/* Decodes @source, into @storage if need be. A NULL @syntax has no escapes. */
void unescape(Unescaped *unescaped, const EscapeSyntax *syntax, Span source, Buffer *storage);

/*
 * The source position just after whatever produced the text before @position. Successive
 * positions must not go backwards, which keeps the total cost linear.
 */
const char *unescaped_locate(Unescaped *unescaped, const char *position);

/* The source of @text, a part of unescaped->text. */
Span unescaped_locate_span(Unescaped *unescaped, Span text);
