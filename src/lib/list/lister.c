#include "list/lister.h"

#include "list/describer.h"
#include "list/visible-urls.h"
#include "walk/walk.h"

#define USUALLY_SHARED ((size_t)256)

typedef struct {
    Consumer consumer;
    const Listener *listener;
    Describer describer;

    /* For the markup that is being scanned: */
    const Part *markup; /* its part; NULL before its first link and after its end */
    Passage visible_text;
    LinkReader reader;
    VisibleUrls visible_urls;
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

static void report(Lister *lister, const Part *part, const Link *link)
{
    const Listener *listener = lister->listener;
    Call *call = lister->describer.call;
    BasemailReference reference;

    if (!describe_link(&lister->describer, part, link, &reference))
        return;

    /* A listing must not outgrow its message any more than a rewrite may. */
    if (reference.url != NULL && link->action != BASEMAIL_ACTION_ABSOLUTE)
        call_grow(call, (gint64)strlen(reference.url) - (gint64)link->url.length);
    call_derive(call, MAX(count_shared(&lister->describer, link), USUALLY_SHARED) - USUALLY_SHARED);
    if (!call_has_failed(call))
        listener->on_reference(&reference, listener->reference_data);
}

static void report_visible_url(const Reference *reference, void *data)
{
    Lister *lister = data;
    Link link;

    if (!call_may_go_on(lister->describer.call))
        return;
    link_judge(&link, reference, &lister->visible_text, &lister->reader);
    report(lister, lister->markup, &link);
}

/* Reports the URLs in the visible text of @part up to @next, so that all come in their order. */
static void catch_up(Lister *lister, const Part *part, const Passage *passage,
                     const Reference *next)
{
    Call *call = lister->describer.call;

    if (lister->markup == NULL) {
        lister->markup = part;
        lister->visible_text = (Passage){.call = call,
                                         .view = passage->view,
                                         .own_base = passage_base(passage),
                                         .keep = BASEMAIL_REASON_READ_ONLY};
        visible_urls_init(&lister->visible_urls,
                          (Markup){passage->view->text, part->syntax == SYNTAX_XML}, passage->view);
    }
    visible_urls_scan_before(&lister->visible_urls, next,
                             &(Sink){report_visible_url, lister, .memory = call->memory});
}

static void take_link(Consumer *consumer, const Part *part, const Link *link)
{
    Lister *lister = (Lister *)consumer;

    if (lister->listener->on_reference == NULL)
        return;
    if (part->is_stand_in)
        describer_enter(&lister->describer, part);
    if (syntax_is_markup(part->syntax) && link->reference->place.language != LANGUAGE_HEADER)
        catch_up(lister, part, link->passage, link->reference);
    report(lister, part, link);
}

static void end_document(Consumer *consumer, Document *document)
{
    Lister *lister = (Lister *)consumer;

    if (lister->listener->on_reference != NULL && syntax_is_markup(document->syntax))
        catch_up(lister, document->part, &document->passage, NULL);
    lister->markup = NULL;
}

void list_input(GBytes *input, const Listener *listener, Call *call)
{
    Lister lister; /* most of it is large, and is set up only for markup */

    /* A base element is found only in a document that is opened, and so only if links are read. */
    lister.consumer = (Consumer){.wants_baseless = true,
                                 .wants_absolute = true,
                                 .only_reads = true,
                                 .enter = enter,
                                 .link = take_link,
                                 .end_document = end_document};
    lister.listener = listener;
    lister.describer = describer_new(call, input);
    lister.markup = NULL;
    link_reader_init(&lister.reader, call->memory);
    walk_input(span_of_bytes(input), &lister.consumer, call);
    link_reader_clear(&lister.reader);
    describer_clear(&lister.describer);
}
