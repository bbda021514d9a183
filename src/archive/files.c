#include "archive/files.h"

#include "archive/pipeline.h"
#include "archive/staged.h"

#define BATCH_FILES 32

typedef struct {
    const DirectoryEntry *entry;
    bool is_mbox; /* left for the finishing stage, which gives it a pipeline of its own */
    size_t listing_end;
    Replacement replacement;
    GError *error;
} Item;

typedef struct {
    Item items[BATCH_FILES];
    size_t count;
    Output listing;
} Batch;

typedef struct {
    const Files *files;
    DirectoryEntry *const *entries;
    size_t count;
    GError *fatal;
} Queue;

static void *new_batch(void *data)
{
    const Queue *queue = data;
    Batch *batch = g_new0(Batch, 1);

    output_init(&batch->listing, -1, queue->files->folder->path);
    return batch;
}

static void empty_batch(Batch *batch)
{
    for (Item *item = batch->items; item < batch->items + batch->count; item++) {
        g_free(item->replacement.name);
        g_clear_error(&item->error);
    }
    batch->count = 0;
    batch->listing.buffer.length = 0;
}

static void free_batch(void *data)
{
    Batch *batch = data;

    empty_batch(batch);
    output_clear(&batch->listing);
    g_free(batch);
}

static bool take_batch(void *batch_data, void *data)
{
    Batch *batch = batch_data;
    Queue *queue = data;

    empty_batch(batch);
    for (; queue->count > 0 && batch->count < BATCH_FILES; queue->count--)
        batch->items[batch->count++] = (Item){.entry = *queue->entries++};
    return batch->count > 0;
}

static void visit_item(Folder *folder, Item *item, Output *listing, bool finishing)
{
    g_auto(MailFile) file;

    if (!mail_file_open(&file, folder, item->entry->name, false, &item->error))
        return;
    item->is_mbox = file.is_mail && file.stream.is_mbox;
    if (finishing)
        file.stream.jobs = folder->run->jobs;
    if (finishing || !item->is_mbox)
        visit_file(&file, listing, &item->replacement, &item->error);
}

static void work_on_batch(void *batch_data, void *data)
{
    Batch *batch = batch_data;
    const Files *files = ((const Queue *)data)->files;
    Folder *folder = files->folder;

    for (Item *item = batch->items; item < batch->items + batch->count; item++) {
        if (staged_is_temporary_name(item->entry->name)) {
            if (folder->mode == MODE_IN_PLACE)
                staged_remove_if_stale(folder->fd, item->entry->name);
        } else if (item->entry->type != DT_REG) {
            visit_special(folder, item->entry, &item->error);
        } else if (folder->mode == MODE_COPY || folder->kind != FOLDER_OPAQUE) {
            visit_item(folder, item, files->listing != NULL ? &batch->listing : NULL, false);
        }
        item->listing_end = batch->listing.buffer.length;
    }
}

bool files_error_is_fatal(const Folder *folder, const GError *error)
{
    return error->code == ARCHIVE_ERROR_INTERRUPTED ||
           (folder->mode != MODE_IN_PLACE && error->code == ARCHIVE_ERROR_WRITE);
}

/* Lock files and deliveries in tmp come and go; one that is gone for good is no failure. */
static bool is_gone(const Folder *folder, const Item *item)
{
    return item->error->code == ARCHIVE_ERROR_VANISHED &&
           (folder->kind == FOLDER_OPAQUE || g_str_has_suffix(item->entry->name, ".lock"));
}

static bool finish_item(Queue *queue, Item *item)
{
    const Files *files = queue->files;

    if (item->is_mbox)
        visit_item(files->folder, item, files->listing, true);

    bool vanished = g_error_matches(item->error, ARCHIVE_ERROR, ARCHIVE_ERROR_VANISHED);
    if (files->on_moved != NULL && (vanished || item->replacement.name != NULL))
        files->on_moved(files->data, item->entry, vanished ? NULL : &item->replacement);
    else if (item->error != NULL && files_error_is_fatal(files->folder, item->error))
        queue->fatal = g_steal_pointer(&item->error);
    else if (item->error != NULL && !is_gone(files->folder, item))
        run_fail_file(files->folder->run, item->error);
    return queue->fatal == NULL;
}

static bool finish_batch(void *batch_data, void *data)
{
    Batch *batch = batch_data;
    Queue *queue = data;
    Output *listing = queue->files->listing;
    size_t written = 0;

    for (Item *item = batch->items; item < batch->items + batch->count; item++) {
        Span text = span_head(buffer_span(&batch->listing.buffer), item->listing_end);

        if (listing != NULL)
            output_write(listing, span_skip(text, written));
        written = item->listing_end;
        if (!finish_item(queue, item))
            return false;
    }
    return listing == NULL || output_check(listing, &queue->fatal);
}

bool files_visit(const Files *files, DirectoryEntry *const *entries, size_t count, GError **error)
{
    static const Stages stages = {new_batch, free_batch, take_batch, work_on_batch, finish_batch};
    Queue queue = {files, entries, count, NULL};

    pipeline_run(&stages, &queue, files->folder->run->jobs);
    if (queue.fatal == NULL)
        return true;
    g_propagate_error(error, queue.fatal);
    return false;
}
