#include "page/sanitise/anchors.h"

#include "scan/html/entities.h"
#include "url/ascii.h"

/* Links within a message are few. This bounds the work for one that has nothing else. */
#define MAX_ANCHORS 10000

typedef struct {
    Span name;
    WriterMark mark;
} Target;

BoxAnchors box_anchors_new(Memory *memory)
{
    return (BoxAnchors){string_table_new(memory), buffer_new(memory), buffer_new(memory)};
}

void box_anchors_clear(BoxAnchors *anchors)
{
    string_table_clear(&anchors->wanted);
    buffer_clear(&anchors->targets);
    buffer_clear(&anchors->key);
}

/* A link may have the name as it is, or percent-encoded. */
static Span key_of(BoxAnchors *anchors, Span name)
{
    anchors->key.length = 0;
    url_append_ascii(&anchors->key, name);
    return buffer_span(&anchors->key);
}

void box_anchors_want(BoxAnchors *anchors, Span fragment)
{
    if (fragment.length > 0)
        string_table_add(&anchors->wanted,
                         (StringEntry){.key = key_of(anchors, fragment), .value = SPAN("")});
}

void box_anchors_offer(BoxAnchors *anchors, Span name, WriterMark mark)
{
    Target target = {name, mark};

    if (BUFFER_COUNT(&anchors->targets, Target) < MAX_ANCHORS)
        BUFFER_PUSH(&anchors->targets, target);
}

static void open_with_slot(Writer *out, const char *element, const char *attribute, size_t slot)
{
    writer_open(out, element, NULL);
    writer_set(out, attribute, "basemail-");
    writer_value_number(out, slot);
}

void box_anchors_place(BoxAnchors *anchors, Writer *out, Writer *stand_ins)
{
    const Target *targets = BUFFER_ITEMS(&anchors->targets, Target);

    if (string_table_is_empty(&anchors->wanted))
        return;

    g_auto(Buffer) storage = buffer_new(anchors->key.memory);
    g_auto(Buffer) insertions = buffer_new(anchors->key.memory);
    g_autoptr(Writer) slots = writer_new_piece(out);

    string_table_seal(&anchors->wanted);
    for (size_t i = 0; i < BUFFER_COUNT(&anchors->targets, Target) && writer_has_room(out); i++) {
        Unescaped name;

        storage.length = 0;
        unescape(&name, &entity_syntax, targets[i].name, &storage);
        if (string_table_find(&anchors->wanted, key_of(anchors, name.text)) == NULL)
            continue;
        open_with_slot(slots, "slot", "name", i);
        writer_close(slots, "slot");
        open_with_slot(stand_ins, "a", "slot", i);
        writer_attribute(stand_ins, SPAN("id"), name.text, AS_TEXT);
        writer_close(stand_ins, "a");

        WriterInsertion insertion = {targets[i].mark, writer_mark(slots)};
        BUFFER_PUSH(&insertions, insertion);
    }
    writer_insert_each(out, BUFFER_ITEMS(&insertions, WriterInsertion),
                       BUFFER_COUNT(&insertions, WriterInsertion), slots);
}
