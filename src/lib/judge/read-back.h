/*
 * The check that an edit changes its link and nothing else.
 *
 * The edits of a passage are spliced in and the result is scanned. It must have the same references
 * in the same places, the edited ones with the URLs that were intended, and the same encoded-words,
 * quote depths and ends of style elements. Where it does not, the nearest edit is withdrawn and the
 * rest are read again.
 */
#pragma once

#include "bytes/edits.h"
#include "judge/link.h"

typedef enum {
    DRAFT_STANDS,
    DRAFT_BLAMED, /* it is in the text that is being read, and will not be in the next */
    DRAFT_WITHDRAWN,
} DraftState;

/* The edits of one link, until they have been read back. */
typedef struct {
    guint32 offset;    /* of the reference in its passage */
    guint32 edits_end; /* they start where those of the draft before it end */
    guint32 digest;    /* of the URL that is intended */
    guint8 state;
    guint8 changes; /* the BasemailChanges that it makes */
} Draft;

typedef struct {
    const Passage *passage;
    Buffer list; /* of Draft, in the order of the text */
    Edits edits;
    Buffer scratch;
} Drafts;

#define MOST_TRIALS 3

/* The references whose edits fail when all are made. They are found when the first is in doubt. */
typedef struct {
    Buffer offsets; /* of guint32; without memory until then */
    size_t next;
} Failures;

/* How to scan a passage again, and what has come of that. */
typedef struct Proofs {
    Language language; /* of the passage as a whole */
    /* Reports every reference in @text, which is the passage or a splice of it. */
    void (*scan)(const void *data, Span text, const Sink *sink);
    const void *data;
    bool is_plain_field;          /* it is a header with no trace of an encoded-word */
    Failures usual;               /* of the edits that a rewrite makes by itself */
    Failures trials[MOST_TRIALS]; /* of each trial URL */
} Proofs;

static inline void proofs_clear(Proofs *proofs)
{
    buffer_clear(&proofs->usual.offsets);
    for (size_t i = 0; i < MOST_TRIALS; i++)
        buffer_clear(&proofs->trials[i].offsets);
}

/* What a language needs of the check. */
typedef struct {
    /*
     * The bytes of a reference that its surroundings may depend on; NULL for all. A reference with
     * none of them is inert: it can be resolved unchecked. What comes from a base is escaped.
     */
    const char *active;
    /*
     * These stand for the URLs that a host may write: a plain one, and one that closes whatever was
     * left open before it. A relative one is put after the link's own URL, to close what that
     * opens.
     */
    const char *trials[MOST_TRIALS];
} LanguageRisks;

extern const LanguageRisks language_risks[];

bool link_has_active_bytes(const Link *link);

static inline bool link_is_inert(const Link *link)
{
    const Proofs *proofs = link->passage->proofs;

    if (language_risks[proofs->language].active == NULL)
        return proofs->is_plain_field && link->is_absolute;
    /* A reference with an active byte counts as having escapes, so most need no second look. */
    return !reading_has_escapes(link->own) || !link_has_active_bytes(link);
}

/* Whether @link is inert even if a new target cuts pieces out of it. */
bool link_is_inert_when_cut(const Link *link);

/* Whether the usual edit of @link must be read back. */
static inline bool link_needs_read_back(const Link *link)
{
    return link->retargeted.changes != BASEMAIL_CHANGE_NONE ? !link_is_inert_when_cut(link)
                                                            : !link_is_inert(link);
}

Drafts drafts_new(Memory *memory);
void drafts_clear(Drafts *drafts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Drafts, drafts_clear)

/* Drafts the absolute @replacement for @link or, if that has no data, its usual edit. */
void drafts_add(Drafts *drafts, const Link *link, Span replacement);

/* Withdraws the drafts that fail. The number of rounds has a constant bound. */
void drafts_read_back(Drafts *drafts);

static inline size_t drafts_count(const Drafts *drafts)
{
    return BUFFER_COUNT(&drafts->list, Draft);
}

static inline Draft *drafts_get(const Drafts *drafts, size_t index)
{
    return BUFFER_ITEMS(&drafts->list, Draft) + index;
}

/* The edits of @draft, as a splice that has no source. */
static inline Splice drafts_splice(const Drafts *drafts, const Draft *draft)
{
    return (Splice){.edits = &drafts->edits,
                    .first = draft > drafts_get(drafts, 0) ? draft[-1].edits_end : 0,
                    .last = draft->edits_end};
}
