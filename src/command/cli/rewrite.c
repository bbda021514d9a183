#include "cli/command.h"
#include "cli/status.h"
#include "cli/streams.h"
#include "cli/summary.h"
#include "convert/tasks.h"

static struct {
    const char *output;
    bool backup;
    const char *backup_dir;
} given;

static const Option options[] = {
    {"output", 'o', "FILE", "Replace FILE atomically", .text = &given.output},
    {"backup", 0, NULL, "Keep the originals, for basemail undo", .flag = &given.backup},
    {"backup-dir", 0, "DIR", "Keep them in DIR", .text = &given.backup_dir},
    {0},
};

static int run_rewrite(Settings *settings, char **operands)
{
    g_autoptr(GError) error = NULL;

    if (g_strv_length(operands) > 1)
        return status_of_usage("rewrite", "'%s' is one file too many; for several, use convert",
                               operands[1]);
    settings->run.task = (Task){.work = task_rewrite};
    if (given.backup || given.backup_dir != NULL)
        settings->run.backups = backup_set_new(given.backup_dir);
    if (settings->verbose)
        settings_count_all(settings);
    if (filter_mail(&settings->run, operand_path(operands[0]), operand_path(given.output),
                    &error)) {
        if (settings->verbose)
            summary_print(&settings->run.totals, false);
        summary_mention_dkim(settings);
    }
    return status_of_run(settings, error);
}

const Command rewrite_command = {
    .name = "rewrite",
    .operands = "[FILE]",
    .summary = "Make the links of a message absolute, and change nothing else",
    .examples = "  basemail < message.eml > absolute.eml\n"
                "  basemail --base https://example.org/news/ -o absolute.eml message.eml\n"
                "  basemail --format message --no-keep-dkim --backup < message.eml",
    .options = {options, MESSAGE_OPTIONS},
    .run = run_rewrite,
};
