/* A page while it is being written: its output, its limits, and what became of each part. */
#pragma once

#include "page/writer.h"
#include "walk/part.h"

/* Why a page shows less than its message. */
typedef enum {
    PROBLEM_LIMIT,
    PROBLEM_FULL,
    PROBLEM_REPEATS,
    PROBLEM_CUT_SHORT,
    PROBLEM_NO_PARTS,
    PROBLEM_ENCODING,
    PROBLEM_ABSENT_PART,
    PROBLEM_BLANK,
    PROBLEM_COUNT,
} Problem;

typedef enum {
    PART_SHOWN = 1 << 0, /* or passed over for a better alternative */
    PART_EMBEDDED = 1 << 1,
    PART_LINKED = 1 << 2,
} PartMark;

/* The parts of one MIME tree. An attached message in a transfer encoding has a tree of its own. */
typedef struct {
    const Part *root;
    size_t first_number;
} PartNumbers;

typedef struct Embedding Embedding;

typedef struct {
    Call *call;
    BasemailPageFlags flags;
    Writer *writer;
    size_t repeat_allowance; /* what is left for parts that are embedded more than once */
    const Embedding *embedding;

    Buffer trees; /* of PartNumbers, for each tree that the walk is in */
    Buffer marks; /* a byte of PartMark for each part, by its number */
    LinkReader reader;
    Buffer url;

    unsigned problems; /* a bit for each */
    size_t held_images;
    size_t boxes;
    size_t font_rules;
    bool shows_content; /* text or an image was written since this was last cleared */

    /* These go in the head. */
    bool has_document; /* of a sender's, whose doctype the page takes */
    Buffer doctype;
    Buffer title;
    Writer *fonts;
} Page;

void page_init(Page *page, Call *call, BasemailPageFlags flags);
void page_clear(Page *page);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Page, page_clear)

static inline void page_note_problem(Page *page, Problem problem)
{
    page->problems |= 1U << problem;
}

static inline bool page_has_problem(const Page *page, Problem problem)
{
    return (page->problems & 1U << problem) != 0;
}

/* Reports a problem if @body could not be decoded in full. */
void page_check_body(Page *page, const Body *body);

/* Appends a sentence for the reader. It has no character that HTML would need escaped. */
void page_append_problem(const Page *page, Problem problem, Buffer *out);

/* Whether work on the page may go on. Once the page is full, it stays so. */
static inline bool page_has_room(Page *page)
{
    return writer_has_room(page->writer) && !call_has_failed(page->call);
}

/* Writes a sender's @text to @out, which is the page's writer or a piece. */
void page_write_text(Page *page, Writer *out, Span text, TextKind kind);

/* The first plain @title that is offered and is not blank becomes that of the page. */
void page_offer_title(Page *page, Span title);

/* Gives numbers to @root, the outermost part of a tree, and to all within it. */
void page_enter_tree(Page *page, const Part *root);

/* No other part of the message has the same. */
size_t page_part_number(const Page *page, const Part *part);

void page_mark(Page *page, const Part *part, PartMark mark);
bool page_is_marked(const Page *page, const Part *part, unsigned marks);

/* The writing of one part into another. They nest. */
struct Embedding {
    Page *page;
    const Part *part; /* NULL for a document in an attribute */
    const Embedding *outer;
    unsigned depth;
    size_t charged; /* to the allowance for repeats; 0 for a first use */
};

/* False if @part would contain itself or is past the allowance. There is then nothing to end. */
bool embedding_begin(Embedding *embedding, Page *page, const Part *part);
void embedding_end(Embedding *embedding, size_t written);
