#include "page/page.h"

/* What is kept back for the last step of text, the head, the notices and the tags that close the
 * page. */
#define RESERVE ((size_t)64 << 10)
#define MAX_TITLE 1000
/* Each level of frames or imports is encoded once more, and so grows by a third. */
#define MAX_EMBEDDING_DEPTH 10
/* The least that a repeat is charged, since even an empty part takes time to open. */
#define REPEAT_COST 128

void page_init(Page *page, Call *call, BasemailPageFlags flags)
{
    Memory *memory = call->memory;
    size_t allowance = MIN(call->growth_allowance, G_MAXSSIZE / 2);

    *page = (Page){
        .call = call,
        .flags = flags,
        .writer = writer_new(memory, call->input.length + allowance - MIN(allowance / 2, RESERVE)),
        .repeat_allowance = allowance / 2,
        .trees = buffer_new(memory),
        .marks = buffer_new(memory),
        .url = buffer_new(memory),
        .doctype = buffer_new(memory),
        .title = buffer_new(memory),
    };
    page->fonts = writer_new_piece(page->writer);
    link_reader_init(&page->reader, memory);
}

void page_clear(Page *page)
{
    Buffer *buffers[] = {&page->trees, &page->marks, &page->url, &page->doctype, &page->title};

    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++)
        buffer_clear(buffers[i]);
    writer_free(page->fonts);
    writer_free(page->writer);
    link_reader_clear(&page->reader);
}

void page_check_body(Page *page, const Body *body)
{
    Encoding encoding = body->entity->encoding;

    if (encoding == ENCODING_UNKNOWN || (encoding == ENCODING_BASE64 && body->doubtful))
        page_note_problem(page, PROBLEM_ENCODING);
}

void page_append_problem(const Page *page, Problem problem, Buffer *out)
{
    static const char sentences[PROBLEM_COUNT][112] = {
        [PROBLEM_LIMIT] = "Some of this message is missing here, because it is ",
        [PROBLEM_FULL] = "The end of this message is missing here, because the page would grow "
                         "past its size limit.",
        [PROBLEM_REPEATS] = "Some images, styles or frames are missing here, because they are "
                            "repeated or nested too often.",
        [PROBLEM_CUT_SHORT] = "This message may have been cut short: its closing boundary is "
                              "missing.",
        [PROBLEM_NO_PARTS] = "This message is damaged: its parts cannot be told apart, so it is "
                             "shown as it was written.",
        [PROBLEM_ENCODING] = "The encoding of a part is damaged or unknown, so some of that part "
                             "may be missing or garbled.",
        [PROBLEM_ABSENT_PART] = "An image is missing here, because it is not in the message.",
        [PROBLEM_BLANK] = "This page has no text or image of its own. It may have needed a script.",
    };

    buffer_append(out, span_of_string(sentences[problem]));
    if (problem == PROBLEM_LIMIT) {
        buffer_append(out, span_of_string(page->call->omission->message));
        buffer_append_byte(out, '.');
    }
}

void page_write_text(Page *page, Writer *out, Span text, TextKind kind)
{
    if (!page->shows_content)
        page->shows_content = skip_spaces(text.data, span_end(text)) < span_end(text);
    writer_text(out, text, kind);
}

void page_offer_title(Page *page, Span title)
{
    if (page->title.length == 0)
        buffer_append(&page->title, span_head_utf8(span_trim(title), MAX_TITLE));
}

void page_enter_tree(Page *page, const Part *root)
{
    PartNumbers numbers = {root, page->marks.length};
    size_t count = root->entity->descendants + 1;
    char *marks = buffer_reserve(&page->marks, count);

    if (marks == NULL)
        return;
    memset(marks, 0, count);
    page->marks.length += count;
    page->trees.length = root->decodings * sizeof numbers;
    BUFFER_PUSH(&page->trees, numbers);
}

size_t page_part_number(const Page *page, const Part *part)
{
    const PartNumbers *numbers = BUFFER_ITEMS(&page->trees, PartNumbers) + part->decodings;

    return numbers->first_number + (size_t)(part - numbers->root);
}

void page_mark(Page *page, const Part *part, PartMark mark)
{
    BUFFER_ITEMS(&page->marks, guint8)[page_part_number(page, part)] |= (guint8)mark;
}

bool page_is_marked(const Page *page, const Part *part, unsigned marks)
{
    return (BUFFER_ITEMS(&page->marks, guint8)[page_part_number(page, part)] & marks) != 0;
}

/* What @size bytes come to in the page, if each enclosing part is encoded in base64. */
static size_t final_size(const Embedding *embedding, size_t size)
{
    for (unsigned level = 1; level < embedding->depth; level++)
        size += MIN(size / 3, G_MAXSIZE - size);
    return size;
}

/* Repeats draw on an allowance of their own, so that they leave room for every part's first use. */
bool embedding_begin(Embedding *embedding, Page *page, const Part *part)
{
    const Embedding *outer = page->embedding;
    bool is_repeat = part != NULL && page_is_marked(page, part, PART_EMBEDDED);

    for (const Embedding *open = outer; open != NULL && part != NULL; open = open->outer) {
        if (open->part == part)
            return false;
    }
    *embedding = (Embedding){page, part, outer, outer != NULL ? outer->depth + 1 : 0, 0};
    if (is_repeat)
        embedding->charged = final_size(embedding, part->entity->body.length + REPEAT_COST);
    if (embedding->depth > MAX_EMBEDDING_DEPTH || embedding->charged > page->repeat_allowance) {
        page_note_problem(page, PROBLEM_REPEATS);
        return false;
    }
    page->repeat_allowance -= embedding->charged;
    if (part != NULL)
        page_mark(page, part, PART_EMBEDDED);
    page->embedding = embedding;
    return true;
}

void embedding_end(Embedding *embedding, size_t written)
{
    Page *page = embedding->page;
    size_t cost = final_size(embedding, written);

    if (embedding->charged > 0 && cost > embedding->charged)
        page->repeat_allowance -= MIN(page->repeat_allowance, cost - embedding->charged);
    page->embedding = embedding->outer;
}
