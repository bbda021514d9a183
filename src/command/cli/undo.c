#include "cli/command.h"
#include "cli/progress.h"
#include "cli/status.h"
#include "cli/streams.h"
#include "cli/summary.h"
#include "convert/tasks.h"

static struct {
    const char *backup_dir;
    bool dry_run;
} given;

static const Option options[] = {
    {"backup-dir", 0, "DIR", "Where the originals were kept", .text = &given.backup_dir},
    {"dry-run", 0, NULL, "Only name the messages that would be put back", .flag = &given.dry_run},
    {0},
};

static void name_damage(const GError *error, void *data)
{
    run_fail_file(data, error);
}

static bool undo(Settings *settings, char **paths, GError **error)
{
    Run *run = &settings->run;

    if (given.dry_run) {
        g_auto(Output) output;

        stdout_open(&output);
        preview_each(run, paths, &output);
        return stdout_close(&output, error);
    }
    if (operand_path(paths[0]) == NULL)
        return filter_mail(run, NULL, NULL, error);
    progress_start(run, paths, g_strv_length(paths), true);
    change_each(run, paths);
    progress_stop(run);
    return true;
}

static int run_undo(Settings *settings, char **operands)
{
    g_autofree char *usual = backup_default_folder();
    const char *folder = given.backup_dir != NULL ? given.backup_dir : usual;
    bool is_filter = operand_path(operands[0]) == NULL;
    Run *run = &settings->run;
    g_autoptr(GError) error = NULL;

    if (is_filter && g_strv_length(operands) > 1)
        return status_of_usage("undo", "give either standard input or each PATH");

    g_autoptr(Catalogue) catalogue = catalogue_load(folder, name_damage, run);
    if (catalogue_is_empty(catalogue) && run->first_failure == NULL) {
        g_autoptr(GError) absence = NULL;

        /* The usual folder is missing until the first backup; another may well be mistyped. */
        fail(&absence, IO_ERROR_NO_INPUT, folder, "there are no backups here");
        if (given.backup_dir != NULL && !g_file_test(folder, G_FILE_TEST_EXISTS))
            run_fail_file(run, absence);
        else
            run_notice(run, NOTICE_WARNINGS, "%s", absence->message);
    }

    Undoing undoing = {catalogue, given.dry_run};
    run->task = task_undo(&undoing);
    if (undo(settings, operands, &error) && (is_filter ? settings->verbose : !settings->quiet))
        summary_print_undone(&run->totals, given.dry_run);

    int status = status_of_run(settings, error);
    return status == EX_OK && run->totals.refused > 0 ? EX_DATAERR : status;
}

const Command undo_command = {
    .name = "undo",
    .operands = "[PATH...]",
    .summary = "Put back the originals of converted messages",
    .examples = "  basemail undo --dry-run Maildir\n"
                "  basemail undo Maildir inbox.mbox\n"
                "  basemail undo < converted.eml > original.eml",
    .options = {options, run_options},
    .run = run_undo,
};
