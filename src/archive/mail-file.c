#include "archive/mail-file.h"

#include "archive/backup.h"
#include "archive/maildir.h"
#include "archive/mbox.h"
#include "mime/other-formats.h"

#include <errno.h>
#include <fcntl.h>

static bool is_in_maildir(const MailFile *file)
{
    return file->folder != NULL && file->folder->kind == FOLDER_MESSAGES;
}

static bool has_extension(const char *name, const char *extensions)
{
    const char *dot = strrchr(name, '.');

    return dot != NULL && span_in_list_nocase(span_of_string(dot + 1), extensions);
}

static bool is_number(const char *name)
{
    return name[strspn(name, G_CSET_DIGITS)] == '\0';
}

/* Whether its place or name makes it one message, even if that starts with a "From " line. */
static bool is_message_by_name(const MailFile *file)
{
    struct stat status;

    if (is_in_maildir(file))
        return *file->name != '.';
    if (has_extension(file->name, "eml mht mhtml"))
        return true;
    /* Without the mark of an MH folder, "2019" may be that year's mbox. */
    return file->folder != NULL && is_number(file->name) &&
           fstatat(file->folder->fd, ".mh_sequences", &status, 0) == 0;
}

static bool look_inside(MailFile *file, GError **error)
{
    Source *source = &file->source;

    if (!source_fill(source, MBOX_OPENING_SIZE, error))
        return false;
    file->is_compressed = span_starts(buffer_span(&source->pending), GZIP_MAGIC);
    if (file->is_compressed &&
        !(source_start_inflating(source, error) && source_fill(source, MBOX_OPENING_SIZE, error)))
        return false;
    file->stream.is_mbox = mbox_opens(buffer_span(&source->pending));
    return true;
}

static bool classify_named(MailFile *file, GError **error)
{
    Format format = file->stream.run->format;

    file->is_mail = true;
    if (!look_inside(file, error))
        return false;
    if (format != FORMAT_AUTO || is_message_by_name(file))
        file->stream.is_mbox = format == FORMAT_MBOX;

    const char *misfit = other_format_describe(buffer_span(&file->source.pending));
    return misfit == NULL || format == FORMAT_SINGLE ||
           fail(error, ARCHIVE_ERROR_DATA, file->path, misfit);
}

static bool classify_found(MailFile *file, GError **error)
{
    if (file->folder->kind == FOLDER_OPAQUE || (!is_in_maildir(file) && backup_is_name(file->name)))
        return true;
    file->is_mail = is_message_by_name(file);
    if (file->is_mail)
        return true;

    /* Damaged gzip is some other file, to be copied. */
    g_autoptr(GError) failure = NULL;
    if (!look_inside(file, &failure) && failure->code != ARCHIVE_ERROR_DATA) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    file->is_mail = file->stream.is_mbox || (is_number(file->name) && !file->is_compressed);
    if (file->is_mail)
        return true;

    const char *misfit = other_format_describe(buffer_span(&file->source.pending));
    if (misfit != NULL && has_extension(file->name, "msg pst ost mbox mbx"))
        run_notice(file->stream.run, "%s: left as it is: %s", file->path, misfit);
    file->is_compressed = false;
    return mail_file_seek(file, 0, error);
}

static bool start(MailFile *file, Run *run, GError **error)
{
    file->stream = (Stream){.run = run, .source = &file->source, .jobs = 1};
    return source_init(&file->source, file->fd, file->path, error);
}

bool mail_file_open(MailFile *file, Folder *folder, const char *name, bool named, GError **error)
{
    const int flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;

    *file = (MailFile){.folder = folder, .name = name, .path = folder_path_of(folder, name)};
    /* Mail readers tell new mail by the access time. Only the owner may keep it. */
    file->fd = openat(folder->fd, name, flags | O_NOATIME);
    if (file->fd < 0 && errno == EPERM)
        file->fd = openat(folder->fd, name, flags);
    if (file->fd < 0)
        return fail_errno(error,
                          named             ? ARCHIVE_ERROR_NO_INPUT
                          : errno == ENOENT ? ARCHIVE_ERROR_VANISHED
                                            : ARCHIVE_ERROR_READ,
                          file->path);
    if (!start(file, folder->run, error))
        return false;
    if (!S_ISREG(file->source.status.st_mode))
        return fail(error, ARCHIVE_ERROR_READ, file->path, "not a regular file");
    return named ? classify_named(file, error) : classify_found(file, error);
}

bool mail_file_adopt(MailFile *file, Run *run, int fd, const char *path, GError **error)
{
    *file = (MailFile){.name = path, .path = g_strdup(path), .fd = fd};
    if (fd < 0)
        return fail_errno(error, ARCHIVE_ERROR_NO_INPUT, path);
    return start(file, run, error) && classify_named(file, error);
}

void mail_file_clear(MailFile *file)
{
    source_clear(&file->source);
    descriptor_close(&file->fd);
    g_free(file->path);
}

bool mail_file_seek(MailFile *file, guint64 offset, GError **error)
{
    return source_seek(&file->source, offset, error) &&
           (!file->is_compressed || source_start_inflating(&file->source, error));
}

bool mail_file_write(MailFile *file, int fd, Output *output, GError **error)
{
    output->fd = fd;
    output->counts_lines = is_in_maildir(file) && maildir_name_needs_lines(file->name);
    if (file->is_compressed)
        output_start_deflating(output);
    file->stream.output = output;

    bool written = file->is_mail ? stream_run(&file->stream, error)
                                 : stream_copy(&file->source, output, error);
    file->stream.output = NULL;
    return written && output_flush(output, error);
}

char *mail_file_new_name(const MailFile *file, const Output *output)
{
    if (is_in_maildir(file) && file->stream.totals.changed > 0)
        return maildir_resized_name(file->folder->parent->fd, file->name, output);
    return g_strdup(file->name);
}
