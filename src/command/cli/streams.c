#include "cli/streams.h"

#include "cli/status.h"
#include "cli/summary.h"
#include "convert/convert.h"
#include "convert/tasks.h"

#include <signal.h>
#include <unistd.h>

const char *operand_path(const char *operand)
{
    return g_strcmp0(operand, "-") == 0 ? NULL : operand;
}

void stdout_open(Output *output)
{
    output_init(output, STDOUT_FILENO, "standard output");
}

bool stdout_close(Output *output, GError **error)
{
    return output_flush(output, error) &&
           (close(output->fd) == 0 || fail_errno(error, IO_ERROR_WRITE, output->path));
}

/* A large input is mapped, and a mapped file has no other way to report an error. */
static void exit_on_lost_input(G_GNUC_UNUSED int number)
{
    status_exit_at_once("the input shrank or failed while it was being read");
}

void allow_mapping(Run *run)
{
    run->may_map = true;
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = exit_on_lost_input}, NULL);
}

typedef bool (*Reader)(Run *run, const char *path, Output *output, GError **error);

static void read_each(Reader reader, Run *run, char **paths, Output *output)
{
    do {
        g_autoptr(GError) failure = NULL;

        /* A failure of the output is told when that is closed. */
        if (!reader(run, operand_path(*paths), output, &failure) && output_check(output, NULL))
            run_fail_file(run, failure);
    } while (!run->is_over && *paths != NULL && *++paths != NULL);
}

void preview_each(Run *run, char **paths, Output *output)
{
    read_each(mail_preview, run, paths, output);
}

void change_each(Run *run, char **paths)
{
    for (; *paths != NULL && !run->interrupted; paths++) {
        g_autoptr(GError) failure = NULL;

        if (!mail_change_in_place(run, *paths, &failure))
            run_fail_file(run, failure);
    }
}

int stdout_list(Settings *settings, char **paths)
{
    g_autoptr(GError) error = NULL;
    g_auto(Output) output;

    stdout_open(&output);
    if (settings->verbose || settings->strict)
        settings->run.count = task_rewrite;
    if (settings->verbose)
        settings_count_all(settings);
    if (g_strv_length(paths) <= 1)
        allow_mapping(&settings->run);
    read_each(mail_read, &settings->run, paths, &output);
    stdout_close(&output, &error);
    if (settings->verbose)
        summary_print(&settings->run.totals, true);
    return status_of_run(settings, error);
}

bool filter_mail(Run *run, const char *path, const char *target, GError **error)
{
    g_auto(Output) output;

    stdout_open(&output);
    /* A delivery agent must see a closed pipe as a temporary failure. */
    signal(SIGPIPE, SIG_IGN);
    allow_mapping(run);
    if (target != NULL)
        return mail_filter_to_path(run, path, target, error);
    return mail_filter(run, path, &output, error) && stdout_close(&output, error);
}
