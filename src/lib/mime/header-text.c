#include "mime/header-text.h"

#include "mime/encoded-words.h"
#include "mime/header.h"
#include "mime/parameter.h"
#include "mime/tree.h"

void header_text_append(const Entity *entity, Span text, const Charset *override, Buffer *out)
{
    if (override == NULL && words_need_charset(text))
        override = parameters_declared_charset(entity);
    words_decode_text_in(text, override, out);
}

void header_text_append_from(Span message, Span text, const Charset *override, Buffer *out)
{
    g_auto(Tree) tree = tree_new(out->memory);
    TreeLimits limits = {DECLARING_ENTITIES, DECLARING_ENTITIES, 16 << 10};

    if (override == NULL && words_need_charset(text))
        tree_parse(&tree, span_head(header_skip_preamble(message), G_MAXINT), &limits);
    if (tree.entities.length > 0 && !out->memory->exhausted)
        override = parameters_declared_charset(tree_root(&tree));
    words_decode_text_in(text, override, out);
}
