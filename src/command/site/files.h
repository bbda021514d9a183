/* The files in the folder of a site. Each is replaced whole or not at all. */
#pragma once

#include "io/output.h"
#include "site/paths.h"

typedef struct {
    int fd; /* not owned */
    const char *path;
    bool is_staged; /* nobody sees it yet, and it is synced as a whole in the end */
} SiteFolder;

/* A file that is being written. */
typedef struct {
    const SiteFolder *folder;
    const char *name;
    char *path;      /* for messages */
    char *temporary; /* NULL if it is written under its own name, or is in place */
    Descriptor fd;
    Output output;
} SiteFile;

/* Makes the folders that lead to @name. A SiteFile must be cleared even if this fails. */
bool site_file_open(SiteFile *file, const SiteFolder *folder, const char *name, GError **error);

/* Gives it its name. If it @is_urgent, it is on disk before this returns. */
bool site_file_commit(SiteFile *file, bool is_urgent, GError **error);

void site_file_clear(SiteFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SiteFile, site_file_clear)

/* All three steps at once. */
bool site_folder_write(const SiteFolder *folder, const char *name, Span content, bool is_urgent,
                       GError **error);

/* Replaces what is in @out with the file @name. */
bool site_folder_read(const SiteFolder *folder, const char *name, Buffer *out, GError **error);

/* The same for @length bytes at @offset in @fd. */
bool site_folder_read_at(const SiteFolder *folder, int fd, guint64 offset, size_t length,
                         Buffer *out, GError **error);

/* Opens a file in the folder that has no name, and so goes away however the run ends. */
int site_folder_open_spool(const SiteFolder *folder, GError **error);

/* Calls @visit with the path of each file that basemail may have made there, the manifest aside. */
bool site_folder_survey(const SiteFolder *folder, void (*visit)(const char *path, void *data),
                        void *data, GError **error);
