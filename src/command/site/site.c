#include "site/site.h"

#include "convert/convert.h"
#include "io/staged.h"
#include "site/index.h"

#include <fcntl.h>
#include <unistd.h>

typedef struct {
    Run *run;
    const char *source;
    BasemailPageFlags flags;
    const Staged *folder;
    Memory memory;
    Index index;
    Buffer name;
} Site;

/* The value of a message's report, whose text is the cells of its row and then its page. */
typedef struct {
    gint64 time;
    size_t cells_length;
} Row;

GBytes *site_render(Run *run, Message *message, BasemailPageFlags flags, GError **error)
{
    g_autofree char *omissions = NULL;
    GBytes *page = basemail_render_page(message->options, message->bytes, flags, &omissions, error);

    if (omissions != NULL) {
        message->totals->incomplete++;
        run_notice(run, NOTICE_WARNINGS, "%s: message %" G_GUINT64_FORMAT ": %s", message->path,
                   message->number, omissions);
    }
    return page;
}

static bool make_page(Message *message, void *data, GError **error)
{
    const Site *site = data;
    g_autoptr(GBytes) page = site_render(site->run, message, site->flags, error);
    Buffer *out = message->out;
    size_t start = out->length;

    if (page == NULL)
        return false;

    g_autofree char *date = basemail_read_header(message->bytes, "Date");
    g_autofree char *from = basemail_read_header(message->bytes, "From");
    g_autofree char *subject = basemail_read_header(message->bytes, "Subject");
    gint64 time = index_append_cells(&(IndexHeaders){date, from, subject}, out);

    message->value = g_memdup2(&(Row){time, out->length - start}, sizeof(Row));
    buffer_append(out, span_of_bytes(page));
    return true;
}

/* Writes the file that site->name names. */
static bool write_file(Site *site, Span content, GError **error)
{
    const char *name = buffer_string(&site->name);
    const char *path = site->folder->path;

    if (site->memory.exhausted)
        return fail_memory(error, path);

    g_auto(Descriptor) fd =
        openat(site->folder->fd, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    if (fd < 0)
        return fail_errno(error, IO_ERROR_WRITE, path);

    g_auto(Output) output;
    output_init(&output, fd, path);
    output_write(&output, content);
    site->name.length = 0;
    return output_flush(&output, error) &&
           (close(descriptor_steal(&fd)) == 0 || fail_errno(error, IO_ERROR_WRITE, path));
}

static bool store_page(const Report *report, G_GNUC_UNUSED Output *output, void *data,
                       GError **error)
{
    Site *site = data;
    const Row *row = report->value;

    index_append_message_path(
        index_add(&site->index, row->time, span_head(report->text, row->cells_length)),
        &site->name);
    return write_file(site, span_skip(report->text, row->cells_length), error);
}

static bool write_index(Site *site, GError **error)
{
    g_autofree char *title =
        g_filename_display_basename(site->source != NULL ? site->source : "Mail");
    g_auto(Buffer) page = buffer_new(&site->memory);
    size_t count = index_sort(&site->index);

    for (size_t number = 1; number <= count; number++) {
        page.length = 0;
        index_append_page(&site->index, number, title, &page);
        index_append_page_path(number, &site->name);
        if (!write_file(site, buffer_span(&page), error))
            return false;
    }
    return true;
}

static bool fill_folder(const Staged *folder, void *data, GError **error)
{
    Site *site = data;
    Run *run = site->run;

    site->folder = folder;
    run->task = (Task){.work = make_page, .finish = store_page, .free_value = g_free, .data = site};
    if (mkdirat(folder->fd, INDEX_MESSAGE_FOLDER, ACCESSPERMS) != 0)
        return fail_errno(error, IO_ERROR_WRITE, folder->path);
    if (!mail_read(run, site->source, NULL, error))
        return false;
    /* In a tree, a page that could not be written ends the run and is reported as its failure. */
    if (run->is_over || run->interrupted)
        return fail(error, IO_ERROR_WRITE, folder->path, "was not made");
    return write_index(site, error);
}

bool site_write(Run *run, const char *path, const char *target, BasemailPageFlags flags,
                GError **error)
{
    Site site = {.run = run, .source = path, .flags = flags};

    site.index.rows = site.index.text = site.name = buffer_new(&site.memory);

    bool is_done = mail_make_new(path, target, true, fill_folder, &site, error);
    buffer_clear(&site.index.rows);
    buffer_clear(&site.index.text);
    buffer_clear(&site.name);
    return is_done;
}
