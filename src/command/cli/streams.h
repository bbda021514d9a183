/* The standard streams, as the commands use them. */
#pragma once

#include "cli/settings.h"

/* An operand as a path: NULL, for standard input, if it is missing or "-". */
const char *operand_path(const char *operand);

void stdout_open(Output *output);

/* Lets @run map a large file that the user names. If that shrinks, the process exits at once. */
void allow_mapping(Run *run);

/* Flushes and closes standard output; some file systems report a failed write only then. */
bool stdout_close(Output *output, GError **error);

/* Reads each of @paths for a dry run, or standard input if there is none. A path that fails is
 * named. */
void preview_each(Run *run, char **paths, Output *output);

/* Changes each of @paths in place. A path that fails is named. */
void change_each(Run *run, char **paths);

/*
 * Prints what the run's task reports of each of @paths, and returns the exit status. The summary
 * and --strict go by what a rewrite would do, so the task need count nothing.
 */
int stdout_list(Settings *settings, char **paths);

/* From @path to @target, or to standard output if that is NULL, as a delivery agent needs it. */
bool filter_mail(Run *run, const char *path, const char *target, GError **error);
