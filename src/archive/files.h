/* The files of one folder, through the pipeline. */
#pragma once

#include "archive/visit.h"

typedef struct {
    Folder *folder;
    Output *listing; /* or NULL */
    /*
     * Called in order for each file that moved away or was replaced. If it is NULL, a file that
     * moves away is a failure.
     */
    void (*on_moved)(void *data, const DirectoryEntry *entry, const Replacement *replacement);
    void *data;
} Files;

/* A file that fails is named and skipped. False only for an error that ends the whole run. */
bool files_visit(const Files *files, DirectoryEntry *const *entries, size_t count, GError **error);

/* Whether the run cannot go on after @error: a copy or listing that cannot be written is no use. */
bool files_error_is_fatal(const Folder *folder, const GError *error);
