#include "cli/io.h"

#include "archive/archive.h"
#include "cli/status.h"
#include "cli/summary.h"

#include <unistd.h>

const char *io_path(const char *operand)
{
    return g_strcmp0(operand, "-") == 0 ? NULL : operand;
}

void io_open_output(Output *output)
{
    output_init(output, STDOUT_FILENO, "standard output");
}

bool io_close_output(Output *output, GError **error)
{
    return output_flush(output, error) &&
           (close(output->fd) == 0 || fail_errno(error, ARCHIVE_ERROR_WRITE, output->path));
}

int io_describe(Settings *settings, char **paths)
{
    g_autoptr(GError) error = NULL;
    g_auto(Output) output;

    io_open_output(&output);
    do {
        g_autoptr(GError) failure = NULL;

        if (!archive_read(&settings->run, io_path(*paths), &output, &failure) &&
            output_check(&output, NULL))
            run_fail_file(&settings->run, failure);
    } while (output_check(&output, NULL) && *paths != NULL && *++paths != NULL);
    io_close_output(&output, &error);
    if (settings->verbose)
        summary_print(&settings->run.totals, true);
    return status_of_run(settings, error);
}
