/*
 * Several links may share a URL, and the first is often a logo with no words. So the text is
 * composed twice: once to choose the most telling words for each URL, and once to report.
 */
#include "text/shown.h"

#include "list/describer.h"
#include "target/destination.h"
#include "text/render.h"

#define MOST_CHARACTERS 200

/* The words that were chosen for one URL. */
typedef struct {
    guint32 start;
    guint16 length;
    guint8 merit;
    guint8 warnings;
} Caption;

typedef struct {
    LinkWatcher watcher;
    const Numbering *urls;
    Buffer captions;
    Buffer words; /* each with a NUL after it */
    Destination destination;

    Describer describer;
    const Part *part; /* that the describer is in */
    guint32 reported;
    BasemailReferenceFunc report;
    gpointer data;
} Listing;

static void choose_caption(LinkWatcher *watcher, guint32 number, Span text, bool is_picture)
{
    Listing *listing = (Listing *)watcher;
    Caption caption = {.start = (guint32)listing->words.length};

    destination_find(&listing->destination, numbering_get(listing->urls, number), text);
    caption.warnings = (guint8)listing->destination.warnings;
    caption.merit = (guint8)((caption.warnings & BASEMAIL_WARNING_TEXT_MISMATCH ? 4 : 0) +
                             (is_picture ? 0 : 2) + (text.length > 0 ? 1 : 0));
    if (number > BUFFER_COUNT(&listing->captions, Caption))
        BUFFER_PUSH(&listing->captions, caption);
    else if (caption.merit <= BUFFER_ITEMS(&listing->captions, Caption)[number - 1].merit)
        return;
    if (g_utf8_strlen(text.data, (gssize)text.length) > MOST_CHARACTERS)
        text = span_between(text.data, g_utf8_offset_to_pointer(text.data, MOST_CHARACTERS));
    caption.length = (guint16)text.length;
    buffer_append(&listing->words, text);
    buffer_append_byte(&listing->words, '\0');
    if (!listing->words.memory->exhausted && number <= BUFFER_COUNT(&listing->captions, Caption))
        BUFFER_ITEMS(&listing->captions, Caption)[number - 1] = caption;
}

static void report_link(LinkWatcher *watcher, const Source *source, const Referent *referent,
                        Span url)
{
    Listing *listing = (Listing *)watcher;
    BasemailReference reference;

    if (listing->reported == BUFFER_COUNT(&listing->captions, Caption) ||
        !span_equal(numbering_get(listing->urls, listing->reported + 1), url))
        return;

    const Part *message = source->part;
    while (message->parent != NULL)
        message = message->parent;
    if (listing->reported == 0)
        describer_enter(&listing->describer, message);
    if (source->part->parent != NULL)
        describer_enter(&listing->describer, source->part);

    const Caption *caption = &BUFFER_ITEMS(&listing->captions, Caption)[listing->reported++];
    g_auto(Buffer) note = buffer_new(listing->words.memory);

    buffer_append(&note, url);
    buffer_append_byte(&note, '\0');
    if (!describe_link(&listing->describer, source->part, &referent->link, &reference))
        return;
    reference.url = note.data;
    reference.text = caption->length > 0 ? listing->words.data + caption->start : NULL;
    reference.warnings = caption->warnings;
    listing->report(&reference, listing->data);
}

/* It is a call of its own, so that it meets each limit where the first did. */
static void report_links(Listing *listing, GBytes *input, BasemailPageFlags flags, Call *outer)
{
    Memory memory;
    g_auto(Call) call;
    g_auto(Text) text;

    call_init(&call, outer->options, span_of_bytes(input), &memory);
    listing->watcher = (LinkWatcher){.begin = report_link};
    listing->describer = describer_new(outer, input);
    text_init(&text, &call, flags, USUAL_TEXT_WIDTH, &listing->watcher);
    text_compose(&text, span_of_bytes(input));
    describer_clear(&listing->describer);
    if (!call_has_failed(outer))
        call_finish(&call, &outer->error);
}

Problems shown_links_report(GBytes *input, BasemailPageFlags flags, Call *call,
                            BasemailReferenceFunc report, gpointer data)
{
    g_auto(Text) text;
    Listing listing = {
        .watcher = {.shown = choose_caption},
        .urls = &text.links.urls,
        .captions = buffer_new(call->memory),
        .words = buffer_new(call->memory),
        .destination = destination_new(call->memory),
        .report = report,
        .data = data,
    };

    text_init(&text, call, flags, USUAL_TEXT_WIDTH, &listing.watcher);
    text_compose(&text, span_of_bytes(input));
    buffer_clear(&text.flow.galley);
    if (!call_has_failed(call) && listing.captions.length > 0)
        report_links(&listing, input, flags, call);
    destination_clear(&listing.destination);
    buffer_clear(&listing.captions);
    buffer_clear(&listing.words);
    return text.presentation.problems;
}
