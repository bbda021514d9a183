/* Messages on standard error, and the exit statuses that go with them. */
#pragma once

#include "cli/settings.h"

#include <sysexits.h>

/* Prints one line, in which nothing can act on a terminal. */
void complain(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Ends the process with status 75. It needs no memory, and a signal handler may call it. */
G_NORETURN void status_exit_at_once(const char *why);

/* These print and return an exit status. */
int status_of_usage(const char *command, const char *format, ...) G_GNUC_PRINTF(2, 3);
int status_of_error(const GError *error);

/* The exit status of a run that ended with @error or, if that is NULL, went to its end. */
int status_of_run(const Settings *settings, const GError *error);
