#include "convert/convert.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "cli/status.h"
#include "cli/streams.h"
#include "cli/summary.h"
#include "cli/target-options.h"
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
    SiteOptions site;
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
    {"to", 0, "html", "Make DEST a site of pages, or update it", .parse = parse_target},
    {"prune", 0, NULL, "Remove its pages whose mail has left SOURCE", .flag = &given.site.prunes},
    {"deleted", 0, NULL, "Give deleted mail and spam pages too",
     .flag = &given.site.takes_unwanted},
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
    if (!given.to_html && (given.site.prunes || given.site.takes_unwanted))
        return "--prune and --deleted go with --to html";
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
    preview_each(run, paths, &output);
    return output_flush(&output, error);
}

/* All that decides how a page comes out, apart from its message and its flags. */
static char *describe_edition(const Settings *settings)
{
    static const Option *const tables[] = {page_options, base_options, rules_options, run_options,
                                           NULL};
    GString *edition = g_string_new(NULL);

    g_string_printf(edition, VERSION " %d %s %s", settings->rules,
                    settings->content_type != NULL ? settings->content_type : "",
                    target_options_digest());
    /* A flag among these is either one of the page's, or does not concern pages. */
    for (const Option *const *table = tables; *table != NULL; table++) {
        for (const Option *option = *table; option->name != NULL; option++) {
            if (option->text != NULL && *option->text != NULL)
                g_string_append_printf(edition, "\n%s %s", option->name, *option->text);
            for (guint i = 0;
                 option->texts != NULL && *option->texts != NULL && i < (*option->texts)->len; i++)
                g_string_append_printf(edition, "\n%s %s", option->name,
                                       (char *)(*option->texts)->pdata[i]);
        }
    }
    return g_string_free(edition, FALSE);
}

static bool make_site(Settings *settings, char **operands, SiteCounts *counts, GError **error)
{
    g_autofree char *edition = describe_edition(settings);
    SiteOptions site = given.site;

    site.flags = settings_page_flags(settings);
    site.edition = edition;
    return site_write(&settings->run, operand_path(operands[0]), operands[1], &site, counts, error);
}

static bool convert(Settings *settings, char **operands, SiteCounts *counts, GError **error)
{
    Run *run = &settings->run;

    run->task = (Task){.work = task_rewrite};
    if (given.dry_run)
        return preview(settings, operands, error);
    progress_start(run, operands, given.in_place ? g_strv_length(operands) : 1, true);
    if (given.to_html)
        return make_site(settings, operands, counts, error);
    if (!given.in_place)
        return mail_copy(run, operand_path(operands[0]), operands[1], error);
    if (!given.no_backup)
        run->backups = backup_set_new(given.backup_dir);
    change_each(run, operands);
    return true;
}

static void summarise(const Settings *settings, const SiteCounts *counts, GError **error)
{
    const Run *run = &settings->run;
    g_auto(Output) output;

    stdout_open(&output);
    if (given.json) {
        if (given.to_html)
            summary_append_pages_json(&run->totals, counts, &output.buffer);
        else
            summary_append_json(&run->totals, &output.buffer);
        stdout_close(&output, error);
    } else if (!settings->quiet && given.to_html) {
        summary_print_pages(&run->totals, counts);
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
    SiteCounts counts = {0};

    if (misuse != NULL)
        return status_of_usage("convert", "%s", misuse);
    if (given.json || !settings->quiet)
        settings_count_all(settings);

    bool is_done = convert(settings, operands, &counts, &error);
    progress_stop(&settings->run);
    if (is_done)
        summarise(settings, &counts, &error);
    return status_of_run(settings, error);
}

const Command convert_command = {
    .name = "convert",
    .operands = "SOURCE DEST | --in-place PATH... | --dry-run PATH...",
    .summary = "Rewrite a whole archive, or make a web site of it",
    .examples = "  basemail convert --dry-run -v Maildir\n"
                "  basemail convert inbox.mbox absolute.mbox\n"
                "  basemail convert --in-place Maildir inbox.mbox\n"
                "  basemail convert --to html Maildir site",
    .options = {options, page_options, MESSAGE_OPTIONS},
    .run = run_convert,
};
