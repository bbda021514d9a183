#include "site/publish.h"

#include "convert/pipeline.h"
#include "io/directory.h"
#include "io/linux.h"
#include "site/frame.h"
#include "site/list-page.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define BATCH_FILES 32
/* Up to this many, each file is synced. Past it, one flush of the file system is cheaper. */
#define FEW_FILES 100

/* A file to write: the page of a letter, or of a list. */
typedef struct {
    const Letter *letter;
    const ListPage *page;
} Job;

typedef struct {
    Update *update;
    Lists lists;
    GArray *additions;    /* of Job, for the files that nothing links to yet */
    GArray *replacements; /* likewise, for those that may have changed */
    GPtrArray *removals;  /* of paths */
    bool is_small;
} Plan;

static SitePath job_path(const Job *job)
{
    return job->letter != NULL ? path_of_message(&job->letter->row.name) : job->page->path;
}

static guint64 job_spool_end(const Job *job)
{
    return job->letter != NULL ? job->letter->spool_offset + job->letter->spool_length : 0;
}

static void plan_letters(Plan *plan, bool doubts_all)
{
    const Update *update = plan->update;
    const GPtrArray *letters = update->manifest.letters;

    /* The end of the spool goes first, so that its room can be given back on the way. */
    for (guint i = letters->len; i-- > 0;) {
        Letter *letter = letters->pdata[i];
        guint64 frame = frame_sign(&plan->lists, letter);
        Job job = {letter, NULL};

        if (!letter->has_file) {
            g_hash_table_remove(update->other_files, job_path(&job).text);
            g_array_append_val(plan->additions, job);
        } else if (doubts_all || letter->spool_length > 0 || letter->frame != frame) {
            g_array_append_val(plan->replacements, job);
        }
        letter->frame = frame;
    }
}

static void plan_lists(Plan *plan, bool doubts_all)
{
    Manifest *manifest = &plan->update->manifest;
    g_autoptr(GArray) before = manifest->lists;
    g_autoptr(GHashTable) records = span_table_new();

    for (guint i = 0; i < before->len; i++)
        g_hash_table_add(records, &g_array_index(before, ListRecord, i));
    manifest->lists = g_array_new(FALSE, FALSE, sizeof(ListRecord));
    for (guint i = 0; i < plan->lists.pages->len; i++) {
        Job job = {NULL, plan->lists.pages->pdata[i]};
        ListRecord record = {span_of_string(job.page->path.text), job.page->signature};
        const ListRecord *old = g_hash_table_lookup(records, &record);

        if (!g_hash_table_remove(plan->update->other_files, job.page->path.text) || old == NULL)
            g_array_append_val(plan->additions, job);
        else if (doubts_all || old->signature != record.signature)
            g_array_append_val(plan->replacements, job);
        g_array_append_val(manifest->lists, record);
    }
}

/* A page that a manifest from a backup lacks may be the last copy of its message. */
static void plan_removals(Plan *plan)
{
    GHashTableIter iterator;
    Identity name;

    g_hash_table_iter_init(&iterator, plan->update->other_files);
    for (void *path = NULL; g_hash_table_iter_next(&iterator, &path, NULL);) {
        if (plan->update->removes_strays || !path_names_message(path, &name))
            g_ptr_array_add(plan->removals, path);
    }
}

/* The jobs of one step, on their way through the pipeline. */
typedef struct {
    const Plan *plan;
    const GArray *jobs;
    guint taken;
    guint64 *spool_needed; /* by each job and all that come after it */
    GError *error;
} JobQueue;

typedef struct {
    guint first;
    guint end;
    Buffer old;
    Buffer spooled;
    Buffer new;
    Memory memory;
    GError *error;
} JobBatch;

static void *new_batch(G_GNUC_UNUSED void *data)
{
    JobBatch *batch = g_new0(JobBatch, 1);

    batch->old = batch->spooled = batch->new = buffer_new(&batch->memory);
    return batch;
}

static void free_batch(void *data)
{
    JobBatch *batch = data;

    buffer_clear(&batch->old);
    buffer_clear(&batch->spooled);
    buffer_clear(&batch->new);
    g_clear_error(&batch->error);
    g_free(batch);
}

static bool take_batch(void *batch_data, void *data)
{
    JobBatch *batch = batch_data;
    JobQueue *queue = data;

    batch->first = queue->taken;
    batch->end = queue->taken = MIN(queue->taken + BATCH_FILES, queue->jobs->len);
    return batch->end > batch->first;
}

static bool do_job(const Plan *plan, const Job *job, bool replaces, JobBatch *batch)
{
    const Update *update = plan->update;
    const SiteFolder *folder = &update->folder;
    const Letter *letter = job->letter;
    bool is_spooled = letter != NULL && letter->spool_length > 0;
    SitePath path = job_path(job);

    batch->old.length = batch->new.length = 0;
    if (update->run->interrupted)
        return fail(&batch->error, IO_ERROR_INTERRUPTED, folder->path, "interrupted");
    if ((replaces && !site_folder_read(folder, path.text, &batch->old, &batch->error)) ||
        (is_spooled && !site_folder_read_at(folder, update->spool, letter->spool_offset,
                                            letter->spool_length, &batch->spooled, &batch->error)))
        return false;
    if (letter == NULL) {
        list_page_append(job->page, &batch->new);
    } else if (!frame_message(&plan->lists, letter,
                              buffer_span(is_spooled ? &batch->spooled : &batch->old),
                              &batch->new)) {
        run_notice(
            update->run, NOTICE_ERRORS,
            "%s/%s: left as it is, since it has been damaged; remove it to have it made anew",
            folder->path, path.text);
        return true;
    }
    if (batch->memory.exhausted)
        return fail_memory(&batch->error, folder->path);
    /* A page whose mail has gone could not be made again after a power cut. */
    return span_equal(buffer_span(&batch->new), buffer_span(&batch->old)) ||
           site_folder_write(folder, path.text, buffer_span(&batch->new),
                             plan->is_small || (letter != NULL && !letter->is_in_source),
                             &batch->error);
}

static bool work_on_batch(void *batch_data, G_GNUC_UNUSED const Turn *turn, void *data)
{
    JobBatch *batch = batch_data;
    const JobQueue *queue = data;

    for (guint i = batch->first; i < batch->end && batch->error == NULL; i++)
        do_job(queue->plan, &g_array_index(queue->jobs, Job, i),
               queue->jobs == queue->plan->replacements, batch);
    return true;
}

static bool finish_batch(void *batch_data, void *data)
{
    JobBatch *batch = batch_data;
    JobQueue *queue = data;
    const Update *update = queue->plan->update;
    guint64 needed = queue->spool_needed[batch->end];

    if (batch->error != NULL)
        return fail_with(&queue->error, &batch->error);
    return needed == queue->spool_needed[batch->first] ||
           ftruncate(update->spool, (off_t)needed) == 0 ||
           fail_errno(&queue->error, IO_ERROR_WRITE, update->folder.path);
}

static bool do_jobs(const Plan *plan, const GArray *jobs, const GArray *later, GError **error)
{
    static const Stages stages = {new_batch, free_batch, take_batch, work_on_batch, finish_batch};
    g_autofree guint64 *needed = g_new0(guint64, jobs->len + 1);
    JobQueue queue = {plan, jobs, 0, needed, NULL};

    for (guint i = 0; later != NULL && i < later->len; i++)
        needed[jobs->len] = MAX(needed[jobs->len], job_spool_end(&g_array_index(later, Job, i)));
    for (guint i = jobs->len; i-- > 0;)
        needed[i] = MAX(needed[i + 1], job_spool_end(&g_array_index(jobs, Job, i)));
    pipeline_run(&stages, &queue, plan->update->run->jobs);
    return queue.error == NULL || fail_with(error, &queue.error);
}

/* Files that link to one another cannot all come or go at once, so in between they are empty. */
static bool make_empty(const SiteFolder *folder, const char *path, GError **error)
{
    return site_folder_write(folder, path, SPAN(""), false, error);
}

static bool reserve_names(const Plan *plan, GError **error)
{
    const SiteFolder *folder = &plan->update->folder;

    for (guint i = 0; i < plan->additions->len; i++) {
        SitePath path = job_path(&g_array_index(plan->additions, Job, i));

        if (!file_exists(folder->fd, path.text) && !make_empty(folder, path.text, error))
            return false;
    }
    return true;
}

static bool remove_files(const Plan *plan, GError **error)
{
    const SiteFolder *folder = &plan->update->folder;
    const GPtrArray *paths = plan->removals;

    for (guint i = 0; i < paths->len; i++) {
        if (g_str_has_suffix(paths->pdata[i], ".html") &&
            !make_empty(folder, paths->pdata[i], error))
            return false;
    }
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *above = g_path_get_dirname(paths->pdata[i]);

        if (unlinkat(folder->fd, paths->pdata[i], 0) != 0 && errno != ENOENT)
            return fail_errno(error, IO_ERROR_WRITE, folder->path);
        unlinkat(folder->fd, above, AT_REMOVEDIR);
    }
    return true;
}

/* Nothing that a reader can reach links to a new page before the manifest has it. */
static bool carry_out(const Plan *plan, GError **error)
{
    const SiteFolder *folder = &plan->update->folder;
    const Manifest *manifest = &plan->update->manifest;

    if (folder->is_staged)
        return do_jobs(plan, plan->additions, NULL, error) &&
               manifest_write(manifest, folder, error);
    if (!site_folder_write(folder, UNFINISHED_PATH, SPAN(""), true, error) ||
        !reserve_names(plan, error) || !do_jobs(plan, plan->additions, plan->replacements, error) ||
        !manifest_write(manifest, folder, error) ||
        !do_jobs(plan, plan->replacements, NULL, error) || !remove_files(plan, error))
        return false;
    return ((plan->is_small || linux_sync_file_system(folder->fd) == 0) &&
            unlinkat(folder->fd, UNFINISHED_PATH, 0) == 0) ||
           fail_errno(error, IO_ERROR_WRITE, folder->path);
}

bool publish_site(Update *update, GError **error)
{
    Manifest *manifest = &update->manifest;
    g_autoptr(GArray) additions = g_array_new(FALSE, FALSE, sizeof(Job));
    g_autoptr(GArray) replacements = g_array_new(FALSE, FALSE, sizeof(Job));
    g_autoptr(GPtrArray) removals = g_ptr_array_new();
    Plan plan = {update, .additions = additions, .replacements = replacements,
                 .removals = removals};
    bool doubts_all = update->was_unfinished || manifest->edition != update->edition;

    lists_build(&plan.lists, manifest->letters, manifest->title);
    plan_letters(&plan, doubts_all);
    plan_lists(&plan, doubts_all);
    plan_removals(&plan);
    manifest->edition = update->edition;

    guint count = additions->len + replacements->len + removals->len;
    plan.is_small = count <= FEW_FILES && removals->len == 0 && !update->was_unfinished;

    bool is_done = (count == 0 && !update->has_news) || carry_out(&plan, error);
    lists_clear(&plan.lists);
    return is_done;
}
