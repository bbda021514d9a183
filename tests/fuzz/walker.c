/* Every entity lies inside its parent and after its elder sibling, and its fields tile its header.
 */
#include "mime/tree.h"
#include "target.h"

static void check_entity(const Entity *entity, Span room)
{
    const char *at = entity->header.data;

    g_assert_true(at >= room.data && span_end(entity->header) <= entity->body.data);
    g_assert_true(span_end(entity->body) <= span_end(room));
    for (size_t i = 0; i < entity->field_count; i++) {
        Span field = entity_field_at(entity, i);

        g_assert_true(field.data == at && field.length > 0);
        at = span_end(field);
    }
    g_assert_true(at == span_end(entity->header));

    room = span_between(entity->body.data, span_end(room));
    for (const Entity *child = entity + 1; child < entity_after(entity);
         child = entity_after(child)) {
        g_assert_true(child->parent == entity && child->depth == entity->depth + 1);
        check_entity(child, room);
        room = span_between(span_end(child->body), span_end(room));
    }
}

void fuzz(Span input)
{
    Memory memory = {0};
    g_auto(Tree) tree = tree_new(&memory);

    if (tree_parse(&tree, input, &(TreeLimits){20, 200, 2000}) == TREE_PARSED)
        check_entity(tree_root(&tree), input);
}
