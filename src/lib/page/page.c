#include "page/page.h"

/* What is kept back for the last step of text, the head, the notices and the tags that close the
 * page. */
#define RESERVE ((size_t)64 << 10)
#define MAX_TITLE 1000

void page_init(Page *page, Call *call, BasemailPageFlags flags, const Renderer *renderer)
{
    Memory *memory = call->memory;
    size_t allowance = MIN(call->growth_allowance, G_MAXSSIZE / 2);

    *page = (Page){
        .writer = writer_new(memory, call->input.length + allowance - MIN(allowance / 2, RESERVE)),
        .doctype = buffer_new(memory),
        .title = buffer_new(memory),
    };
    page->fonts = writer_new_piece(page->writer);
    presentation_init(&page->presentation, call, flags, renderer);
}

void page_clear(Page *page)
{
    buffer_clear(&page->doctype);
    buffer_clear(&page->title);
    writer_free(page->fonts);
    writer_free(page->writer);
    presentation_clear(&page->presentation);
}

void page_offer_title(Page *page, Span title)
{
    if (page->title.length == 0)
        buffer_append(&page->title, span_head_utf8(span_trim(title), MAX_TITLE));
}
