#include "page/render.h"

#include "bytes/search.h"
#include "page/direction.h"
#include "page/plain-text.h"
#include "page/sanitise/document.h"
#include "page/sanitise/resource.h"
#include "page/shell.h"
#include "present/present.h"

/* A photo that is shown is in the page twice. Those past this much are only downloads. */
#define MOST_PHOTOS ((size_t)20 << 20)

/* A place in the output, and what is open there. */
typedef struct {
    WriterMark mark;
    size_t articles;
    bool in_list;
} Position;

typedef struct {
    Page page;
    Position now; /* its mark is not kept up */
    Position committed;
    WriterMark notices;
    size_t copied;
    size_t photos;

    bool may_be_whole;
    bool is_whole; /* the output is a saved page, with nothing of ours around it */
    Writer *corner_files;
    size_t file_count;
} Layout;

/* Returns the writer, once it is ready for anything but a file. */
static Writer *end_list(Layout *layout)
{
    if (layout->now.in_list)
        writer_close_line(layout->is_whole ? layout->corner_files : layout->page.writer, "ul");
    layout->now.in_list = false;
    return layout->page.writer;
}

static void write_label(Writer *out, Span text)
{
    writer_open(out, "bdi", NULL);
    /* Addresses and file names run from left to right, in whatever script the names are. */
    if (direction_may_vary(text) && search_any(text.data, span_end(text), "@.") < span_end(text))
        writer_set(out, "dir", "ltr");
    writer_text(out, text, AS_LABEL);
    writer_close(out, "bdi");
}

static void write_heading(Writer *out, const Section *section)
{
    const char *element = section->kind == SECTION_MESSAGE ? "h1" : "h2";

    writer_open(out, "header", NULL);
    if (section->title.length > 0) {
        writer_open(out, element, NULL);
        direction_write(out, section->title);
        writer_text(out, section->title, AS_LABEL);
        writer_close_line(out, element);
    }
    for (size_t i = 0; i < section->row_count && writer_has_room(out); i++) {
        writer_open(out, "div", "field");
        writer_open(out, "span", NULL);
        writer_words(out, section->rows[i].label);
        writer_words(out, ":");
        writer_close(out, "span");
        writer_words(out, " ");
        write_label(out, section->rows[i].text);
        writer_close_line(out, "div");
    }
    writer_open(out, "hr", NULL);
    writer_set(out, "hidden", "");
    writer_close_line(out, "header");
}

static bool is_outermost(SectionKind kind)
{
    return kind == SECTION_MESSAGE || kind == SECTION_SAVED_PAGE;
}

static void begin(Presentation *presentation, const Section *section)
{
    Layout *layout = (Layout *)presentation;
    Writer *out = end_list(layout);

    if (is_outermost(section->kind)) {
        layout->may_be_whole =
            section->kind == SECTION_SAVED_PAGE && !(presentation->flags & BASEMAIL_PAGE_BOXED);
        page_offer_title(&layout->page, section->title);
    } else {
        writer_open(out, "article", NULL);
        layout->now.articles++;
    }
    if (section->has_heading)
        write_heading(out, section);
    if (is_outermost(section->kind) && !presentation->call->memory->exhausted)
        layout->notices = writer_mark(out);
}

static void end(Presentation *presentation, SectionKind kind)
{
    Layout *layout = (Layout *)presentation;
    Writer *out = end_list(layout);

    if (!is_outermost(kind)) {
        writer_close_line(out, "article");
        layout->now.articles--;
    }
}

static void note(Presentation *presentation, Span text)
{
    Writer *out = end_list((Layout *)presentation);

    writer_open(out, "p", "note");
    write_label(out, text);
    writer_close_line(out, "p");
}

static void body(Presentation *presentation, Source *source)
{
    Layout *layout = (Layout *)presentation;
    Writer *out = end_list(layout);
    bool is_whole = layout->may_be_whole && writer_since(out, WRITER_START) == 0;

    layout->may_be_whole = false;
    if (!source->is_html) {
        plain_text_write(source, out);
    } else if (is_whole) {
        layout->is_whole = true;
        document_write_whole(source, out);
    } else {
        document_write_boxed(source, out);
    }
}

static bool image(Presentation *presentation, const File *file)
{
    Layout *layout = (Layout *)presentation;
    size_t photos = layout->photos + (file->is_offered ? file->content.length : 0);

    if (photos > MIN(MOST_PHOTOS, presentation->repeat_allowance / 2))
        return false;
    layout->photos = photos;

    Writer *out = end_list(layout);
    WriterMark start = writer_mark(out);

    writer_open(out, "figure", NULL);
    resource_write_part_id(file->part, out);
    writer_open(out, "img", NULL);
    writer_set(out, "alt", "image");
    writer_set(out, "src", "");
    resource_write_file(&layout->page, file, true, out);
    writer_open(out, "figcaption", NULL);
    write_label(out, file->name);
    writer_words(out, " (");
    writer_text(out, file->description, AS_TEXT);
    writer_words(out, ")");
    writer_close(out, "figcaption");
    writer_close_line(out, "figure");
    return writer_commit(out, start);
}

/* A download of what is also shown must leave room for all that is not yet in the page at all. */
static bool admit_copy(Layout *layout, size_t size)
{
    Presentation *presentation = &layout->page.presentation;
    const Call *call = presentation->call;
    size_t written = writer_since(layout->page.writer, WRITER_START);
    size_t first_uses = written - MIN(written, layout->copied);
    size_t to_come = call->input.length - MIN(call->input.length, first_uses);
    size_t encoded = size / 3 * 4;

    if (encoded > presentation->repeat_allowance ||
        call->memory->used + encoded + to_come / 2 * 3 > call->memory->limit / 8 * 7) {
        problems_add(&presentation->problems, PROBLEM_REPEATS);
        return false;
    }
    layout->copied += encoded;
    presentation->repeat_allowance -= encoded;
    return true;
}

static void download(Presentation *presentation, const File *file)
{
    Layout *layout = (Layout *)presentation;
    Writer *out = layout->is_whole ? layout->corner_files : layout->page.writer;
    WriterMark start = writer_mark(out);

    if (file->is_copy && !admit_copy(layout, file->content.length))
        return;
    if (!layout->now.in_list)
        writer_open(out, "ul", "files");
    writer_open(out, "li", NULL);
    if (!ledger_has(&presentation->ledger, file->part, PART_SHOWN))
        resource_write_part_id(file->part, out);
    writer_open(out, "a", NULL);
    writer_attribute(out, SPAN("download"), file->name, AS_LABEL);
    writer_set(out, "href", "");
    resource_write_file(&layout->page, file, false, out);
    write_label(out, file->name);
    writer_close(out, "a");
    writer_words(out, " ");
    writer_open(out, "small", NULL);
    writer_text(out, file->description, AS_TEXT);
    writer_close(out, "small");
    writer_close_line(out, "li");
    if (writer_commit(out, start)) {
        layout->now.in_list = true;
        layout->file_count++;
    }
}

static void commit(Presentation *presentation)
{
    Layout *layout = (Layout *)presentation;

    layout->committed = layout->now;
    layout->committed.mark = writer_mark(layout->page.writer);
    page_has_room(&layout->page);
}

static void roll_back(Presentation *presentation)
{
    Layout *layout = (Layout *)presentation;
    Page *page = &layout->page;

    layout->now = layout->committed;
    writer_roll_back(page->writer, layout->now.mark);
    writer_roll_back(page->fonts, WRITER_START);
    if (layout->is_whole) {
        writer_roll_back(layout->corner_files, WRITER_START);
        layout->file_count = 0;
        layout->now.in_list = false;
    }
    end_list(layout);
    while (layout->now.articles > 0)
        end(presentation, SECTION_ATTACHED_MESSAGE);
}

GBytes *render_page(Span input, BasemailPageFlags flags, Call *call, Problems *problems)
{
    static const Renderer renderer = {begin, end, note, body, image, download, commit, roll_back};
    Layout layout = {0};
    Page *page = &layout.page;

    page_init(page, call, flags, &renderer);
    layout.corner_files = writer_new_piece(page->writer);
    present_input(&page->presentation, input);
    if (writer_is_full(page->writer))
        problems_add(&page->presentation.problems, PROBLEM_FULL);
    writer_lift_limit(page->writer);
    if (layout.is_whole && layout.committed.mark.position > 0)
        shell_finish_saved_page(page, layout.corner_files, layout.file_count);
    else
        shell_finish_message(page, layout.notices);
    *problems = page->presentation.problems;

    GBytes *bytes = writer_finish(page->writer);
    writer_free(layout.corner_files);
    page_clear(page);
    return bytes;
}
