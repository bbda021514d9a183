#include "rewrite/rewriter.h"

#include "judge/link-edits.h"
#include "judge/read-back.h"
#include "mime/encoded-words.h"
#include "mime/field.h"
#include "mime/size-fields.h"
#include "walk/walk.h"

typedef struct {
    Consumer consumer;
    Call *call;
    const Reviewer *reviewer;
    Rewritten *out;
    Buffer decoded_messages; /* of Edits: one for each decoded message that the walk is in */
    Buffer scratch;

    /* For the field or body being scanned: */
    Edits links;
    Edits base_element;    /* they are dropped if the element loses its href */
    Drafts drafts;         /* edits that are yet to be read back together */
    const char *set_aside; /* the end of the last link whose edits are in one of those two */
    bool base_is_needed;
} Rewriter;

/* The edits of the message that lies under so many @decodings. */
static Edits *edits_of_message(Rewriter *rewriter, unsigned decodings)
{
    Buffer *stack = &rewriter->decoded_messages;

    return decodings > 0 ? BUFFER_ITEMS(stack, Edits) + decodings - 1 : &rewriter->out->edits;
}

static bool enter(Consumer *consumer, const Part *part, G_GNUC_UNUSED const Document *document)
{
    Rewriter *rewriter = (Rewriter *)consumer;

    if (rewriter->reviewer != NULL)
        rewriter->reviewer->enter(rewriter->reviewer->data, part);
    if (part->entity->kind == ENTITY_ENCODED_MESSAGE) {
        Edits edits = edits_new(rewriter->call->memory);

        BUFFER_PUSH(&rewriter->decoded_messages, edits);
    }
    return !call_has_failed(rewriter->call);
}

/* The judge has read back the usual edits, but not a choice among them, nor any replacement. */
static bool is_in_doubt(const Rewriter *rewriter, const Link *link, const char *replacement)
{
    return replacement != NULL || ((rewriter->reviewer != NULL || link->passage->related != NULL) &&
                                   link_needs_read_back(link));
}

static inline void count_edit(Rewritten *out, unsigned changes)
{
    out->counts[BASEMAIL_REASON_NONE]++;
    for (size_t bit = 0; changes >> bit != 0; bit++)
        out->changes[bit] += changes >> bit & 1;
}

static void edit_link(Rewriter *rewriter, const Part *part, const Link *link,
                      const char *replacement)
{
    const AsciiView *view = link->passage->view;
    bool is_drafted = is_in_doubt(rewriter, link, replacement);
    Edits *edits = is_drafted                           ? &rewriter->drafts.edits
                   : link->reference->role == ROLE_BASE ? &rewriter->base_element
                                                        : &rewriter->links;
    gint64 growth = edits->growth;

    if (edits != &rewriter->links)
        rewriter->set_aside = span_end(link->reference->raw);
    if (!is_drafted) {
        bool may_join = view->text.data == view->source.data &&
                        part->entity->encoding != ENCODING_QUOTED_PRINTABLE;
        const char *from = rewriter->set_aside != NULL ? rewriter->set_aside : view->text.data;

        link_edits_make_usual(&(LinkEditor){edits, &rewriter->scratch, may_join ? from : NULL},
                              link);
        count_edit(rewriter->out, link->retargeted.changes);
    } else if (replacement == NULL) {
        drafts_add(&rewriter->drafts, link, (Span){NULL, 0});
    } else if (url_is_absolute(span_of_string(replacement), URL_RFC3986)) {
        drafts_add(&rewriter->drafts, link, span_of_string(replacement));
    } else {
        call_fail(rewriter->call, BASEMAIL_ERROR_INVALID, "a replacement is not an absolute URL");
    }
    call_grow(rewriter->call, edits->growth - growth);
}

/* Adds the drafts that pass the check to the other edits. @base_href may be NULL. */
static void settle_drafts(Rewriter *rewriter, const char *base_href)
{
    Drafts *drafts = &rewriter->drafts;

    rewriter->set_aside = NULL;
    if (drafts_count(drafts) == 0)
        return;

    Edits passed = edits_new(rewriter->call->memory);

    drafts_read_back(drafts);
    for (size_t i = 0; i < drafts_count(drafts); i++) {
        const Draft *draft = drafts_get(drafts, i);
        Splice splice = drafts_splice(drafts, draft);
        bool is_base = drafts->passage->view->text.data + draft->offset == base_href;

        if (draft->state == DRAFT_STANDS) {
            edits_add_splice(is_base ? &rewriter->base_element : &passed, &splice);
            count_edit(rewriter->out, draft->changes);
        } else {
            rewriter->out->counts[BASEMAIL_REASON_MARKUP]++;
            rewriter->base_is_needed = true;
        }
    }
    drafts_clear(drafts);
    edits_take(&rewriter->links, &passed);
}

FLATTENED static void take_link(Consumer *consumer, const Part *part, const Link *link)
{
    Rewriter *rewriter = (Rewriter *)consumer;
    const Reviewer *reviewer = rewriter->reviewer;
    Review review = reviewer != NULL ? reviewer->review(reviewer->data, part, link) : (Review){0};

    if (review.replacement != NULL || (link->action == BASEMAIL_ACTION_RESOLVED && !review.keeps)) {
        edit_link(rewriter, part, link, review.replacement);
        g_free(review.replacement);
        return;
    }
    if (link->action == BASEMAIL_ACTION_KEPT)
        rewriter->out->counts[link->reason]++;
    if (rewriter->call->options->strip_base)
        rewriter->base_is_needed |= link_leans_on_base(link);
}

/* An encoded URL was edited in its decoded form, and is written anew. */
static void encode_url(Rewriter *rewriter, const HeaderUrl *url, Span line_end)
{
    Splice edited = splice_from(url->reference.raw, &rewriter->links, 0);

    rewriter->scratch.length = 0;
    splice_append(&edited, &rewriter->scratch);
    edits_clear(&rewriter->links);
    words_encode(buffer_span(&rewriter->scratch), line_end, &rewriter->links.text);
    edits_commit(&rewriter->links, url->encoded);
}

static void end_field(Consumer *consumer, const Part *part, ScannedField field)
{
    Rewriter *rewriter = (Rewriter *)consumer;

    settle_drafts(rewriter, NULL);
    rewriter->base_is_needed = false;
    if (edits_count(&rewriter->links) == 0)
        return;

    Span line_end = entity_line_end(part->entity);
    if (field.encoded_url != NULL)
        encode_url(rewriter, field.encoded_url, line_end);
    if (field_fits(field.text, rewriter->call->options->limits.header_size))
        field_apply_edits(field.text, line_end, &rewriter->links,
                          edits_of_message(rewriter, part->decodings));
    else
        call_exceed(rewriter->call, LIMIT_HEADER);
    edits_clear(&rewriter->links);
}

typedef struct {
    Edits edits;
    Armour armour;
    bool is_signed;
} Stripping;

static void strip_href(const Reference *reference, void *data)
{
    Stripping *stripping = data;

    stripping->is_signed |= armour_covers(&stripping->armour, reference->whole);
    link_edits_remove_attribute(&stripping->edits, reference);
}

/* With the first href gone a browser would obey the next, so all of them go. */
static void strip_base(Rewriter *rewriter, const Document *document)
{
    Memory *memory = rewriter->call->memory;
    Stripping stripping = {edits_new(memory), {.text = document->view.text}, false};

    html_scan_bases(document_markup(document), &(Sink){strip_href, &stripping, .memory = memory});
    if (!stripping.is_signed) {
        edits_clear(&rewriter->base_element);
        edits_take(&rewriter->base_element, &stripping.edits);
    }
    edits_clear(&stripping.edits);
}

static void apply_to_body(Rewriter *rewriter, const Part *part, Body *body, Edits *edits)
{
    if (!call_has_failed(rewriter->call) &&
        !body_apply_edits(body, edits, edits_of_message(rewriter, part->decodings)))
        call_fail(rewriter->call, BASEMAIL_ERROR_UNSUPPORTED,
                  "the text after a base64 part would be read as data");
    edits_clear(edits);
}

static void end_document(Consumer *consumer, Document *document)
{
    Rewriter *rewriter = (Rewriter *)consumer;

    settle_drafts(rewriter, document->base_href);
    if (rewriter->call->options->strip_base && base_is_usable(document->own_base) &&
        document->passage.keep == BASEMAIL_REASON_NONE && !rewriter->base_is_needed)
        strip_base(rewriter, document);
    rewriter->base_is_needed = false;
    if (edits_count(&rewriter->base_element) > 0)
        edits_take(&rewriter->links, &rewriter->base_element);
    if (edits_count(&rewriter->links) == 0 || call_has_failed(rewriter->call))
        return;
    ascii_view_translate_edits(&document->view, &rewriter->links);
    ascii_view_clear(&document->view);
    apply_to_body(rewriter, document->part, &document->body, &rewriter->links);
}

static void leave(Consumer *consumer, const Part *part)
{
    Rewriter *rewriter = (Rewriter *)consumer;
    const Entity *entity = part->entity;
    Edits *edits = edits_of_message(rewriter, part->decodings);

    if (entity->kind == ENTITY_ENCODED_MESSAGE) {
        apply_to_body(rewriter, part, part->decoded,
                      edits_of_message(rewriter, part->decodings + 1));
        rewriter->decoded_messages.length -= sizeof(Edits);
    } else if (entity->kind != ENTITY_LEAF &&
               edits_find(edits, entity->body.data) < edits_count(edits)) {
        if (size_fields_read_body(entity))
            call_reread(rewriter->call, entity->body.length);
        if (!call_has_failed(rewriter->call))
            size_fields_update_container(entity, edits);
    }
}

void rewrite_input(Span input, const Reviewer *reviewer, Call *call, Rewritten *out)
{
    const BasemailOptions *options = call->options;
    Memory *memory = call->memory;
    bool reads_all = reviewer != NULL || options_retarget(options);
    Rewriter rewriter = {
        .consumer = {.wants_baseless = reads_all || options->count_all,
                     .wants_absolute = reads_all || options->strip_base,
                     .enter = enter,
                     .link = take_link,
                     .end_field = end_field,
                     .end_document = end_document,
                     .leave = leave},
        .call = call,
        .reviewer = reviewer,
        .out = out,
        .decoded_messages = buffer_new(memory),
        .scratch = buffer_new(memory),
        .links = edits_new(memory),
        .base_element = edits_new(memory),
        .drafts = drafts_new(memory),
    };

    walk_input(input, &rewriter.consumer, call);

    /* The running count did not include what transfer encodings add. */
    call_grow(call, out->edits.growth - call->grown);

    for (size_t i = 0; i < BUFFER_COUNT(&rewriter.decoded_messages, Edits); i++)
        edits_clear(BUFFER_ITEMS(&rewriter.decoded_messages, Edits) + i);
    buffer_clear(&rewriter.decoded_messages);
    buffer_clear(&rewriter.scratch);
    edits_clear(&rewriter.links);
    edits_clear(&rewriter.base_element);
    drafts_clear(&rewriter.drafts);
}
