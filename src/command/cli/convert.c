#include "convert/convert.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/status.h"
#include "cli/streams.h"
#include "cli/summary.h"
#include "convert/tasks.h"
#include "site/site.h"

#include <unistd.h>

static struct {
    bool in_place;
    bool no_backup;
    const char *backup_dir;
    bool dry_run;
    bool json;
    bool to_html;
} given;

static bool parse_target(const char *name, GError **error)
{
    given.to_html = g_ascii_strcasecmp(name, "html") == 0;
    return given.to_html || option_reject(error, "--to", name, "html");
}

static const Option options[] = {
    {"in-place", 0, NULL, "Replace the files that change", .flag = &given.in_place},
    {"no-backup", 0, NULL, "Do not keep the originals for basemail undo", .flag = &given.no_backup},
    {"backup-dir", 0, "DIR", "Keep them in DIR", .text = &given.backup_dir},
    {"dry-run", 0, NULL, "Change nothing; with -v, show what would change", .flag = &given.dry_run},
    {"to", 0, "html", "Make DEST a folder of pages with an index", .parse = parse_target},
    {"json", 0, NULL, "Print the summary as JSON", .flag = &given.json},
    {0},
};

static const char *find_misuse(const Settings *settings, guint count)
{
    bool each = given.in_place || given.dry_run;

    if (given.to_html && (each || count != 2))
        return "--to html takes SOURCE and DEST, and neither --in-place nor --dry-run";
    if (!given.to_html && settings_page_flags(settings) != BASEMAIL_PAGE_DEFAULT)
        return "--no-headers and --remote go with --to html";
    if (given.no_backup && given.backup_dir != NULL)
        return "give --no-backup or --backup-dir, not both";
    if (given.no_backup && !given.in_place)
        return "--no-backup goes with --in-place";
    if (given.backup_dir != NULL && !each)
        return "--backup-dir goes with --in-place";
    if (each && count == 0)
        return "name at least one PATH";
    if (!each && count != 2)
        return "give SOURCE and DEST, or --in-place or --dry-run and each PATH";
    return NULL;
}

static bool preview(Settings *settings, char **paths, GError **error)
{
    Run *run = &settings->run;
    g_auto(Output) output;

    stdout_open(&output);
    if (given.json)
        output_init(&output, STDERR_FILENO, "standard error");
    /* The bar would run into the lines of the preview. */
    if (settings->verbose)
        run->task.work = task_preview;
    else
        progress_start(run, paths, g_strv_length(paths), false);
    read_each(run, paths, &output);
    return output_flush(&output, error);
}

static bool convert(Settings *settings, char **operands, GError **error)
{
    Run *run = &settings->run;

    run->task = (Task){.work = task_rewrite};
    if (given.dry_run)
        return preview(settings, operands, error);
    progress_start(run, operands, given.in_place ? g_strv_length(operands) : 1, true);
    if (given.to_html)
        return site_write(run, operand_path(operands[0]), operands[1],
                          settings_page_flags(settings), error);
    if (!given.in_place)
        return mail_copy(run, operand_path(operands[0]), operands[1], error);
    if (!given.no_backup)
        run->backups = backup_set_new(given.backup_dir);
    change_each(run, operands);
    return true;
}

static void summarise(const Settings *settings, GError **error)
{
    const Run *run = &settings->run;
    g_auto(Output) output;

    stdout_open(&output);
    if (given.json) {
        (given.to_html ? summary_append_pages_json : summary_append_json)(&run->totals,
                                                                          &output.buffer);
        stdout_close(&output, error);
    } else if (!settings->quiet && given.to_html) {
        summary_print_pages(&run->totals);
    } else if (!settings->quiet) {
        summary_print(&run->totals, given.dry_run);
        summary_print_backups(run->backups);
    }
    summary_mention_dkim(settings);
}

static int run_convert(Settings *settings, char **operands)
{
    const char *misuse = find_misuse(settings, g_strv_length(operands));
    g_autoptr(GError) error = NULL;

    if (misuse != NULL)
        return status_of_usage("convert", "%s", misuse);
    if (given.json || !settings->quiet)
        settings_count_all(settings);

    bool is_done = convert(settings, operands, &error);
    progress_stop(&settings->run);
    if (is_done)
        summarise(settings, &error);
    return status_of_run(settings, error);
}

const Command convert_command = {
    .name = "convert",
    .operands = "SOURCE DEST | --in-place PATH... | --dry-run PATH...",
    .summary = "Rewrite a whole archive, or make a web site of it",
    .examples = "  basemail convert --dry-run -v Maildir\n"
                "  basemail convert inbox.mbox absolute.mbox\n"
                "  basemail convert --in-place Maildir inbox.mbox\n"
                "  basemail convert --to html Maildir pages",
    .options = {options, page_options, MESSAGE_OPTIONS},
    .run = run_convert,
};
