/*
 * What the commands do with the paths they are given. Each calls the run's task for every message.
 * Totals, notices and files that fail on the way go to the Run; an error means that the path as a
 * whole failed. A NULL @path is standard input.
 */
#pragma once

#include "convert/run.h"
#include "io/staged.h"

/* Reads a file or a tree, and changes nothing. The task gets @output, which may be NULL. */
bool mail_read(Run *run, const char *path, Output *output, GError **error);

/* The same, with a warning for each store in which a change in place would be refused. */
bool mail_preview(Run *run, const char *path, Output *output, GError **error);

/* From one file to @output. */
bool mail_filter(Run *run, const char *path, Output *output, GError **error);

/* The same to @target, which may be the input. */
bool mail_filter_to_path(Run *run, const char *path, const char *target, GError **error);

/* From a file or a tree to @target, which must not exist and appears whole or not at all. */
bool mail_copy(Run *run, const char *path, const char *target, GError **error);

/* Has @fill write a new file or folder that is made from @path, and then names it @target. */
bool mail_make_new(const char *path, const char *target, bool is_folder,
                   bool (*fill)(const Staged *staged, void *data, GError **error), void *data,
                   GError **error);

bool mail_change_in_place(Run *run, const char *path, GError **error);
