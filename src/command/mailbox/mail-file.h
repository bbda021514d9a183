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
    Descriptor fd;
    Input *input;

    MailKind kind;
    const char *foreign;            /* if it is mail that cannot be read, what it is */
    const Compression *compression; /* or NULL */
    EmlxFrame emlx;
    bool has_uid_validity;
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

static inline bool mail_file_is_in_maildir(const MailFile *file)
{
    return file->folder != NULL && file->folder->kind == FOLDER_MESSAGES;
}

/* Gives @fd, the changed form of @file, the times that make caches notice it. */
bool mail_file_stamp(const MailFile *file, int fd, GError **error);
