/*
 * What a reader is shown of one message, as a series of calls to a renderer. All text that a
 * renderer gets is valid UTF-8. It is still the sender's, and may hold any control character.
 */
#pragma once

#include "list/describer.h"
#include "present/ledger.h"
#include "target/destination.h"
#include "walk/problem.h"

typedef struct Presentation Presentation;
typedef struct Source Source;
typedef struct Embedding Embedding;

typedef enum {
    SECTION_MESSAGE,    /* the outermost section is this */
    SECTION_SAVED_PAGE, /* or this, where a body that comes first is the page itself */
    SECTION_ATTACHED_MESSAGE,
    SECTION_INVITATION,
    SECTION_SHEET, /* of a saved workbook */
} SectionKind;

typedef struct {
    const char *label; /* such as "From" or "When" */
    Span text;         /* one line */
} Row;

typedef struct {
    SectionKind kind;
    Span title;       /* may be empty */
    bool has_heading; /* if not, it has no rows, and the title is only for a window to show */
    const Row *rows;
    size_t row_count;
} Section;

typedef struct {
    const Part *part;
    Span name;        /* never empty, and never a path */
    Span type;        /* in lower case, of letters, digits and "-.+/" */
    Span description; /* such as "application/pdf, 1.3 MB" */
    Span content;
    bool is_copy;    /* of a part that is shown or embedded as well */
    bool is_offered; /* as a file too; a renderer that only names images can wait for that */
} File;

/* No argument outlasts the call that it is passed to. */
typedef struct {
    /* Sections nest, and all else is in one. */
    void (*begin)(Presentation *presentation, const Section *section);
    void (*end)(Presentation *presentation, SectionKind kind);

    /* A remark on what follows, such as its file name or that it is encrypted. */
    void (*note)(Presentation *presentation, Span text);

    /* HTML or plain text. */
    void (*body)(Presentation *presentation, Source *source);

    /* An image that no body embeds. If this returns false, it is offered as a file. */
    bool (*image)(Presentation *presentation, const File *image);

    /* A download. Those that follow one another make one list. */
    void (*file)(Presentation *presentation, const File *file);

    /*
     * Memory can run out in any of the above. commit() says that all so far is whole. roll_back()
     * asks to drop what came after the last commit() and to close what is open, and is the last
     * call.
     */
    void (*commit)(Presentation *presentation);
    void (*roll_back)(Presentation *presentation);
} Renderer;

/* A renderer embeds this as the first member of its own state. */
struct Presentation {
    Call *call;
    BasemailPageFlags flags;
    const Renderer *renderer;
    Ledger ledger;
    Problems problems; /* a renderer that has no more room adds PROBLEM_FULL */

    size_t repeat_allowance; /* what is left for parts that are written more than once */
    const Embedding *embedding;
    LinkReader reader;
    Buffer url;
    Destination destination;
    Describer describer; /* of links, for the host's callback */
};

void presentation_init(Presentation *presentation, Call *call, BasemailPageFlags flags,
                       const Renderer *renderer);
void presentation_clear(Presentation *presentation);

static inline bool presentation_may_go_on(const Presentation *presentation)
{
    return !problems_have(presentation->problems, PROBLEM_FULL) &&
           !call_has_failed(presentation->call);
}

static inline void presentation_commit(Presentation *presentation)
{
    if (!presentation->call->memory->exhausted)
        presentation->renderer->commit(presentation);
}

/* The writing of one part into another. They nest. */
struct Embedding {
    Presentation *presentation;
    const Part *part; /* NULL for a document in an attribute */
    const Embedding *outer;
    unsigned depth;
    size_t charged; /* to the allowance for repeats; 0 for a first use */
};

/*
 * Marks @part as embedded. False if it would contain itself or is past the allowance, and there is
 * then nothing to end.
 */
bool embedding_begin(Embedding *embedding, Presentation *presentation, const Part *part);
void embedding_end(Embedding *embedding, size_t written);
