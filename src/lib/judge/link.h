/* A reference in its passage, and the URL that it means, whether or not it may be edited. */
#pragma once

#include "base/scope.h"
#include "judge/anchors.h"
#include "judge/armour.h"
#include "judge/related.h"
#include "judge/utf8-reading.h"
#include "target/retarget.h"

/* One header field or one body: all that decides what becomes of the references in it. */
typedef struct {
    Call *call;
    const AsciiView *view;
    const Base *own_base;  /* one that hides that of the scope; or NULL */
    const Scope *scope;    /* or NULL, for no base */
    BasemailReason keep;   /* why nothing here may change, or NONE */
    Related *related;      /* or NULL */
    Armour armour;         /* without text in a header */
    Anchors *anchors;      /* NULL outside HTML */
    struct Proofs *proofs; /* NULL if the links are only to be shown, and no edit is tried */
} Passage;

/* The base around the passage's own, which is the one for a base element; or NULL. */
static inline const Base *passage_outer_base(const Passage *passage)
{
    return passage->scope != NULL ? scope_base(passage->scope) : NULL;
}

static inline const Base *passage_base(const Passage *passage)
{
    return passage->own_base != NULL ? passage->own_base : passage_outer_base(passage);
}

/* Where a reference is unescaped. It serves one reference after another. */
typedef struct {
    Reading own; /* in the bytes of the passage, which edits must use */
    Utf8Reading utf8;
    Retargeter retargeter; /* without a call until it is first needed */
    Buffer meaning;        /* what it is given */
} LinkReader;

void link_reader_init(LinkReader *reader, Memory *memory);
void link_reader_clear(LinkReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LinkReader, link_reader_clear)

/* A reference that has been read and judged. It lasts until its reader reads the next one. */
typedef struct {
    const Reference *reference;
    Passage *passage;
    const Base *base; /* or NULL */
    Reading *own;
    const Reading *utf8; /* the same one, if the reference is ASCII */

    /* What it means: */
    Span url; /* unescaped and in UTF-8, but not resolved */
    bool is_absolute;
    bool resolves;       /* it means a URL under the base, even if it stays */
    BasemailReason form; /* what sets it apart from an ordinary relative URL, or NONE */
    Span lacks; /* ":" or "://" if it means a URL once a scheme and this are put before it */
    const Entity *target;  /* the related part that it names; not looked up if it is absolute */
    Retargeted retargeted; /* where the options make it lead instead, if that has changes */

    /* What a rewrite does with it: */
    BasemailAction action;
    BasemailReason reason;
} Link;

/* Fills in what @reference means by itself: all but the part that it names. */
void link_read(Link *link, const Reference *reference, Passage *passage, LinkReader *reader);

/* Whether @link would lead elsewhere if it stayed as it is and the base element went. */
bool link_leans_on_base(const Link *link);

/* Appends the absolute URL that @link means, or that the options make of that. False if it means
 * none. */
bool link_append_url(const Link *link, Buffer *out);
