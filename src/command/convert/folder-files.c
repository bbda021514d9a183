#include "convert/folder-files.h"

#include "convert/copy.h"
#include "convert/pipeline.h"
#include "mailbox/indexes.h"
#include "mailbox/mbox-swap.h"

#define BATCH_FILES 32
/* Once a batch holds large reports, its other files wait until the earlier batches are written. */
#define MOST_REPORTED ((size_t)8 << 20)

typedef struct {
    const DirectoryEntry *entry;
    bool waits_for_turn; /* as an mbox does, to get a pipeline of its own */
    bool is_mail;
    bool is_mbox;
    bool has_changed;
    bool is_skipped;
    const char *foreign;
    size_t reports_end;
    Replacement replacement;
    GError *error;
} Item;

typedef struct {
    Item items[BATCH_FILES];
    size_t count;
    Reports reports;
} FileBatch;

typedef struct {
    const FolderFiles *files;
    DirectoryEntry *const *entries;
    size_t count;
    GError *fatal;
    char *told;                /* why the last message could not be changed */
    bool has_looked_for_index; /* of a message that is a file */
} Queue;

static void *new_batch(void *data)
{
    FileBatch *batch = g_new0(FileBatch, 1);

    reports_init(&batch->reports, ((const Queue *)data)->files->traversal->run);
    return batch;
}

static void empty_batch(FileBatch *batch)
{
    for (Item *item = batch->items; item < batch->items + batch->count; item++) {
        g_free(item->replacement.name);
        g_clear_error(&item->error);
    }
    batch->count = 0;
    reports_empty(&batch->reports);
}

static void free_batch(void *data)
{
    FileBatch *batch = data;

    empty_batch(batch);
    reports_clear(&batch->reports);
    g_free(batch);
}

static bool take_batch(void *batch_data, void *data)
{
    FileBatch *batch = batch_data;
    Queue *queue = data;

    empty_batch(batch);
    for (; queue->count > 0 && batch->count < BATCH_FILES; queue->count--)
        batch->items[batch->count++] = (Item){.entry = *queue->entries++};
    return batch->count > 0;
}

static bool process(const Traversal *traversal, Pass *pass, Item *item, Reports *reports)
{
    if (traversal->mode == MODE_COPY)
        return copy_file(pass, &item->error);
    if (pass->file->kind == MAIL_NONE)
        return true;
    if (traversal->mode == MODE_IN_PLACE)
        return in_place_convert(pass, &item->replacement, &item->error);
    if (traversal->output != NULL &&
        !output_check_input(traversal->output, pass->file->input, &item->error))
        return false;
    return reports != NULL ? pass_collect(pass, reports, &item->error)
                           : pass_deliver(pass, traversal->output, &item->error);
}

bool finish_pass(const Pass *pass)
{
    const MailFile *file = pass->file;
    Trailer trailer = file->kind != MAIL_NONE ? input_trailer(file->input) : TRAILER_NONE;

    run_add(pass->run, &pass->totals);
    if (trailer != TRAILER_NONE)
        run_notice(pass->run, NOTICE_WARNINGS,
                   "%s: the bytes after the end of its compressed data were not read%s", file->path,
                   trailer == TRAILER_MAY_BE_MAIL ? ", and may hold mail" : "");
    if (trailer == TRAILER_MAY_BE_MAIL)
        run_add(pass->run, &(Totals){.foreign_files = 1});
    return true;
}

/* @reports is NULL when it is the item's turn. */
static void visit_file(const FolderFiles *files, Item *item, Reports *reports)
{
    Run *run = files->traversal->run;
    g_auto(MailFile) file;
    Pass pass = {.run = run, .file = &file, .is_alone = reports == NULL};

    if (!mail_file_open_found(&file, files->folder, item->entry->name, &item->error))
        return;
    item->is_mail = file.kind != MAIL_NONE;
    item->is_mbox = file.kind == MAIL_MBOX;
    item->waits_for_turn = item->is_mbox && reports != NULL;
    if (item->waits_for_turn || !process(files->traversal, &pass, item, reports))
        return;
    item->waits_for_turn = pass.needs_turn && reports != NULL;
    if (item->waits_for_turn)
        return;
    item->has_changed = pass.totals.changed > 0;
    item->is_skipped = file.kind == MAIL_NONE;
    item->foreign = file.foreign;
    finish_pass(&pass);
    if (item->is_skipped)
        run_advance(run, (guint64)input_status(file.input)->st_size);
}

static void visit_item(const FolderFiles *files, Item *item, Reports *reports)
{
    const Folder *folder = files->folder;
    const char *name = item->entry->name;
    const char *suffix = work_file_suffix(name);
    Mode mode = files->traversal->mode;

    if (suffix != NULL) {
        if (mode == MODE_IN_PLACE && strcmp(suffix, STAGED_SUFFIX) == 0)
            staged_remove_if_stale(folder->fd, name);
    } else if (item->entry->type != DT_REG) {
        item->is_skipped = mode != MODE_COPY ||
                           copy_special(files->traversal->run, folder, item->entry, &item->error);
    } else if (mode != MODE_COPY && folder->kind == FOLDER_OPAQUE) {
        item->is_skipped = true;
    } else if (reports->text.length > MOST_REPORTED) {
        item->waits_for_turn = true;
    } else {
        visit_file(files, item, reports);
    }
}

static bool work_on_batch(void *batch_data, G_GNUC_UNUSED const Turn *turn, void *data)
{
    FileBatch *batch = batch_data;
    const Queue *queue = data;

    for (Item *item = batch->items; item < batch->items + batch->count; item++) {
        visit_item(queue->files, item, &batch->reports);
        item->reports_end = reports_count(&batch->reports);
    }
    return batch->reports.text.length < MOST_REPORTED;
}

bool traversal_must_stop(const Traversal *traversal, const GError *error)
{
    return traversal->run->is_over || g_error_matches(error, IO_ERROR, IO_ERROR_INTERRUPTED) ||
           (traversal->mode == MODE_COPY && g_error_matches(error, IO_ERROR, IO_ERROR_WRITE));
}

/* Lock files and deliveries in tmp come and go; one that has gone is no failure. */
static bool is_gone(const Folder *folder, const Item *item)
{
    return g_error_matches(item->error, IO_ERROR, IO_ERROR_VANISHED) && !item->is_mail &&
           (folder->kind == FOLDER_OPAQUE || strstr(item->entry->name, ".lock") != NULL);
}

static void tell_skipped(Run *run, const char *path, const Item *item)
{
    run_add(run, &(Totals){.skipped_files = 1, .foreign_files = item->foreign != NULL ? 1 : 0});
    if (item->foreign != NULL)
        run_notice(run, NOTICE_WARNINGS, "%s: left as it is: %s", path, item->foreign);
    else
        run_notice(run, NOTICE_ALL, "%s: not read as mail", path);
}

/* An index concerns all messages of a folder alike, so only the first of them is named. */
static bool was_told(Queue *queue, const Item *item, const char *path)
{
    const GError *error = item->error;

    if (item->is_mbox || !g_str_has_prefix(error->message, path) ||
        !(g_error_matches(error, IO_ERROR, IO_ERROR_INDEXED) ||
          g_error_matches(error, IO_ERROR, IO_ERROR_INDEX_BUSY)))
        return false;

    g_autofree char *before = queue->told;
    queue->told = g_strdup(error->message + strlen(path));
    return g_strcmp0(before, queue->told) == 0;
}

static void warn_of_index(Queue *queue, const Item *item)
{
    const Traversal *traversal = queue->files->traversal;

    if (!item->is_mbox && queue->has_looked_for_index)
        return;
    queue->has_looked_for_index |= !item->is_mbox;

    g_autoptr(GError) obstacle = NULL;
    g_auto(MailFile) file;

    if (mail_file_open_found(&file, queue->files->folder, item->entry->name, NULL) &&
        !indexes_prepare(&file, traversal->mode == MODE_COPY ? INTENT_COPY : INTENT_PREVIEW, NULL,
                         &obstacle))
        run_notice(traversal->run, NOTICE_WARNINGS, "%s", obstacle->message);
}

static bool finish_item(Queue *queue, const FileBatch *batch, Item *item)
{
    const FolderFiles *files = queue->files;
    const Traversal *traversal = files->traversal;
    g_autofree char *path = folder_path_of(files->folder, item->entry->name);

    if (!reports_deliver(&batch->reports, item > batch->items ? item[-1].reports_end : 0,
                         item->reports_end, path, traversal->output, &queue->fatal))
        return false;
    if (item->waits_for_turn)
        visit_file(files, item, NULL);
    if (item->is_skipped)
        tell_skipped(traversal->run, path, item);
    if (item->has_changed && (traversal->mode == MODE_PREVIEW || traversal->mode == MODE_COPY))
        warn_of_index(queue, item);

    bool vanished = g_error_matches(item->error, IO_ERROR, IO_ERROR_VANISHED);
    if (files->on_moved != NULL && (vanished || item->replacement.name != NULL))
        files->on_moved(files->data, item->entry, vanished ? NULL : &item->replacement);
    else if (item->error != NULL && traversal_must_stop(traversal, item->error))
        queue->fatal = g_steal_pointer(&item->error);
    else if (item->error != NULL && was_told(queue, item, path))
        run_add(traversal->run, &(Totals){.failed_files = 1});
    else if (item->error != NULL && !is_gone(files->folder, item))
        run_fail_file(traversal->run, item->error);
    return queue->fatal == NULL && !traversal->run->is_over;
}

static bool finish_batch(void *batch_data, void *data)
{
    FileBatch *batch = batch_data;

    for (Item *item = batch->items; item < batch->items + batch->count; item++) {
        if (!finish_item(data, batch, item))
            return false;
    }
    return true;
}

/* This comes first, so that mail that a killed run had to leave is converted with the rest. */
static void recover(const FolderFiles *files, const char *name)
{
    g_autoptr(GError) failure = NULL;

    if (g_strcmp0(work_file_suffix(name), MBOX_NOTE_SUFFIX) == 0 &&
        !mbox_recover(files->folder, name, &failure))
        run_fail_file(files->traversal->run, failure);
    if (g_str_has_suffix(name, ".lock")) {
        g_autofree char *locked = g_strndup(name, strlen(name) - strlen(".lock"));

        if (file_exists(files->folder->fd, locked))
            lock_remove_if_stale(files->folder->fd, locked);
    }
}

bool folder_files_visit(const FolderFiles *files, DirectoryEntry *const *entries, size_t count,
                        GError **error)
{
    static const Stages stages = {new_batch, free_batch, take_batch, work_on_batch, finish_batch};
    Queue queue = {files, entries, count, NULL, NULL, false};

    if (files->traversal->mode == MODE_IN_PLACE && files->folder->kind == FOLDER_PLAIN) {
        for (size_t i = 0; i < count; i++)
            recover(files, entries[i]->name);
    }
    pipeline_run(&stages, &queue, files->traversal->run->jobs);
    g_free(queue.told);
    return queue.fatal == NULL || fail_with(error, &queue.fatal);
}
