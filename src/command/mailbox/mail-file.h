/* One open file, and what kind of mail it holds. Every command's input is recognised here. */
#pragma once

#include "io/output.h"
#include "mailbox/emlx.h"
#include "mailbox/folder.h"

/* What the user says that a named file holds. */
typedef enum {
    FORMAT_AUTO,
    FORMAT_MESSAGE,
    FORMAT_MBOX,
    FORMAT_DOCUMENT,
} Format;

typedef enum {
    MAIL_NONE,
    MAIL_MESSAGE,
    MAIL_DOCUMENT, /* bare HTML, CSS or text */
    MAIL_EMLX,
    MAIL_MBOX,
} MailKind;

typedef struct {
    const Folder *folder; /* NULL if it was opened by its path */
    const char *name;
    char *path;
    const char *given; /* NamedPath.given, if the user named this very file */
    Descriptor fd;
    Input *input;

    MailKind kind;
    const char *foreign;            /* if it may be mail but cannot be read, why not */
    const Compression *compression; /* or NULL */
    EmlxFrame emlx;
    bool has_uid_validity;
    bool opens_as_mbox; /* outside a folder of messages, whatever the user says that it is */
} MailFile;

/*
 * A MailFile must be cleared even if opening it fails. A file that the user named is mail unless it
 * is foreign. A NULL @path is standard input.
 */
bool mail_file_open_path(MailFile *file, const char *path, Format format, GError **error);
bool mail_file_open_named(MailFile *file, const Folder *folder, const char *name, Format format,
                          GError **error);
bool mail_file_open_found(MailFile *file, const Folder *folder, const char *name, GError **error);

void mail_file_clear(MailFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MailFile, mail_file_clear)

bool mail_file_can_rewind(const MailFile *file);

/* Lets a pipe that is not yet read from be rewound, by moving its mail to a temporary file. */
bool mail_file_spool(MailFile *file, GError **error);

bool mail_file_rewind(MailFile *file, GError **error);

/* Copies the file as it is. Of a pipe, nothing must have been taken. */
bool mail_file_copy(MailFile *file, Output *output, GError **error);

/* Ends any compressed stream of @output, and copies what follows that of @file, which is all taken.
 */
bool mail_file_finish_output(const MailFile *file, Output *output, GError **error);

static inline bool mail_file_is_in_maildir(const MailFile *file)
{
    return file->folder != NULL && file->folder->kind == FOLDER_MESSAGES;
}

/* Whether its name holds its size, and so changes with it. */
static inline bool mail_file_is_named_by_size(const MailFile *file)
{
    return mail_file_is_in_maildir(file) && !file->folder->keeps_names;
}

/* Its absolute path, with the symbolic links that the user wrote. */
char *mail_file_given_path(const MailFile *file);

/* The path of Thunderbird's index of it, or NULL. */
char *mail_file_find_thunderbird_index(const MailFile *file);

/* Gives @fd, the changed form of @file, the times that make caches notice it. */
bool mail_file_stamp(const MailFile *file, int fd, GError **error);
