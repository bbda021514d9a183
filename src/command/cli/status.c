#include "cli/status.h"

#include "io/text.h"

#include <stdio.h>
#include <sys/uio.h>
#include <unistd.h>

void complain(const char *format, ...)
{
    Memory memory = {0};
    g_auto(Buffer) line = buffer_new(&memory);
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    text_append_printable(&line, text);
    fprintf(stderr, "basemail: %s\n", memory.exhausted ? "out of memory" : buffer_string(&line));
}

void status_exit_at_once(const char *why)
{
    const struct iovec pieces[] = {
        {"basemail: ", strlen("basemail: ")}, {(char *)why, strlen(why)}, {"\n", 1}};
    G_GNUC_UNUSED ssize_t written = writev(STDERR_FILENO, pieces, G_N_ELEMENTS(pieces));

    _exit(EX_TEMPFAIL);
}

int status_of_usage(const char *command, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    complain("%s (see basemail %s --help)", text, command);
    return EX_USAGE;
}

static int status_for(const GError *error)
{
    if (g_error_matches(error, BASEMAIL_ERROR, BASEMAIL_ERROR_MEMORY))
        return EX_TEMPFAIL;
    if (error->domain != IO_ERROR || error->code == IO_ERROR_DATA ||
        error->code == IO_ERROR_FOREIGN || error->code == IO_ERROR_INDEXED)
        return EX_DATAERR;
    if (error->code == IO_ERROR_NO_INPUT)
        return EX_NOINPUT;
    return error->code == IO_ERROR_CANNOT_CREATE ? EX_CANTCREAT : EX_TEMPFAIL;
}

int status_of_error(const GError *error)
{
    complain("%s", error->message);
    return status_for(error);
}

int status_of_run(const Settings *settings, const GError *error)
{
    const Totals *totals = &settings->run.totals;
    guint64 damaged =
        totals->links[BASEMAIL_REASON_ENCODING] + totals->links[BASEMAIL_REASON_CHARSET];

    if (error != NULL)
        return status_of_error(error);
    if (settings->run.first_failure != NULL)
        return status_for(settings->run.first_failure);
    if (settings->strict && damaged > 0 && !settings->quiet)
        complain("a part with a damaged encoding or charset was left as it is");
    return settings->strict &&
                   totals->refused + totals->incomplete + totals->foreign_files + damaged > 0
               ? EX_DATAERR
               : EX_OK;
}
