#include "list/lister.h"

#include "list/describer.h"
#include "walk/walk.h"

#define USUALLY_SHARED ((size_t)256)

typedef struct {
    Consumer consumer;
    const Listener *listener;
    Describer describer;
} Lister;

static bool enter(Consumer *consumer, const Part *part, const Document *document)
{
    Lister *lister = (Lister *)consumer;
    const Listener *listener = lister->listener;
    DescribedEntity entity;

    describer_enter(&lister->describer, part);
    if (listener->on_entity != NULL && describe_part(&lister->describer, part, document, &entity))
        listener->on_entity(&entity.public, listener->entity_data);
    return true;
}

/* How much of the description of @link is text that it may share with any number of others. */
static size_t count_shared(const Describer *describer, const Link *link)
{
    return (link->base != NULL ? link->base->url.text.length : 0) + describer->message_id.length +
           describer->part_number.length + MIN(link->reference->text.length, 4 * USUALLY_SHARED);
}

static void take_link(Consumer *consumer, const Part *part, const Link *link)
{
    Lister *lister = (Lister *)consumer;
    const Listener *listener = lister->listener;
    Call *call = lister->describer.call;
    BasemailReference reference;

    if (listener->on_reference == NULL ||
        !describe_link(&lister->describer, part, link, &reference))
        return;

    /* A listing must not outgrow its message any more than a rewrite may. */
    if (reference.url != NULL && link->action != BASEMAIL_ACTION_ABSOLUTE)
        call_grow(call, (gint64)strlen(reference.url) - (gint64)link->url.length);
    call_derive(call, MAX(count_shared(&lister->describer, link), USUALLY_SHARED) - USUALLY_SHARED);
    if (!call_has_failed(call))
        listener->on_reference(&reference, listener->reference_data);
}

void list_input(GBytes *input, const Listener *listener, Call *call)
{
    /* A base element is found only in a document that is opened, and so only if links are read. */
    Lister lister = {
        .consumer = {.wants_baseless = true,
                     .wants_absolute = true,
                     .enter = enter,
                     .link = take_link},
        .listener = listener,
        .describer = describer_new(call, input),
    };

    walk_input(span_of_bytes(input), &lister.consumer, call);
    describer_clear(&lister.describer);
}
