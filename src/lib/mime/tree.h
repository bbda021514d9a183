/*
 * The MIME tree: one pass that finds every entity as spans over the caller's bytes.
 *
 * It reads mail as it arrives, with any mix of line ends, stray lines in the header and missing
 * closing boundaries. An attached message in a transfer encoding is a leaf here, to be decoded
 * and walked on its own.
 */
#pragma once

#include "bytes/buffer.h"
#include "mime/entity.h"

typedef struct {
    unsigned nesting;
    size_t entities;
    size_t header_size;
} TreeLimits;

typedef enum {
    TREE_PARSED,
    TREE_TOO_DEEP,
    TREE_TOO_MANY_PARTS,
    TREE_HEADER_TOO_LONG,
    TREE_NO_MEMORY,
} TreeStatus;

typedef struct {
    Buffer entities; /* of Entity, each before its children */
    Buffer field_ends;
    GPtrArray *decoded_boundaries;
} Tree;

Tree tree_new(Memory *memory);
void tree_clear(Tree *tree);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tree, tree_clear)

/* @message is under 4 GiB. Past a limit, the tree has the entities that came before it. */
TreeStatus tree_parse(Tree *tree, Span message, const TreeLimits *limits);

static inline const Entity *tree_root(const Tree *tree)
{
    return BUFFER_ITEMS(&tree->entities, Entity);
}

/* A document that is in no message: a leaf with no header and no limit on its lines. */
Entity entity_new_bare(Span body, Span content_type);
