#include "mailbox/mail-file.h"

#include "io/directory.h"
#include "io/linux.h"
#include "io/metadata.h"
#include "mailbox/foreign.h"
#include "mailbox/maildir.h"
#include "mailbox/mbox.h"
#include "mailbox/thunderbird.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define MESSAGE_EXTENSIONS "eml emlx mht mhtml"
#define LONGEST_FIRST_HEADER ((size_t)1 << 20)

static Span plain_name(const MailFile *file)
{
    return compression_strip_suffix(span_of_string(file->name));
}

static bool is_number(Span name)
{
    return strspn(name.data, G_CSET_DIGITS) >= name.length;
}

static bool has_message_name(const MailFile *file)
{
    return is_number(plain_name(file)) || name_has_extension(plain_name(file), MESSAGE_EXTENSIONS);
}

/* The directory of a file that was opened by its path, or NULL. */
static char *real_directory_of(const MailFile *file)
{
    g_autofree char *real = strcmp(file->path, "-") != 0 ? realpath(file->path, NULL) : NULL;

    return real != NULL ? g_path_get_dirname(real) : NULL;
}

/* Whether its folder makes it one message, even if that starts with a "From " line. */
static bool is_in_message_folder(const MailFile *file)
{
    g_autofree char *path = file->folder == NULL ? real_directory_of(file) : NULL;

    if (mail_file_is_in_maildir(file) || (path != NULL && maildir_keeps_messages_in(path)))
        return true;
    if (!is_number(plain_name(file)))
        return false;

    /* Unless the folder has .mh_sequences, "2019" may be that year's mbox. */
    g_auto(Descriptor) opened = path != NULL ? linux_open_for_search(path) : -1;
    return file_exists(file->folder != NULL ? file->folder->fd : opened, ".mh_sequences");
}

/* Cyrus calls its messages "1.", "2." and so on. */
static const char *describe_spool(const MailFile *file)
{
    Span name = span_of_string(file->name);

    if (!span_ends(name, SPAN(".")) || !is_number(span_head(name, name.length - 1)))
        return NULL;

    g_autofree char *path = real_directory_of(file);
    g_auto(Descriptor) fd = path != NULL ? linux_open_for_search(path) : -1;
    return foreign_describe_folder(fd);
}

/* Reads enough to tell what the file holds, through any compression. */
static bool read_opening(MailFile *file, GError **error)
{
    if (!input_fill(file->input, MBOX_OPENING_SIZE, error))
        return false;
    file->compression = compression_recognise(input_peek(file->input));
    return file->compression == NULL || (input_decompress(file->input, file->compression, error) &&
                                         input_fill(file->input, MBOX_OPENING_SIZE, error));
}

static bool take_for_mbox(MailFile *file, GError **error)
{
    Input *input = file->input;

    file->kind = MAIL_MBOX;
    if (!input_fill(input, MBOX_OPENING_SIZE, error) ||
        (mbox_find_body(input_peek(input)).length == 0 &&
         !input_fill(input, LONGEST_FIRST_HEADER, error)))
        return false;
    file->has_uid_validity = mbox_find_uid_validity(input_peek(input)).length > 0;
    return true;
}

static bool take_for_message(MailFile *file, GError **error)
{
    bool fits = false;

    file->kind = MAIL_MESSAGE;
    if (!emlx_read_frame(input_peek(file->input), &file->emlx))
        return true;
    if (!emlx_check_frame(&file->emlx, file->input, &fits, error))
        return false;
    if (fits) {
        file->kind = MAIL_EMLX;
    } else if (file->emlx.width > 0 || name_has_extension(plain_name(file), "emlx")) {
        file->kind = MAIL_NONE;
        file->foreign = "this is an .emlx file with a wrong byte count; rebuild it in Apple Mail";
    }
    return true;
}

/* For a file that should be mail, by its name or its folder or because the user says so. */
static bool recognise_mail(MailFile *file, Format format, GError **error)
{
    Span opening = input_peek(file->input);

    file->opens_as_mbox = format == FORMAT_MBOX
                              ? !mail_file_is_in_maildir(file)
                              : mbox_opens(opening) && !is_in_message_folder(file);
    if (format == FORMAT_DOCUMENT && !is_in_message_folder(file)) {
        file->kind = MAIL_DOCUMENT;
        return true;
    }
    file->foreign = foreign_describe_file(span_head(opening, MBOX_OPENING_SIZE));
    if (file->foreign == NULL)
        file->foreign = describe_spool(file);
    if (file->foreign != NULL)
        return true;
    if (file->opens_as_mbox && (format == FORMAT_MBOX || format == FORMAT_AUTO))
        return take_for_mbox(file, error);
    return take_for_message(file, error);
}

static bool recognise_found(MailFile *file, GError **error)
{
    bool in_maildir = mail_file_is_in_maildir(file);
    bool is_named_as_mail =
        in_maildir || name_has_extension(plain_name(file), MESSAGE_EXTENSIONS " mbox mbx");
    g_autoptr(GError) failure = NULL;

    if (file->folder->kind == FOLDER_OPAQUE ||
        (in_maildir ? *file->name == '.' : name_is_set_aside(file->name)))
        return true;
    if (!read_opening(file, &failure)) {
        if (file->compression == NULL || is_named_as_mail || mbox_opens(input_peek(file->input)) ||
            (failure->code != IO_ERROR_DATA && failure->code != IO_ERROR_MEMORY))
            return fail_with(error, &failure);
        /* There is no telling whether it is mail, so it is named, and copied like any other file.
         */
        file->foreign = g_intern_string(failure->message + strlen(file->path) + strlen(": "));
        return true;
    }

    Span opening = span_head(input_peek(file->input), MBOX_OPENING_SIZE);
    if (in_maildir || has_message_name(file) || mbox_opens(opening))
        return recognise_mail(file, FORMAT_AUTO, error);
    file->foreign = is_named_as_mail ? foreign_describe_file(opening)
                                     : foreign_describe_stray_file(opening, file->name);
    return true;
}

bool mail_file_open_path(MailFile *file, const char *path, Format format, GError **error)
{
    *file = (MailFile){.path = g_strdup(path != NULL ? path : "-"), .fd = STDIN_FILENO};
    file->name = strrchr(file->path, '/') != NULL ? strrchr(file->path, '/') + 1 : file->path;
    if (path != NULL)
        file->fd = linux_open_unnoticed(AT_FDCWD, path, 0);
    if (file->fd < 0)
        return fail_errno(error, IO_ERROR_NO_INPUT, path);
    file->input = input_new(file->fd, file->path, error);
    if (file->input == NULL)
        return false;
    if (S_ISDIR(input_status(file->input)->st_mode))
        return fail(error, IO_ERROR_NO_INPUT, file->path, "is a folder; use basemail convert");
    return read_opening(file, error) && recognise_mail(file, format, error);
}

static bool open_in_folder(MailFile *file, const Folder *folder, const char *name, bool is_named,
                           GError **error)
{
    *file = (MailFile){.folder = folder, .name = name, .path = folder_path_of(folder, name)};
    /* Mail readers tell new mail by the access time. */
    file->fd = linux_open_unnoticed(folder->fd, name, O_NOFOLLOW | O_NONBLOCK);
    if (file->fd < 0)
        return fail_errno(error,
                          is_named          ? IO_ERROR_NO_INPUT
                          : errno == ENOENT ? IO_ERROR_VANISHED
                                            : IO_ERROR_READ,
                          file->path);
    file->input = input_new(file->fd, file->path, error);
    return file->input != NULL && (S_ISREG(input_status(file->input)->st_mode) ||
                                   fail(error, IO_ERROR_READ, file->path, "not a regular file"));
}

bool mail_file_open_named(MailFile *file, const Folder *folder, const char *name, Format format,
                          GError **error)
{
    return open_in_folder(file, folder, name, true, error) && read_opening(file, error) &&
           recognise_mail(file, format, error);
}

bool mail_file_open_found(MailFile *file, const Folder *folder, const char *name, GError **error)
{
    return open_in_folder(file, folder, name, false, error) && recognise_found(file, error);
}

void mail_file_clear(MailFile *file)
{
    g_clear_pointer(&file->input, input_free);
    descriptor_close(&file->fd);
    g_free(file->path);
}

bool mail_file_can_rewind(const MailFile *file)
{
    return S_ISREG(input_status(file->input)->st_mode);
}

bool mail_file_copy(MailFile *file, Output *output, GError **error)
{
    bool is_ready =
        mail_file_can_rewind(file)
            ? input_rewind(file->input, error)
            : file->compression == NULL || output_compress(output, file->compression, error);

    return is_ready && output_copy(output, file->input, error) &&
           mail_file_finish_output(file, output, error);
}

bool mail_file_finish_output(const MailFile *file, Output *output, GError **error)
{
    guint64 size = output->size;
    bool is_finished = output_flush(output, error) &&
                       (!input_go_to_trailer(file->input) ||
                        (output_copy(output, file->input, error) && output_flush(output, error)));

    /* The size in a Maildir name is that of the message. */
    output->size = size;
    return is_finished;
}

bool mail_file_spool(MailFile *file, GError **error)
{
    g_auto(Descriptor) spool = open_nameless_file(g_get_tmp_dir());
    g_auto(Output) output;

    output_init(&output, spool, g_get_tmp_dir());
    if (spool < 0)
        return fail_errno(error, IO_ERROR_WRITE, output.path);
    if (!mail_file_copy(file, &output, error))
        return false;
    lseek(spool, 0, SEEK_SET);

    Input *input = input_new(spool, file->path, error);
    if (input == NULL)
        return false;
    input_free(file->input);
    descriptor_close(&file->fd);
    file->input = input;
    file->fd = descriptor_steal(&spool);
    return mail_file_rewind(file, error);
}

bool mail_file_rewind(MailFile *file, GError **error)
{
    if (!input_rewind(file->input, error) ||
        (file->compression != NULL && !input_decompress(file->input, file->compression, error)))
        return false;
    /* An IMAP server may have written its first header meanwhile. */
    return file->kind != MAIL_MBOX || take_for_mbox(file, error);
}

char *mail_file_given_path(const MailFile *file)
{
    if (file->given != NULL)
        return g_strdup(file->given);
    return file->folder != NULL ? g_build_filename(file->folder->given, file->name, NULL)
                                : g_canonicalize_filename(file->path, NULL);
}

char *mail_file_find_thunderbird_index(const MailFile *file)
{
    g_autofree char *given = mail_file_given_path(file);
    g_auto(Spellings) spellings = spellings_of(file->path, given);

    return thunderbird_find_index(&spellings);
}

/*
 * A Maildir file's time is its date of arrival, and those of an mbox say whether it has new mail.
 * mutt trusts its cache of any other file unless that is newer by a whole second.
 */
bool mail_file_stamp(const MailFile *file, int fd, GError **error)
{
    struct stat times = *input_status(file->input);
    struct stat changed;

    if (fstat(fd, &changed) != 0)
        return fail_errno(error, IO_ERROR_WRITE, file->path);
    if (mail_file_is_named_by_size(file))
        return metadata_copy_times(fd, &times, file->path, error);

    g_autofree char *index = file->opens_as_mbox && changed.st_size == times.st_size
                                 ? mail_file_find_thunderbird_index(file)
                                 : NULL;
    if (index != NULL) {
        thunderbird_outdate(&times);
    } else if (file->kind != MAIL_MBOX || has_message_name(file)) {
        bool is_unread = times.st_atime < times.st_mtime;

        times.st_mtim = (struct timespec){.tv_sec = g_get_real_time() / G_USEC_PER_SEC + 1};
        if (!is_unread)
            times.st_atim = times.st_mtim;
    } else if (changed.st_size == times.st_size) {
        times.st_mtime++;
        times.st_atime++;
    }
    return metadata_copy_times(fd, &times, file->path, error);
}
