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

/* Decodes @source, whose first escape is at @escape, into @storage. */
Span escapes_decode(const EscapeSyntax *syntax, Span source, const char *escape, Buffer *storage);

/* Decodes @source, into @storage if need be. A NULL @syntax has no escapes. */
static inline void unescape(Unescaped *unescaped, const EscapeSyntax *syntax, Span source,
                            Buffer *storage)
{
    const char *end = span_end(source);
    const char *first = syntax != NULL ? syntax->search(source.data, end) : end;
    Span text = first < end ? escapes_decode(syntax, source, first, storage) : source;

    *unescaped = (Unescaped){syntax, source, text, source.data, text.data};
}

const char *unescaped_advance(Unescaped *unescaped, const char *position);

/*
 * The source position just after whatever produced the text before @position. Successive
 * positions must not go backwards, which keeps the total cost linear.
 */
static inline const char *unescaped_locate(Unescaped *unescaped, const char *position)
{
    if (unescaped->text.data == unescaped->source.data)
        return position;
    return position > unescaped->text_cursor ? unescaped_advance(unescaped, position)
                                             : unescaped->source_cursor;
}

/* The source of @text, a part of unescaped->text. */
static inline Span unescaped_locate_span(Unescaped *unescaped, Span text)
{
    const char *start = unescaped_locate(unescaped, text.data);

    return span_between(start, unescaped_locate(unescaped, span_end(text)));
}
