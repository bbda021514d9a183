/* A page while it is being written: its output, and what goes in its head and its notices. */
#pragma once

#include "page/writer.h"
#include "present/source.h"

typedef struct {
    Presentation presentation;
    Writer *writer;
    bool is_saved_page; /* with nothing of ours around it */
    size_t held_images;
    size_t boxes;
    size_t font_rules;

    /* These go in the head. */
    bool has_document; /* of a sender's, whose doctype the page takes */
    Buffer doctype;
    Buffer title;
    Writer *fonts;
} Page;

void page_init(Page *page, Call *call, BasemailPageFlags flags, const Renderer *renderer);
void page_clear(Page *page);

static inline Page *page_of(const Source *source)
{
    return (Page *)source->presentation;
}

/* Whether work on the page may go on. Once the page is full, it stays so. */
static inline bool page_has_room(Page *page)
{
    if (!writer_has_room(page->writer) && writer_is_full(page->writer))
        problems_add(&page->presentation.problems, PROBLEM_FULL);
    return presentation_may_go_on(&page->presentation);
}

/* The first plain @title that is offered and is not blank becomes that of the page. */
void page_offer_title(Page *page, Span title);
