/* One open file: what kind of mail it holds, and a pass over it. */
#pragma once

#include "archive/folder.h"
#include "archive/stream.h"

typedef struct {
    Folder *folder; /* NULL for standard input */
    const char *name;
    char *path;
    Descriptor fd;
    Source source;
    bool is_mail;
    bool is_compressed;
    Stream stream;
} MailFile;

/* @named: the user gave its path. A MailFile must be cleared even if opening it fails. */
bool mail_file_open(MailFile *file, Folder *folder, const char *name, bool named, GError **error);

/* Takes over @fd, which may be a pipe, as a file that the user named. */
bool mail_file_adopt(MailFile *file, Run *run, int fd, const char *path, GError **error);

void mail_file_clear(MailFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MailFile, mail_file_clear)

/* Starts again at @offset, which is where a message or a gzip member starts. */
bool mail_file_seek(MailFile *file, guint64 offset, GError **error);

/* Writes the converted file, or a copy if it is not mail, to @fd through @output. */
bool mail_file_write(MailFile *file, int fd, Output *output, GError **error);

/* The name that goes with what mail_file_write() wrote. */
char *mail_file_new_name(const MailFile *file, const Output *output);
