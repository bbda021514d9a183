#include "archive/archive.h"
#include "cli/command.h"
#include "cli/io.h"
#include "cli/progress.h"
#include "cli/status.h"
#include "cli/summary.h"

#include <signal.h>
#include <unistd.h>

static const char *find_misuse(const Settings *settings, guint count)
{
    bool each = settings->in_place || settings->dry_run;

    if (settings->no_backup && !settings->in_place)
        return "--no-backup goes with --in-place";
    if (each && count == 0)
        return "name at least one PATH";
    if (!each && count != 2)
        return "give SOURCE and DEST, or --in-place or --dry-run and each PATH";
    return NULL;
}

static Run *interruptible;

static void interrupt(int number)
{
    interruptible->interrupted = number;
}

/* The first signal lets locks and temporary files be removed. A second one does not wait. */
static void catch_interruptions(Run *run)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    struct sigaction action = {.sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND | SA_RESTART};
    struct sigaction inherited;

    interruptible = run;
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
}

static void convert_each(Settings *settings, char **paths)
{
    for (; *paths != NULL && !settings->run.interrupted; paths++) {
        g_autoptr(GError) error = NULL;

        if (settings->dry_run ? !archive_read(&settings->run, io_path(*paths), NULL, &error)
                              : !archive_convert_in_place(&settings->run, *paths, &error))
            run_fail_file(&settings->run, error);
    }
}

static guint64 measure(char **paths, guint count)
{
    guint64 size = 0;

    for (guint i = 0; i < count; i++)
        size += archive_size(paths[i]);
    return size;
}

static void summarise(const Settings *settings, GError **error)
{
    g_auto(Output) output;

    io_open_output(&output);
    if (settings->json) {
        summary_append_json(&settings->run.totals, &output.buffer);
        io_close_output(&output, error);
    } else if (!settings->quiet) {
        summary_print(&settings->run.totals, settings->dry_run);
    }
}

static int run_convert(Settings *settings, char **operands)
{
    guint count = g_strv_length(operands);
    const char *misuse = find_misuse(settings, count);
    bool each = settings->in_place || settings->dry_run;
    bool shows_progress = isatty(STDERR_FILENO) && !settings->quiet;
    g_autoptr(GError) error = NULL;
    Progress progress;

    if (misuse != NULL)
        return status_of_usage("convert", "%s", misuse);
    /* A reader of the notices that goes away must not stop the work halfway. */
    signal(SIGPIPE, SIG_IGN);
    if (shows_progress)
        progress_start(&progress, &settings->run, measure(operands, each ? count : 1));
    /* A read from a pipe could keep it from ever noticing. */
    if (!settings->dry_run && io_path(operands[0]) != NULL)
        catch_interruptions(&settings->run);
    if (each)
        convert_each(settings, operands);
    else
        archive_copy(&settings->run, io_path(operands[0]), operands[1], &error);
    if (shows_progress)
        progress_erase();
    if (settings->run.interrupted)
        raise(settings->run.interrupted);
    if (error == NULL)
        summarise(settings, &error);
    return status_of_run(settings, error);
}

const Command convert_command = {
    .name = "convert",
    .operands = "SOURCE DEST | --in-place PATH... | --dry-run PATH...",
    .summary = "Convert an mbox, Maildir, MH folder or tree of messages",
    .examples = "  basemail convert --dry-run Maildir\n"
                "  basemail convert inbox.mbox absolute.mbox\n"
                "  basemail convert --in-place Maildir inbox.mbox",
    .options = MESSAGE_OPTIONS " in-place no-backup dry-run json",
    .run = run_convert,
};
