#include "page/shell.h"

#include "page/escape.h"
#include "page/style-sheets.h"

#define MAX_DOCTYPE 256

void shell_append_doctype(Span doctype, Buffer *out)
{
    Span inside = span_skip(doctype, strlen("<!doctype"));

    inside.length -= span_ends(inside, SPAN(">")) ? 1 : 0;
    APPEND(out, "<!DOCTYPE");
    /* This one asks for quirks mode, as the lack of a doctype does. */
    if (inside.length == 0 || inside.length > MAX_DOCTYPE)
        inside = SPAN(" html PUBLIC \"-//W3C//DTD HTML 4.01 Transitional//EN\"");
    for (size_t i = 0; i < inside.length; i++) {
        bool is_plain =
            g_ascii_isalnum(inside.data[i]) || byte_is_one_of(inside.data[i], "\"'-/:.");

        buffer_append(out, is_plain ? (Span){inside.data + i, 1} : SPAN(" "));
    }
    APPEND(out, ">\n");
}

void shell_append_guards(BasemailPageFlags flags, Buffer *out)
{
    APPEND(out, "<meta charset=\"utf-8\">\n<meta http-equiv=\"Content-Security-Policy\" "
                "content=\"default-src 'none'; base-uri 'none'; form-action 'none'; "
                "frame-src data:; media-src data:; ");
    if (flags & BASEMAIL_PAGE_REMOTE)
        APPEND(out, "img-src data: http: https:; font-src data: http: https:; "
                    "style-src 'unsafe-inline' data: http: https:");
    else
        APPEND(out, "img-src data:; font-src data:; style-src 'unsafe-inline' data:");
    APPEND(out, "\">\n<meta name=\"referrer\" content=\"no-referrer\">\n"
                "<meta http-equiv=\"x-dns-prefetch-control\" content=\"off\">\n");
}

static void append_title(Span title, Buffer *out)
{
    APPEND(out, "<title>");
    buffer_append(out, title.length > 0 ? title : SPAN("No subject"));
    APPEND(out, "</title>\n");
}

void shell_append_opening(Span doctype, BasemailPageFlags flags, Span title, Span more_head,
                          Buffer *out)
{
    buffer_append(out, doctype.length > 0 ? doctype : SPAN("<!DOCTYPE html>\n"));
    APPEND(out, "<html><head>");
    shell_append_guards(flags, out);
    APPEND(out, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    append_title(title, out);
    APPEND(out, "<style>" PAGE_CSS "</style>\n");
    buffer_append(out, more_head);
    APPEND(out, "</head><body><main>\n");
}

static void append_count(size_t count, const char *one, const char *many, Buffer *out)
{
    buffer_append_number(out, count);
    buffer_append(out, span_of_string(count == 1 ? one : many));
}

static void append_notices(const Page *page, Buffer *out)
{
    for (Problem problem = 0; problem < PROBLEM_COUNT; problem++) {
        if (page_has_problem(page, problem)) {
            APPEND(out, "<p class=\"warning\">");
            page_append_problem(page, problem, out);
            APPEND(out, "</p>\n");
        }
    }
    if (page->held_images > 0) {
        APPEND(out, "<p class=\"note\">");
        append_count(page->held_images, " remote image was held back. To load it",
                     " remote images were held back. To load them", out);
        APPEND(out, ", make this page with --remote.</p>\n");
    }
}

void shell_finish_message(Page *page, size_t notices)
{
    Buffer *out = &page->out;
    size_t end = out->length;

    append_notices(page, out);
    move_tail(out, end, notices);
    APPEND(out, SHELL_CLOSING);
    end = out->length;
    /* A font is known to the whole page, so with two boxes, one could change the other's look. */
    shell_append_opening(buffer_span(&page->doctype), page->flags, buffer_span(&page->title),
                         page->boxes == 1 ? buffer_span(&page->fonts) : SPAN(""), out);
    move_tail(out, end, 0);
}

static void append_corner(const Page *page, Span files, size_t file_count, Buffer *out)
{
    APPEND(out,
           "\n<basemail-notes><template shadowrootmode=\"open\"><style>" CORNER_CSS "</style>");
    if (page->problems != 0) {
        APPEND(out, "<details open><summary>Not all is shown");
    } else {
        APPEND(out, "<details><summary>");
        if (page->held_images > 0)
            append_count(page->held_images, " image held back", " images held back", out);
        if (page->held_images > 0 && file_count > 0)
            APPEND(out, ", ");
        if (file_count > 0)
            append_count(file_count, " more file", " more files", out);
    }
    APPEND(out, "</summary>\n");
    append_notices(page, out);
    buffer_append(out, files);
    APPEND(out, "</details></template></basemail-notes>\n");
}

void shell_finish_saved_page(Page *page, Span files, size_t file_count)
{
    Buffer *out = &page->out;

    if (page->problems != 0 || page->held_images > 0 || file_count > 0)
        append_corner(page, files, file_count, out);

    size_t end = out->length;
    buffer_append(out, buffer_span(&page->doctype));
    shell_append_guards(page->flags, out);
    append_title(buffer_span(&page->title), out);
    move_tail(out, end, 0);
}
