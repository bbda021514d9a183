/*
 * Keeping originals. Each run that changes mail makes a folder of its own in the backup folder,
 * with a file of originals for each file that it changed, and one index.
 */
#pragma once

#include "backup/record.h"
#include "io/output.h"

/* The backups of one run. Nothing is made until the first is kept. Any thread may use it. */
typedef struct BackupSet BackupSet;

/* Where backups go unless the user says otherwise. */
char *backup_default_folder(void);

/* Whether @name is that of a run's folder. */
bool backup_is_set_name(const char *name);

/* A NULL @folder is that one. */
BackupSet *backup_set_new(const char *folder);
void backup_set_free(BackupSet *set);

/* The run's folder, or NULL if nothing was kept. */
const char *backup_set_path(const BackupSet *set);

/* The originals of one file. */
typedef struct {
    BackupSet *set;
    const char *path;
    bool is_mbox;

    char *name; /* NULL until there is an original, and again once they are committed */
    Buffer source;
    Output originals;
    Output lines;
} Backup;

void backup_init(Backup *backup, BackupSet *set, const char *path, bool is_mbox);

/* Removes what was not committed. */
void backup_clear(Backup *backup);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Backup, backup_clear)

/* @record comes from record_describe() and has the message's number. */
bool backup_add(Backup *backup, Record record, Span original, GError **error);

/* Puts the originals and their lines of the index on disk. Do this before replacing them. */
bool backup_commit(Backup *backup, GError **error);
