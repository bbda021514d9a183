#include "judge/verdict.h"

#include "judge/read-back.h"

/* Why the relative @link cannot be made absolute, wherever it stands. */
static BasemailReason judge_relative(const Link *link)
{
    const Base *base = link->base;

    if (link->lacks.length > 0 && link->passage->call->options->default_scheme != NULL)
        return BASEMAIL_REASON_NONE;
    if (link->form != BASEMAIL_REASON_NONE)
        return link->form;
    if (base == NULL)
        return BASEMAIL_REASON_NO_BASE;
    if (!base_is_usable(base))
        return base->refusal;
    if (base->has_uncertain_query && (link->url.length == 0 || *link->url.data == '#'))
        return BASEMAIL_REASON_CHARSET;
    /* The reference is relative in UTF-8 but not in its own bytes, if those do not convert. */
    if (link->own != link->utf8 && url_is_absolute(link->own->url, base->url.rules))
        return BASEMAIL_REASON_CHARSET;
    return base_needs_respelling(base, link->url, link->reference->role == ROLE_BASE)
               ? BASEMAIL_REASON_AMBIGUOUS
               : BASEMAIL_REASON_NONE;
}

/* Why no byte of @link may change, whatever its form; or NONE. */
static inline BasemailReason find_protection(const Link *link)
{
    Passage *passage = link->passage;

    if (link->reference->has_unknown_base)
        return BASEMAIL_REASON_AMBIGUOUS;
    if (passage->keep == BASEMAIL_REASON_NONE && passage->armour.text.data != NULL &&
        armour_covers(&passage->armour, link->reference->raw))
        return BASEMAIL_REASON_SIGNED;
    /* This is a field that gives the base, so an edit would change what the other links mean. */
    return passage->keep == BASEMAIL_REASON_NO_BASE && link->is_absolute ? BASEMAIL_REASON_MARKUP
                                                                         : passage->keep;
}

static void keep(Link *link, BasemailReason reason)
{
    link->reason = reason;
    link->action = reason != BASEMAIL_REASON_NONE ? BASEMAIL_ACTION_KEPT : BASEMAIL_ACTION_RESOLVED;
}

/* Judges as far as no other link has a say. */
static inline void judge_alone(Link *link, const Reference *reference, Passage *passage,
                               LinkReader *reader)
{
    link_read(link, reference, passage, reader);
    if (link->is_absolute && link->retargeted.changes == BASEMAIL_CHANGE_NONE)
        return;

    BasemailReason reason = link->is_absolute ? BASEMAIL_REASON_NONE : judge_relative(link);
    keep(link, reason != BASEMAIL_REASON_NONE ? reason : find_protection(link));
}

/* Edits in doubt */

/* A scan that drafts the edits of a whole passage, ahead of the one that is under way. */
typedef struct {
    const char *trial; /* NULL for the usual edits */
    Passage passage;
    LinkReader reader;
    Drafts drafts;
    Buffer url;
} Drafting;

static bool is_appended(const char *trial)
{
    return !url_is_absolute(span_of_string(trial), URL_RFC3986);
}

static void draft_reference(const Reference *reference, void *data)
{
    Drafting *drafting = data;
    Link link;

    if (call_has_failed(drafting->passage.call))
        return;
    judge_alone(&link, reference, &drafting->passage, &drafting->reader);
    if (drafting->trial == NULL) {
        if (link.action == BASEMAIL_ACTION_RESOLVED && link_needs_read_back(&link))
            drafts_add(&drafting->drafts, &link, (Span){NULL, 0});
    } else if (!link_is_inert(&link) && find_protection(&link) == BASEMAIL_REASON_NONE) {
        drafting->url.length = 0;
        if (is_appended(drafting->trial) && !link_append_url(&link, &drafting->url))
            buffer_append(&drafting->url, link.url);
        buffer_append(&drafting->url, span_of_string(drafting->trial));
        drafts_add(&drafting->drafts, &link, buffer_span(&drafting->url));
    }
}

static void find_failures(const Passage *passage, const char *trial, Buffer *offsets)
{
    const Proofs *proofs = passage->proofs;
    Memory *memory = passage->call->memory;
    Drafting drafting = {trial, *passage, .drafts = drafts_new(memory), .url = buffer_new(memory)};

    drafting.passage.armour.block = (Span){NULL, 0};
    link_reader_init(&drafting.reader, memory);
    proofs->scan(proofs->data, passage->view->text,
                 &(Sink){draft_reference, &drafting, .memory = memory});
    drafts_read_back(&drafting.drafts);
    *offsets = buffer_new(memory);
    for (size_t i = 0; i < drafts_count(&drafting.drafts); i++) {
        if (drafts_get(&drafting.drafts, i)->state == DRAFT_WITHDRAWN)
            BUFFER_PUSH(offsets, drafts_get(&drafting.drafts, i)->offset);
    }
    link_reader_clear(&drafting.reader);
    drafts_clear(&drafting.drafts);
    buffer_clear(&drafting.url);
}

NEVER_INLINE bool fails(const Link *link, const char *trial, Failures *failures)
{
    const Passage *passage = link->passage;
    size_t offset = (size_t)(link->reference->raw.data - passage->view->text.data);

    if (failures->offsets.memory == NULL)
        find_failures(passage, trial, &failures->offsets);

    const guint32 *offsets = BUFFER_ITEMS(&failures->offsets, guint32);
    size_t count = BUFFER_COUNT(&failures->offsets, guint32);

    while (failures->next < count && offsets[failures->next] < offset)
        failures->next++;
    return failures->next < count && offsets[failures->next] == offset;
}

NEVER_INLINE void judge_ties(Link *link, Related *related)
{
    Span written = link->own->written;
    Tie tie = link->reference->role == ROLE_LOCATION
                  ? (Tie){NULL, related_check_location(related, written)}
                  : related_tie_reference(related, (Span[]){link->utf8->written, written},
                                          link->resolves ? link->base : NULL,
                                          link->action == BASEMAIL_ACTION_KEPT);

    link->target = tie.target;
    if (link->action == BASEMAIL_ACTION_RESOLVED)
        keep(link, tie.keep);

    /* The name of a part is no host, and a Content-ID is no URL at all. */
    if (tie.target != NULL) {
        link->lacks.length = 0;
        link->retargeted = (Retargeted){0};
    }
    link->resolves &= tie.keep != BASEMAIL_REASON_CONTENT_ID;
}

void link_judge(Link *link, const Reference *reference, Passage *passage, LinkReader *reader)
{
    judge_alone(link, reference, passage, reader);
    if (link->action == BASEMAIL_ACTION_RESOLVED && passage->proofs != NULL &&
        link_needs_read_back(link) && fails(link, NULL, &passage->proofs->usual))
        keep(link, BASEMAIL_REASON_MARKUP);
    if (passage->related != NULL && !link->is_absolute && reference->role != ROLE_BASE)
        judge_ties(link, passage->related);
}

BasemailReason link_refusal(const Link *link)
{
    Proofs *proofs = link->passage->proofs;
    BasemailReason protection = find_protection(link);

    if (protection != BASEMAIL_REASON_NONE || proofs == NULL || link_is_inert(link))
        return protection;

    const char *const *trials = language_risks[proofs->language].trials;
    for (size_t i = 0; i < MOST_TRIALS && trials[i] != NULL; i++) {
        /* What one link leaves open, a URL in the place of any later one could close. */
        if (fails(link, trials[i], &proofs->trials[i]) ||
            (proofs->trials[i].next > 0 && is_appended(trials[i])))
            return BASEMAIL_REASON_MARKUP;
    }
    return BASEMAIL_REASON_NONE;
}
