/* Long work on archives: the progress bar on standard error, and stopping it cleanly. */
#pragma once

#include "convert/run.h"

/*
 * On a terminal, shows how far @run has come through the first @count of @paths. If the run
 * @writes, a signal lets it remove its locks and temporary files.
 */
void progress_start(Run *run, char **paths, guint count, bool writes);

/* Erases the bar. If a signal interrupted the run, it is raised again to end the process. */
void progress_stop(const Run *run);
