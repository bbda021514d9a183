/* The files of one folder, through the pipeline. */
#pragma once

#include "convert/in-place.h"
#include "io/directory.h"

typedef enum {
    MODE_READ,
    MODE_PREVIEW, /* reads, and warns of what could not be changed in place */
    MODE_COPY,
    MODE_IN_PLACE,
} Mode;

/* What is being done to a whole tree. */
typedef struct {
    Run *run;
    Mode mode;
    Output *output; /* for the task's reports, or NULL */
} Traversal;

typedef struct {
    const Traversal *traversal;
    const Folder *folder;
    /*
     * Called in order for each file that moved away or was replaced. If it is NULL, a file that
     * moves away is a failure.
     */
    void (*on_moved)(void *data, const DirectoryEntry *entry, const Replacement *replacement);
    void *data;
} FolderFiles;

/* A file that fails is named and skipped. False only for an error that ends the whole run. */
bool folder_files_visit(const FolderFiles *files, DirectoryEntry *const *entries, size_t count,
                        GError **error);

/* Adds what came of @pass to its run, and tells of any bytes that were not read. Returns true. */
bool finish_pass(const Pass *pass);

/* Whether the run cannot go on after @error: a copy that cannot be written is no use. */
bool traversal_must_stop(const Traversal *traversal, const GError *error);
