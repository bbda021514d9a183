#include "present/choice.h"

#include "formats/invitation.h"
#include "formats/media-types.h"
#include "mime/field.h"
#include "mime/parameter.h"
#include "mime/uuencode.h"
#include "present/substance.h"
#include "walk/document.h"

#include <stdlib.h>

#define SHOWN_IMAGES                                                                               \
    "png x-png apng gif jpeg jpg pjpeg webp avif bmp x-bmp x-ms-bmp svg+xml x-icon "               \
    "vnd.microsoft.icon"

Span choice_type_by_name(const Entity *entity, Memory *memory)
{
    g_auto(Buffer) name = buffer_new(memory);

    if (!entity_is(entity, "application", "octet-stream"))
        return SPAN("");
    parameters_append_file_name(entity, &name);
    return span_of_string(media_type_of_name(buffer_span(&name)));
}

static bool is_shown_image(const Entity *entity, Memory *memory)
{
    Span guess = choice_type_by_name(entity, memory);

    return entity_is(entity, "image", SHOWN_IMAGES) ||
           (span_starts(guess, SPAN("image/")) &&
            span_in_list_nocase(span_skip(guess, strlen("image/")), SHOWN_IMAGES));
}

Display choice_display(const Part *leaf, Memory *memory)
{
    const Entity *entity = leaf->entity;

    if (is_shown_image(entity, memory))
        return DISPLAY_AS_IMAGE;
    if (entity_is_calendar(entity))
        return DISPLAY_AS_INVITATION;
    if (entity_is(entity, "text", "rfc822-headers") ||
        entity_is(entity, "message", "global-headers rfc822-headers"))
        return DISPLAY_AS_HEADERS;
    if (entity_is_attachment(entity))
        return DISPLAY_AS_FILE;
    if (entity_is_html(entity))
        return DISPLAY_AS_HTML;
    if (entity_is(entity, "text", "enriched richtext"))
        return DISPLAY_AS_ENRICHED;
    if (entity_is(entity, "text", "plain markdown x-markdown"))
        return DISPLAY_AS_TEXT;
    return entity_is_readable(entity) ? DISPLAY_AS_SOURCE : DISPLAY_AS_FILE;
}

/* How good @part is as one form of a text, or 0 if it is something else, such as a file. */
static unsigned rank(const Presentation *presentation, const Part *part)
{
    const Entity *entity = part->entity;
    unsigned best = 0;

    if (entity->descendants > 0 && entity_is(entity, "multipart", "related"))
        return rank(presentation, choice_start(part));
    if (entity->kind == ENTITY_MULTIPART) {
        for (const Part *child = part + 1; child < part_end(part); child = part_end(child)) {
            unsigned own = rank(presentation, child);

            best = MAX(best, own);
        }
        return best;
    }
    /* One needs its script and the other is for a watch, so any other alternative reads better. */
    if (entity_is(entity, "text", "x-amp-html watch-html") && !entity_is_attachment(entity))
        return 1;

    Display display = choice_display(part, presentation->call->memory);
    if (entity->kind != ENTITY_LEAF || display < DISPLAY_AS_TEXT)
        return 0;
    return presentation->flags & BASEMAIL_PAGE_PREFER_PLAIN
               ? DISPLAY_AS_TEXT + DISPLAY_AS_HTML - display
               : display;
}

static Substance measure_leaf(const Part *leaf, Call *call)
{
    g_auto(Document) document;

    document_open(&document, leaf, DOCUMENT_IN_UTF8, call);
    return entity_is_html(leaf->entity)
               ? substance_of_html(document_markup(&document), true, call->memory)
               : substance_of_text(document.view.text);
}

/* The ledger remembers the answer, as alternatives can nest. */
static Substance measure(Presentation *presentation, const Part *part)
{
    LedgerEntry *entry = ledger_entry(&presentation->ledger, part);
    Substance most = SUBSTANCE_NONE;

    if (entry->substance != SUBSTANCE_UNKNOWN)
        return entry->substance;
    if (part->entity->kind == ENTITY_MULTIPART) {
        for (const Part *child = part + 1; child < part_end(part) && most != SUBSTANCE_REAL;
             child = part_end(child)) {
            Substance own = measure(presentation, child);

            most = MAX(most, own);
        }
    } else if (rank(presentation, part) > 0) {
        most = measure_leaf(part, presentation->call);
    }
    entry->substance = (guint8)most;
    return most;
}

static bool holds_uuencoded_file(const Entity *entity, Memory *memory)
{
    Body body;

    if (container_guess(entity, memory) != CONTAINER_UUENCODED)
        return false;
    body_decode(&body, entity, memory);

    bool has_block = uuencode_find_block(body.content, body.content.data).length > 0;
    body_clear(&body);
    return has_block;
}

/* The files in it are not passed over with it, and so will be offered. */
static void pass_over(Presentation *presentation, const Part *part)
{
    if (part->entity->kind == ENTITY_MULTIPART) {
        for (const Part *child = part + 1; child < part_end(part); child = part_end(child))
            pass_over(presentation, child);
    } else if (rank(presentation, part) == 0 ||
               holds_uuencoded_file(part->entity, presentation->call->memory)) {
        return;
    }
    ledger_mark(&presentation->ledger, part, PART_PASSED_OVER);
}

typedef struct {
    const Part *part;
    unsigned rank;
} Candidate;

/* Of two that rank the same, the later is the better (RFC 2046 section 5.1.4). */
static int compare_candidates(const void *left, const void *right)
{
    const Candidate *one = left;
    const Candidate *other = right;

    if (one->rank != other->rank)
        return one->rank > other->rank ? -1 : 1;
    return one->part > other->part ? -1 : 1;
}

void choice_among_alternatives(Presentation *presentation, const Part *multipart)
{
    g_auto(Buffer) list = buffer_new(presentation->call->memory);

    for (const Part *child = multipart + 1; child < part_end(multipart); child = part_end(child)) {
        Candidate candidate = {child, rank(presentation, child)};

        if (candidate.rank > 0)
            BUFFER_PUSH(&list, candidate);
    }

    Candidate *candidates = BUFFER_ITEMS(&list, Candidate);
    size_t count = BUFFER_COUNT(&list, Candidate);
    size_t chosen = 0;

    if (count < 2)
        return;
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    while (chosen < count && measure(presentation, candidates[chosen].part) != SUBSTANCE_REAL)
        chosen++;
    /* A better one stays too if it may show something, as that need not be in the chosen one. */
    for (size_t i = 0; i < count; i++) {
        if (i > chosen || measure(presentation, candidates[i].part) == SUBSTANCE_NONE)
            pass_over(presentation, candidates[i].part);
    }
}

static Span without_brackets(Span id)
{
    id = span_trim(id);
    id = span_skip(id, span_starts(id, SPAN("<")) ? 1 : 0);
    return span_between(id.data, search_byte(id.data, span_end(id), '>'));
}

const Part *choice_start(const Part *multipart)
{
    g_autofree char *decoded = NULL;
    Span start =
        without_brackets(parameter_find(multipart->entity->parameters, SPAN("start"), &decoded));

    for (const Part *child = multipart + 1; child < part_end(multipart) && start.length > 0;
         child = part_end(child)) {
        if (span_equal(without_brackets(field_value(entity_field(child->entity, FIELD_CONTENT_ID))),
                       start))
            return child;
    }
    /* Some senders put the images first and name no start. */
    for (const Part *child = multipart + 1; child < part_end(multipart); child = part_end(child)) {
        if (!entity_is(child->entity, "image", "*"))
            return child;
    }
    return multipart + 1;
}

static bool has_field(const Entity *entity, Span name)
{
    return entity_find_field(entity, name).length > 0;
}

/* A sender cannot pass for a saved page, and so hide the headers: delivery adds one of these. */
static bool was_sent(const Entity *entity)
{
    for (size_t i = 0; i < entity->field_count; i++) {
        if (span_in_list_nocase(field_name(entity_field_at(entity, i)),
                                "received return-path delivered-to to cc bcc newsgroups"))
            return true;
    }
    return false;
}

/* Browsers write a From with no address, such as "<Saved by Blink>", and Office writes none. */
const Part *choice_saved_page(const Part *root)
{
    const Entity *entity = root->entity;
    bool is_group = entity->descendants > 0 && entity_is(entity, "multipart", "related");
    const Part *page = is_group ? choice_start(root) : root;

    if (!entity_is_html(page->entity) || was_sent(entity))
        return NULL;
    if (entity->header.length == 0)
        return page;

    Span from = entity_find_field(entity, SPAN("from"));
    bool is_located = entity_has(page->entity, FIELD_CONTENT_LOCATION);
    if (from.length > 0)
        return !span_has(from, '@') && (is_group || is_located) ? page : NULL;
    return is_located && (is_group || !has_field(entity, SPAN("subject"))) ? page : NULL;
}
