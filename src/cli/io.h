/* The standard streams, as the commands use them. */
#pragma once

#include "archive/output.h"
#include "cli/settings.h"

/* An operand as a path: NULL, for standard input, if it is missing or "-". */
const char *io_path(const char *operand);

void io_open_output(Output *output);

/* Flushes and closes standard output; some file systems report a failed write only then. */
bool io_close_output(Output *output, GError **error);

/* Prints the run's description of each of @paths. Returns the exit status. */
int io_describe(Settings *settings, char **paths);
