#include "site/site.h"

#include "convert/convert.h"
#include "io/directory.h"
#include "site/intake.h"
#include "site/publish.h"

#include <fcntl.h>

static void note_file(const char *path, void *data)
{
    Update *update = data;
    Identity name;
    Letter *letter =
        path_names_message(path, &name) ? g_hash_table_lookup(update->known, &name) : NULL;

    if (letter != NULL && identity_compare(&letter->row.name, &name) == 0)
        letter->has_file = true;
    else
        g_hash_table_add(update->other_files, g_strdup(path));
}

static bool bring_up_to_date(Update *update, GError **error)
{
    update->spool = site_folder_open_spool(&update->folder, error);
    return update->spool >= 0 && intake_read(update, error) && publish_site(update, error);
}

static bool fill_new(const Staged *staged, void *data, GError **error)
{
    Update *update = data;

    update->folder = (SiteFolder){staged->fd, staged->path, true};
    return bring_up_to_date(update, error);
}

static bool refuse(int directory, const char *target, GError **error)
{
    if (file_exists(directory, "index.html") && file_exists(directory, MESSAGES_FOLDER "/1.html"))
        return fail(error, IO_ERROR_CANNOT_CREATE, target,
                    "is a site from basemail 0.2.0, which cannot be updated; move it away and run "
                    "this again, to make it anew with addresses that stay");
    return fail(error, IO_ERROR_CANNOT_CREATE, target,
                "exists already, and is not a site that basemail made: it has no " MANIFEST_PATH);
}

static bool update_existing(Update *update, int directory, const char *target, GError **error)
{
    if (!file_exists(directory, MANIFEST_PATH))
        return refuse(directory, target, error);
    if (update->source != NULL && path_is_within(target, update->source))
        return fail(error, IO_ERROR_CANNOT_CREATE, target, "is inside the source");
    if (!work_file_claim(directory, directory, "."))
        return fail(error, IO_ERROR_BUSY, target, "another basemail is writing it");
    update->folder = (SiteFolder){directory, target, false};
    update->was_unfinished = file_exists(directory, UNFINISHED_PATH);
    if (!manifest_read(&update->manifest, &update->folder, error))
        return false;
    for (guint i = 0; i < update->manifest.letters->len; i++)
        letter_enter(update->manifest.letters->pdata[i], update->known);
    return site_folder_survey(&update->folder, note_file, update, error) &&
           bring_up_to_date(update, error);
}

bool site_write(Run *run, const char *source, const char *target, const SiteOptions *options,
                SiteCounts *counts, GError **error)
{
    if (!identity_prepare(error))
        return false;

    g_auto(Descriptor) directory = open(target, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    g_autoptr(GHashTable) known = identity_table_new();
    g_autoptr(GHashTable) other_files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Update update = {
        .run = run,
        .source = source,
        .options = options,
        .counts = counts,
        .edition = signature_add(options->flags, span_of_string(options->edition)),
        .known = known,
        .other_files = other_files,
        .spool = -1,
    };

    manifest_init(&update.manifest);

    bool is_done = directory >= 0 ? update_existing(&update, directory, target, error)
                                  : mail_make_new(source, target, true, fill_new, &update, error);
    descriptor_close(&update.spool);
    manifest_clear(&update.manifest);
    return is_done;
}
