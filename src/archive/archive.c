#include "archive/archive.h"

#include "archive/folders.h"
#include "archive/named-path.h"
#include "archive/staged.h"
#include "archive/visit.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static bool visit_named_file(MailFile *file, Output *listing, GError **error)
{
    Replacement replacement = {0};

    file->stream.jobs = file->stream.run->jobs;

    bool visited = visit_file(file, listing, &replacement, error);
    g_free(replacement.name);
    return visited;
}

static bool visit_path(Run *run, Mode mode, const char *path, Output *listing, GError **error)
{
    g_auto(NamedPath) named = {0};

    if (!named_path_open(&named, run, mode, path, error))
        return false;
    if (named.is_directory)
        return folders_visit(named_path_folder(&named), listing, error);

    g_auto(MailFile) file;
    return mail_file_open(&file, named_path_folder(&named), named.name, true, error) &&
           visit_named_file(&file, listing, error);
}

static bool open_stream(MailFile *file, Run *run, const char *path, GError **error)
{
    int fd = path != NULL ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;

    return mail_file_adopt(file, run, fd, path != NULL ? path : "-", error);
}

bool archive_read(Run *run, const char *path, Output *listing, GError **error)
{
    if (path != NULL && g_file_test(path, G_FILE_TEST_IS_DIR | G_FILE_TEST_IS_REGULAR))
        return visit_path(run, MODE_READ, path, listing, error);

    g_auto(MailFile) file;
    return open_stream(&file, run, path, error) && visit_named_file(&file, listing, error);
}

bool archive_convert_in_place(Run *run, const char *path, GError **error)
{
    return visit_path(run, MODE_IN_PLACE, path, NULL, error);
}

static bool copy_tree(Run *run, const char *path, const Staged *staged, GError **error)
{
    g_auto(NamedPath) named = {0};

    if (!named_path_open(&named, run, MODE_COPY, path, error))
        return false;

    Folder *folder = named_path_folder(&named);
    folder->destination = open_directory(staged->fd, ".");
    if (folder->destination < 0)
        return fail_errno(error, ARCHIVE_ERROR_WRITE, staged->path);
    return folders_visit(folder, NULL, error);
}

static bool copy_stream(Run *run, const char *path, const Staged *staged, GError **error)
{
    g_auto(MailFile) file;
    g_auto(Output) output;

    output_init(&output, staged->fd, staged->path);
    if (!open_stream(&file, run, path, error))
        return false;
    file.stream.jobs = run->jobs;
    if (!visit_write(&file, staged->fd, &output, error))
        return false;
    run_add(run, &file.stream.totals);
    return true;
}

static bool is_within(const char *inner, const char *outer)
{
    g_autofree char *real_inner = realpath(inner, NULL);
    g_autofree char *real_outer = realpath(outer, NULL);

    return real_inner != NULL && real_outer != NULL && g_str_has_prefix(real_inner, real_outer) &&
           (real_inner[strlen(real_outer)] == '\0' || real_inner[strlen(real_outer)] == '/');
}

bool archive_copy(Run *run, const char *path, const char *target, GError **error)
{
    g_autofree char *name = g_path_get_basename(target);
    g_autofree char *whole = path_trim(target);
    g_autofree char *folder = g_path_get_dirname(whole);
    struct stat status = {.st_mode = S_IFREG};

    if (path != NULL && stat(path, &status) != 0)
        return fail_errno(error, ARCHIVE_ERROR_NO_INPUT, path);

    bool is_tree = S_ISDIR(status.st_mode);
    g_auto(Descriptor) directory = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    g_auto(Staged) staged = STAGED_INIT;

    if (directory < 0)
        return fail_errno(error, ARCHIVE_ERROR_CANNOT_CREATE, target);
    if (fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        return fail(error, ARCHIVE_ERROR_CANNOT_CREATE, target, "exists already");
    if (is_tree && is_within(folder, path))
        return fail(error, ARCHIVE_ERROR_CANNOT_CREATE, target, "is inside the source");
    return staged_open(&staged, directory, target,
                       is_tree ? S_IFDIR | S_IRWXU : S_IFREG | S_IRUSR | S_IWUSR, error) &&
           (is_tree ? copy_tree : copy_stream)(run, path, &staged, error) &&
           staged_sync(&staged, error) &&
           staged_publish(&staged, directory, name, PUBLISH_NEW, error);
}

static guint64 size_under(int parent, const char *name, int flags)
{
    struct stat status;

    if (fstatat(parent, name, &status, flags) != 0)
        return 0;
    if (!S_ISDIR(status.st_mode))
        return S_ISREG(status.st_mode) ? (guint64)status.st_size : 0;

    g_auto(Descriptor) fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    g_auto(Listing) listing;
    bool readable = listing_open(&listing, fd, name, NULL);
    guint64 size = 0;

    while (readable && listing_read(&listing, NULL) && listing.count > 0) {
        for (size_t i = 0; i < listing.count; i++)
            size += size_under(fd, listing.entries[i]->name, AT_SYMLINK_NOFOLLOW);
    }
    return size;
}

guint64 archive_size(const char *path)
{
    return size_under(AT_FDCWD, path, 0);
}
