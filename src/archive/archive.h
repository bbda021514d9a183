/*
 * What the commands do with the paths they are given. Totals, notices and files that fail on
 * the way go to the Run; an error means that the path as a whole failed.
 */
#pragma once

#include "archive/output.h"
#include "archive/run.h"

/* From @path, or standard input if it is NULL, to @output. Nothing is decompressed. */
bool archive_filter(Run *run, const char *path, Output *output, GError **error);

/* The same, into a file that is replaced atomically. */
bool archive_filter_to_file(Run *run, const char *path, const char *target, GError **error);

/* Reads any archive, or standard input if @path is NULL. Descriptions go to @listing, if any. */
bool archive_read(Run *run, const char *path, Output *listing, GError **error);

bool archive_copy(Run *run, const char *path, const char *target, GError **error);
bool archive_convert_in_place(Run *run, const char *path, GError **error);

/* The bytes in all files at or under @path. */
guint64 archive_size(const char *path);
