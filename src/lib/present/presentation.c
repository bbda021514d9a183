#include "present/presentation.h"

/* Each level of frames or imports is encoded once more, and so grows by a third. */
#define MAX_EMBEDDING_DEPTH 10
/* The least that a repeat is charged, since even an empty part takes time to open. */
#define REPEAT_COST 128

void presentation_init(Presentation *presentation, Call *call, BasemailPageFlags flags,
                       const Renderer *renderer)
{
    *presentation = (Presentation){
        .call = call,
        .flags = flags,
        .renderer = renderer,
        .ledger = {buffer_new(call->memory)},
        .repeat_allowance = MIN(call->growth_allowance, G_MAXSSIZE / 2) / 2,
        .url = buffer_new(call->memory),
        .destination = destination_new(call->memory),
        .describer = describer_new(call, NULL),
    };
    link_reader_init(&presentation->reader, call->memory);
}

void presentation_clear(Presentation *presentation)
{
    buffer_clear(&presentation->ledger.entries);
    buffer_clear(&presentation->url);
    destination_clear(&presentation->destination);
    describer_clear(&presentation->describer);
    link_reader_clear(&presentation->reader);
}

/* What @size bytes come to in a page, if each enclosing part is encoded in base64. */
static size_t final_size(const Embedding *embedding, size_t size)
{
    for (unsigned level = 1; level < embedding->depth; level++)
        size += MIN(size / 3, G_MAXSIZE - size);
    return size;
}

/* Repeats draw on an allowance of their own, so that they leave room for every part's first use. */
bool embedding_begin(Embedding *embedding, Presentation *presentation, const Part *part)
{
    const Embedding *outer = presentation->embedding;
    bool is_repeat = part != NULL && ledger_has(&presentation->ledger, part, PART_EMBEDDED);

    for (const Embedding *open = outer; open != NULL && part != NULL; open = open->outer) {
        if (open->part == part)
            return false;
    }
    *embedding = (Embedding){presentation, part, outer, outer != NULL ? outer->depth + 1 : 0, 0};
    if (is_repeat)
        embedding->charged = final_size(embedding, part->entity->body.length + REPEAT_COST);
    if (embedding->depth > MAX_EMBEDDING_DEPTH ||
        embedding->charged > presentation->repeat_allowance) {
        problems_add(&presentation->problems, PROBLEM_REPEATS);
        return false;
    }
    presentation->repeat_allowance -= embedding->charged;
    if (part != NULL)
        ledger_mark(&presentation->ledger, part, PART_EMBEDDED);
    presentation->embedding = embedding;
    return true;
}

void embedding_end(Embedding *embedding, size_t written)
{
    Presentation *presentation = embedding->presentation;
    size_t cost = final_size(embedding, written);

    if (embedding->charged > 0 && cost > embedding->charged)
        presentation->repeat_allowance -=
            MIN(presentation->repeat_allowance, cost - embedding->charged);
    presentation->embedding = embedding->outer;
}
