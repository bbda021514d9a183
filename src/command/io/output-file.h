/*
 * Writing to a path that the user named. A regular file is replaced whole or not at all, and keeps
 * its owner, mode and attributes. A device, a pipe or a name for a descriptor is written through.
 */
#pragma once

#include "io/output.h"
#include "io/staged.h"

typedef struct {
    Output output;
    char *path; /* where the symbolic links lead */
    Descriptor directory;
    Descriptor through;
    Staged staged;
} OutputFile;

/* @mode is for a file that does not exist yet. An OutputFile must be cleared even if this fails. */
bool output_file_open(OutputFile *file, const char *path, mode_t mode, GError **error);

/* Flushes the output, and puts the file in its place. */
bool output_file_commit(OutputFile *file, GError **error);

void output_file_clear(OutputFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OutputFile, output_file_clear)

/* Whether a commit would put a new file in place of the one that has @status. */
bool output_file_replaces(const OutputFile *file, const struct stat *status);
