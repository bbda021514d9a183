#include "page/sanitise/anchors.h"

#include "bytes/edits.h"
#include "page/escape.h"
#include "scan/html/entities.h"

#include <stdlib.h>

/* Links within a message are few. This bounds the work for one that has nothing else. */
#define MAX_ANCHORS 10000

typedef struct {
    size_t name;
    size_t position;
} Target;

BoxAnchors box_anchors_new(Memory *memory)
{
    return (BoxAnchors){buffer_new(memory), buffer_new(memory), buffer_new(memory)};
}

void box_anchors_clear(BoxAnchors *anchors)
{
    buffer_clear(&anchors->names);
    buffer_clear(&anchors->wanted);
    buffer_clear(&anchors->targets);
}

void box_anchors_want(BoxAnchors *anchors, Span name)
{
    size_t offset = anchors->names.length;

    if (name.length == 0 || BUFFER_COUNT(&anchors->wanted, size_t) == MAX_ANCHORS)
        return;
    buffer_append(&anchors->names, name);
    buffer_append_byte(&anchors->names, '\0');
    BUFFER_PUSH(&anchors->wanted, offset);
}

/* Names are kept in the form that a link to them has. A browser tries that form first. */
void box_anchors_offer(BoxAnchors *anchors, Span name, size_t position)
{
    g_auto(Buffer) storage = buffer_new(anchors->names.memory);
    Target target = {anchors->names.length, position};
    Unescaped decoded;

    if (BUFFER_COUNT(&anchors->targets, Target) == MAX_ANCHORS)
        return;
    unescape(&decoded, &entity_syntax, name, &storage);
    escape_url(&anchors->names, decoded.text, URL_IN_ATTRIBUTE);
    buffer_append_byte(&anchors->names, '\0');
    BUFFER_PUSH(&anchors->targets, target);
}

static void append_numbered(Buffer *out, Span before, size_t number, Span after)
{
    buffer_append(out, before);
    buffer_append_number(out, number);
    buffer_append(out, after);
}

void box_anchors_place(const BoxAnchors *anchors, Buffer *out, Buffer *stand_ins)
{
    const Target *targets = BUFFER_ITEMS(&anchors->targets, Target);
    size_t wanted_count = BUFFER_COUNT(&anchors->wanted, size_t);
    g_auto(Buffer) wanted = buffer_new(out->memory);
    g_auto(Edits) slots = edits_new(out->memory);

    for (size_t i = 0; i < wanted_count && !out->memory->exhausted; i++) {
        Span name = span_of_string(anchors->names.data + BUFFER_ITEMS(&anchors->wanted, size_t)[i]);

        BUFFER_PUSH(&wanted, name);
    }
    if (wanted_count == 0 || out->memory->exhausted)
        return;
    qsort(wanted.data, wanted_count, sizeof(Span), span_compare);
    for (size_t i = 0; i < BUFFER_COUNT(&anchors->targets, Target); i++) {
        Span name = span_of_string(anchors->names.data + targets[i].name);

        if (bsearch(&name, wanted.data, wanted_count, sizeof(Span), span_compare) == NULL)
            continue;
        append_numbered(&slots.text, SPAN("<slot name=\"basemail-"), i, SPAN("\"></slot>"));
        edits_commit(&slots, (Span){out->data + targets[i].position, 0});
        append_numbered(stand_ins, SPAN("<a slot=\"basemail-"), i, SPAN("\" id=\""));
        buffer_append(stand_ins, name);
        APPEND(stand_ins, "\"></a>");
    }
    if (edits_count(&slots) == 0)
        return;

    g_auto(Buffer) edited = buffer_new(out->memory);
    Splice splice = splice_from(span_skip(buffer_span(out), targets->position), &slots, 0);

    splice_append(&splice, &edited);
    out->length = targets->position;
    buffer_append(out, buffer_span(&edited));
}
