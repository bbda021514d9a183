#include "archive/archive.h"
#include "cli/command.h"
#include "cli/io.h"
#include "cli/status.h"
#include "cli/summary.h"

#include <signal.h>
#include <unistd.h>

/* A large input is mapped, and a mapped file has no other way to report an error. */
static void exit_on_lost_input(G_GNUC_UNUSED int number)
{
    static const char text[] = "basemail: the input shrank or failed while it was being read\n";
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, text, sizeof text - 1);

    _exit(EX_TEMPFAIL);
}

static int run_rewrite(Settings *settings, char **operands)
{
    const char *path = io_path(operands[0]);
    const char *target = io_path(settings->output);
    g_autoptr(GError) error = NULL;
    g_auto(Output) output;

    io_open_output(&output);
    if (g_strv_length(operands) > 1)
        return status_of_usage("rewrite", "'%s' is one file too many; for several, use convert",
                               operands[1]);
    /* A delivery agent must see a closed pipe as a temporary failure. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGBUS, exit_on_lost_input);
    if (target != NULL)
        archive_filter_to_file(&settings->run, path, target, &error);
    else if (archive_filter(&settings->run, path, &output, &error))
        io_close_output(&output, &error);
    if (settings->verbose && error == NULL)
        summary_print(&settings->run.totals, false);
    return status_of_run(settings, error);
}

const Command rewrite_command = {
    .name = "rewrite",
    .operands = "[FILE]",
    .summary = "Make the relative URLs in a message or mbox absolute",
    .examples = "  basemail < message.eml > absolute.eml\n"
                "  basemail --base https://example.org/news/ -o absolute.eml message.eml\n"
                "  basemail --base-header X-RSS-URL --format message < message.eml",
    .options = MESSAGE_OPTIONS " output",
    .run = run_rewrite,
};
