/* The filter: one input to one output. */
#include "archive/archive.h"

#include "archive/mbox.h"
#include "archive/metadata.h"
#include "archive/staged.h"
#include "archive/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

bool archive_filter(Run *run, const char *path, Output *output, GError **error)
{
    g_auto(Descriptor) opened = path != NULL ? open(path, O_RDONLY | O_CLOEXEC) : -1;

    if (path != NULL && opened < 0)
        return fail_errno(error, ARCHIVE_ERROR_NO_INPUT, path);

    g_auto(Source) source;
    if (!source_init(&source, path != NULL ? opened : STDIN_FILENO, path != NULL ? path : "-",
                     error))
        return false;
    if (S_ISDIR(source.status.st_mode))
        return fail(error, ARCHIVE_ERROR_NO_INPUT, source.path,
                    "is a folder; use basemail convert");
    if (!source_fill(&source, MBOX_OPENING_SIZE, error))
        return false;

    Stream stream = {.run = run, .source = &source, .output = output, .jobs = run->jobs};
    stream.is_mbox = run->format == FORMAT_AUTO ? mbox_opens(buffer_span(&source.pending))
                                                : run->format == FORMAT_MBOX;
    source_try_mapping(&source);
    if (!stream_run(&stream, error) || !output_flush(output, error) ||
        !source_check_size(&source, error))
        return false;
    run_add(run, &stream.totals);
    return true;
}

static bool filter_to(Run *run, const char *path, int fd, const char *target, GError **error)
{
    g_auto(Output) output;

    output_init(&output, fd, target);
    return archive_filter(run, path, &output, error);
}

/* A device or a pipe cannot be replaced. */
static bool filter_to_special(Run *run, const char *path, const char *target, GError **error)
{
    g_auto(Descriptor) fd = open(target, O_WRONLY | O_CLOEXEC);

    if (fd < 0)
        return fail_errno(error, ARCHIVE_ERROR_CANNOT_CREATE, target);
    return filter_to(run, path, fd, target, error);
}

/* As with cp, a new file is no more readable than the one it comes from. */
static mode_t new_file_mode(const char *path)
{
    struct stat input;
    int status = path != NULL ? stat(path, &input) : fstat(STDIN_FILENO, &input);

    return status == 0 && S_ISREG(input.st_mode) ? input.st_mode & DEFFILEMODE : DEFFILEMODE;
}

bool archive_filter_to_file(Run *run, const char *path, const char *target, GError **error)
{
    struct stat old;
    bool exists = stat(target, &old) == 0;

    if (exists && !S_ISREG(old.st_mode))
        return filter_to_special(run, path, target, error);

    g_autofree char *real = exists ? realpath(target, NULL) : NULL;
    g_autofree char *folder = g_path_get_dirname(real != NULL ? real : target);
    g_autofree char *name = g_path_get_basename(real != NULL ? real : target);
    g_auto(Descriptor) directory = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    g_auto(Staged) staged = STAGED_INIT;

    if (directory < 0)
        return fail_errno(error, ARCHIVE_ERROR_CANNOT_CREATE, target);
    return staged_open(&staged, directory, target,
                       S_IFREG | (exists ? S_IRUSR | S_IWUSR : new_file_mode(path)), error) &&
           filter_to(run, path, staged.fd, target, error) &&
           (!exists || metadata_copy_access(staged.fd, &old, target, error)) &&
           staged_sync(&staged, error) &&
           staged_publish(&staged, directory, name, PUBLISH_ANY, error);
}
