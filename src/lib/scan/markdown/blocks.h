/*
 * The blocks of a Markdown document (CommonMark sections 4 and 5). Quotes and lists are followed
 * only because they decide what is code, and where a paragraph ends.
 */
#pragma once

#include "scan/markdown/link.h"

/* A paragraph, or a heading with its "#". */
typedef struct {
    Span text;          /* with spaces in place of the quote marks of its lines */
    const char *source; /* the same bytes in the document */
} TextBlock;

/* Where @part of the block's text lies in the document. */
static inline Span text_block_locate(const TextBlock *block, Span part)
{
    return (Span){block->source + (part.data - block->text.data), part.length};
}

typedef void (*TextBlockFunc)(const TextBlock *block, void *data);

void markdown_read_blocks(Span document, MarkdownDialect dialect, Memory *memory,
                          TextBlockFunc found, void *data);
