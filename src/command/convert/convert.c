#include "convert/convert.h"

#include "convert/copy.h"
#include "convert/tree.h"
#include "io/output-file.h"
#include "mailbox/foreign.h"
#include "mailbox/indexes.h"
#include "mailbox/named-path.h"

#include <fcntl.h>
#include <unistd.h>

static bool is_directory(const char *path)
{
    return path != NULL && g_file_test(path, G_FILE_TEST_IS_DIR);
}

static bool check_readable(const MailFile *file, GError **error)
{
    return file->foreign == NULL || fail(error, IO_ERROR_FOREIGN, file->path, file->foreign);
}

static bool visit_tree(const Traversal *traversal, Folder *folder, GError **error)
{
    const char *foreign = foreign_describe_folder(folder->fd);

    if (foreign != NULL)
        return fail(error, IO_ERROR_FOREIGN, folder->path, foreign);
    return tree_visit(traversal, folder, error);
}

static bool read_file(Pass *pass, Mode mode, Output *output, GError **error)
{
    const MailFile *file = pass->file;
    g_autoptr(GError) obstacle = NULL;

    if (!check_readable(file, error) ||
        (output != NULL && !output_check_input(output, file->input, error)) ||
        !pass_deliver(pass, output, error) || !input_check_size(file->input, error))
        return false;
    if (mode == MODE_PREVIEW && pass->totals.changed > 0 && strcmp(file->path, "-") != 0 &&
        !indexes_prepare(file, INTENT_PREVIEW, NULL, &obstacle))
        run_notice(pass->run, NOTICE_WARNINGS, "%s", obstacle->message);
    return finish_pass(pass);
}

static bool open_input(const Run *run, MailFile *file, const char *path, GError **error)
{
    if (!mail_file_open_path(file, path, run->format, error))
        return false;
    if (run->may_map)
        input_allow_mapping(file->input);
    return true;
}

static bool read_path(Run *run, Mode mode, const char *path, Output *output, GError **error)
{
    if (is_directory(path)) {
        g_auto(NamedPath) named = {0};

        return named_path_open(&named, path, false, error) &&
               visit_tree(&(Traversal){run, mode, output}, named_path_folder(&named), error);
    }

    g_auto(MailFile) file;
    Pass pass = {.run = run, .file = &file, .is_alone = true};

    return open_input(run, &file, path, error) && read_file(&pass, mode, output, error);
}

bool mail_read(Run *run, const char *path, Output *output, GError **error)
{
    return read_path(run, MODE_READ, path, output, error);
}

bool mail_preview(Run *run, const char *path, Output *output, GError **error)
{
    return read_path(run, MODE_PREVIEW, path, output, error);
}

static bool change_named_file(Run *run, NamedPath *named, GError **error)
{
    const Folder *folder = named_path_folder(named);

    if (!in_place_recover(folder, named->name, error))
        return false;

    g_auto(MailFile) file;
    Pass pass = {.run = run, .file = &file, .is_alone = true};
    Replacement replacement = {0};

    if (!mail_file_open_named(&file, folder, named->name, run->format, error))
        return false;
    file.given = named->given;

    bool is_done = check_readable(&file, error) && in_place_convert(&pass, &replacement, error);
    g_free(replacement.name);
    return is_done && finish_pass(&pass);
}

bool mail_change_in_place(Run *run, const char *path, GError **error)
{
    g_auto(NamedPath) named = {0};

    if (!named_path_open(&named, path, true, error))
        return false;
    if (named.is_directory)
        return visit_tree(&(Traversal){run, MODE_IN_PLACE, NULL}, named_path_folder(&named), error);
    return change_named_file(run, &named, error);
}

/* At delivery, odd input is one more refused message: a failure could make the agent defer it. */
static bool tell_foreign(Run *run, const MailFile *file, GError **error)
{
    if (run->format != FORMAT_MESSAGE || strcmp(file->path, "-") != 0)
        return check_readable(file, error);
    run_add(run, &(Totals){.messages = 1, .refused = 1});
    run_notice(run, NOTICE_WARNINGS, "-: message 1 left as it is: %s", file->foreign);
    return true;
}

static bool filter(Run *run, MailFile *file, Output *output, GError **error)
{
    Pass pass = {.run = run, .file = file, .is_alone = true};
    g_auto(Backup) backup;

    backup_init(&backup, run->backups, file->path, file->kind == MAIL_MBOX);
    if (!output_check_input(output, file->input, error))
        return false;
    /* The mail is passed through even so, in case the caller ignores the exit status. */
    if (file->foreign != NULL)
        return mail_file_copy(file, output, error) && tell_foreign(run, file, error);
    return pass_convert(&pass, output, run->backups != NULL ? &backup : NULL, NULL, error) &&
           finish_pass(&pass);
}

bool mail_filter(Run *run, const char *path, Output *output, GError **error)
{
    g_auto(MailFile) file;

    return open_input(run, &file, path, error) && filter(run, &file, output, error);
}

/* As with cp, a new file is no more readable than the one it comes from. */
static mode_t new_file_mode(const MailFile *file)
{
    return mail_file_can_rewind(file) ? input_status(file->input)->st_mode & DEFFILEMODE
                                      : DEFFILEMODE;
}

/* This comes before the work, for a quick refusal, and after it, when the new size is known. */
static bool prepare_target(const OutputFile *output, GError **error)
{
    const char *target = output->output.path;

    if (output->through >= 0 || !file_exists(AT_FDCWD, output->path))
        return true;

    g_auto(MailFile) old;
    struct stat new;

    /* What cannot be read as mail may have an index all the same. */
    if (!mail_file_open_path(&old, target, FORMAT_AUTO, NULL) && old.input == NULL)
        return true;
    if (!indexes_prepare(&old, INTENT_OVERWRITE, NULL, error))
        return false;

    g_autofree char *index = mail_file_find_thunderbird_index(&old);
    /* Thunderbird notices another size, and otherwise needs the time that a conversion gives. */
    return index == NULL || fstat(output->staged.fd, &new) != 0 ||
           new.st_size != input_status(old.input)->st_size ||
           mail_file_stamp(&old, output->staged.fd, error);
}

bool mail_filter_to_path(Run *run, const char *path, const char *target, GError **error)
{
    g_auto(MailFile) file;

    if (!open_input(run, &file, path, error) || !check_readable(&file, error))
        return false;

    g_auto(OutputFile) output;
    if (!output_file_open(&output, target, new_file_mode(&file), error))
        return false;
    /* An mbox that replaces itself may be receiving mail. */
    if (file.kind == MAIL_MBOX && output_file_replaces(&output, input_status(file.input))) {
        staged_clear(&output.staged);
        return mail_change_in_place(run, target, error);
    }
    return prepare_target(&output, error) && filter(run, &file, &output.output, error) &&
           output_flush(&output.output, error) && prepare_target(&output, error) &&
           output_file_commit(&output, error);
}

static bool copy_tree(Run *run, const char *path, const Staged *staged, GError **error)
{
    g_auto(NamedPath) named = {0};

    if (!named_path_open(&named, path, false, error))
        return false;

    Folder *folder = named_path_folder(&named);
    folder->copy = open_directory(staged->fd, ".");
    if (folder->copy < 0)
        return fail_errno(error, IO_ERROR_WRITE, staged->path);
    return visit_tree(&(Traversal){run, MODE_COPY, NULL}, folder, error);
}

static bool copy_one_file(Run *run, const char *path, const Staged *staged, GError **error)
{
    g_auto(MailFile) file;
    Pass pass = {.run = run, .file = &file, .is_alone = true};

    return mail_file_open_path(&file, path, run->format, error) && check_readable(&file, error) &&
           copy_write(&pass, staged->fd, staged->path, NULL, error) && finish_pass(&pass);
}

bool mail_make_new(const char *path, const char *target, bool is_folder,
                   bool (*fill)(const Staged *staged, void *data, GError **error), void *data,
                   GError **error)
{
    g_autofree char *name = g_path_get_basename(target);
    g_autofree char *whole = path_trim(target);
    g_autofree char *folder = g_path_get_dirname(whole);

    if (path != NULL && access(path, F_OK) != 0)
        return fail_errno(error, IO_ERROR_NO_INPUT, path);

    g_auto(Descriptor) directory = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    g_auto(Staged) staged = STAGED_INIT;

    if (directory < 0)
        return fail_errno(error, IO_ERROR_CANNOT_CREATE, target);
    if (file_exists(directory, name))
        return fail(error, IO_ERROR_CANNOT_CREATE, target, "exists already");
    if (is_directory(path) && path_is_within(folder, path))
        return fail(error, IO_ERROR_CANNOT_CREATE, target, "is inside the source");
    return staged_open(&staged, directory, target, is_folder ? S_IFDIR | S_IRWXU : PRIVATE_FILE,
                       error) &&
           fill(&staged, data, error) && staged_sync(&staged, error) &&
           staged_publish(&staged, directory, name, PUBLISH_NEW, error);
}

typedef struct {
    Run *run;
    const char *path;
    bool is_tree;
} CopySource;

static bool copy_source(const Staged *staged, void *data, GError **error)
{
    const CopySource *source = data;

    return (source->is_tree ? copy_tree : copy_one_file)(source->run, source->path, staged, error);
}

bool mail_copy(Run *run, const char *path, const char *target, GError **error)
{
    CopySource source = {run, path, is_directory(path)};

    return mail_make_new(path, target, source.is_tree, copy_source, &source, error);
}
