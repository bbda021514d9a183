#include "page/shell.h"

#include "page/style-sheets.h"

#define SHA256_SIZE 32

static void write_meta(Writer *out, const char *key, const char *name, const char *content)
{
    writer_open(out, "meta", NULL);
    writer_set(out, key, name);
    writer_set(out, "content", content);
}

static void allow_script(Writer *out, const char *script)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[SHA256_SIZE];
    gsize size = sizeof digest;

    g_checksum_update(checksum, (const guchar *)script, -1);
    g_checksum_get_digest(checksum, digest, &size);
    writer_value(out, SPAN("; script-src 'sha256-"), AS_TEXT);
    writer_value_base64(out, (Span){(const char *)digest, size});
    writer_value(out, SPAN("' 'strict-dynamic'"), AS_TEXT);
}

static void write_guards(Writer *out, BasemailPageFlags flags, const char *script)
{
    writer_open(out, "meta", NULL);
    writer_set(out, "charset", "utf-8");
    writer_words(out, "\n");
    write_meta(out, "http-equiv", "Content-Security-Policy",
               "default-src 'none'; base-uri 'none'; form-action 'none'; frame-src data:; "
               "media-src data:; ");
    writer_value(out,
                 flags & BASEMAIL_PAGE_REMOTE
                     ? SPAN("img-src data: http: https:; font-src data: http: https:; "
                            "style-src 'unsafe-inline' data: http: https:")
                     : SPAN("img-src data:; font-src data:; style-src 'unsafe-inline' data:"),
                 AS_TEXT);
    if (script != NULL)
        allow_script(out, script);
    writer_words(out, "\n");
    write_meta(out, "name", "referrer", "no-referrer");
    write_meta(out, "http-equiv", "x-dns-prefetch-control", "off");
    writer_words(out, "\n");
}

void shell_write_guards(Writer *out, BasemailPageFlags flags)
{
    write_guards(out, flags, NULL);
}

static void write_title(Writer *out, Span title)
{
    writer_open(out, "title", NULL);
    writer_text(out, title.length > 0 ? title : SPAN("No subject"), AS_LABEL);
    writer_close_line(out, "title");
}

void shell_open(Writer *out, const Head *head)
{
    writer_doctype(out,
                   head->doctype != NULL ? buffer_span(head->doctype) : SPAN("<!DOCTYPE html>"));
    writer_open(out, "html", NULL);
    writer_open(out, "head", NULL);
    write_guards(out, head->flags, head->script);
    write_meta(out, "name", "viewport", "width=device-width, initial-scale=1");
    write_title(out, head->title);
    writer_style(out, SPAN(""), SPAN(PAGE_CSS));
    if (head->style != NULL)
        writer_style(out, SPAN(""), span_of_string(head->style));
    if (head->fonts != NULL)
        writer_append(out, head->fonts);
    writer_words(out, "\n");
    writer_close(out, "head");
    writer_open(out, "body", NULL);
    writer_open(out, "main", NULL);
    writer_words(out, "\n");
}

void shell_close(Writer *out, const Head *head)
{
    writer_close(out, "main");
    if (head->script != NULL)
        writer_script(out, head->script);
    writer_close(out, "body");
    writer_close_line(out, "html");
}

static void write_count(Writer *out, size_t count, const char *one, const char *many)
{
    writer_number(out, count);
    writer_words(out, count == 1 ? one : many);
}

static void write_notices(const Page *page, Writer *out)
{
    for (Problem problem = 0; problem < PROBLEM_COUNT; problem++) {
        g_auto(Buffer) sentence = buffer_new(page->presentation.call->memory);

        if (!problems_have(page->presentation.problems, problem))
            continue;
        problem_append(problem, page->presentation.call, &sentence);
        writer_open(out, "p", "warning");
        writer_words(out, buffer_string(&sentence));
        writer_close_line(out, "p");
    }
    if (page->held_images > 0) {
        writer_open(out, "p", "note");
        write_count(out, page->held_images, " remote image was held back.",
                    " remote images were held back.");
        if (!(page->presentation.flags & BASEMAIL_PAGE_NO_HINTS)) {
            writer_words(out, page->held_images == 1 ? " To load it" : " To load them");
            writer_words(out, ", make this page with --remote.");
        }
        writer_close_line(out, "p");
    }
}

void shell_finish_message(Page *page, WriterMark notices)
{
    g_autoptr(Writer) piece = writer_new_piece(page->writer);
    Head head = {
        .title = buffer_span(&page->title),
        .flags = page->presentation.flags,
        .doctype = page->has_document ? &page->doctype : NULL,
        /* A font is known to the whole page, so with two boxes, one could restyle the other. */
        .fonts = page->boxes == 1 ? page->fonts : NULL,
    };

    write_notices(page, piece);
    writer_insert(page->writer, notices, piece);
    writer_roll_back(piece, WRITER_START);
    shell_open(piece, &head);
    writer_insert(page->writer, WRITER_START, piece);
    shell_close(page->writer, &head);
}

static void write_summary(const Page *page, size_t file_count, Writer *out)
{
    if (page->presentation.problems.bits != 0) {
        writer_words(out, "Not all is shown");
        return;
    }
    if (page->held_images > 0)
        write_count(out, page->held_images, " image held back", " images held back");
    if (page->held_images > 0 && file_count > 0)
        writer_words(out, ", ");
    if (file_count > 0)
        write_count(out, file_count, " more file", " more files");
}

static void write_corner(const Page *page, const Writer *files, size_t file_count, Writer *out)
{
    writer_words(out, "\n");
    writer_open(out, "basemail-notes", NULL);
    writer_open(out, "template", NULL);
    writer_set(out, "shadowrootmode", "open");
    writer_style(out, SPAN(""), SPAN(CORNER_CSS));
    writer_open(out, "details", NULL);
    if (page->presentation.problems.bits != 0)
        writer_set(out, "open", "");
    writer_open(out, "summary", NULL);
    write_summary(page, file_count, out);
    writer_close_line(out, "summary");
    write_notices(page, out);
    writer_append(out, files);
    writer_close(out, "details");
    writer_close(out, "template");
    writer_close_line(out, "basemail-notes");
}

void shell_finish_saved_page(Page *page, const Writer *files, size_t file_count)
{
    g_autoptr(Writer) head = writer_new_piece(page->writer);

    if (page->presentation.problems.bits != 0 || page->held_images > 0 || file_count > 0)
        write_corner(page, files, file_count, page->writer);
    writer_doctype(head, buffer_span(&page->doctype));
    shell_write_guards(head, page->presentation.flags);
    write_title(head, buffer_span(&page->title));
    writer_insert(page->writer, WRITER_START, head);
}
