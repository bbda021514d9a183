#include "cli/summary.h"

#include "cli/status.h"
#include "io/text.h"

#include <stdio.h>

static void append_count(Buffer *out, const char *before, guint64 count, const char *after)
{
    text_append(out, before);
    buffer_append_number(out, count);
    text_append(out, after);
}

static guint64 count_kept(const Totals *totals)
{
    guint64 kept = 0;

    for (BasemailReason reason = BASEMAIL_REASON_NONE + 1; reason < BASEMAIL_N_REASONS; reason++)
        kept += totals->links[reason];
    return kept;
}

static bool has_changes(const Totals *totals)
{
    guint64 sum = 0;

    for (unsigned i = 0; i < BASEMAIL_N_CHANGES; i++)
        sum += totals->changes[i];
    return sum > 0;
}

static void append_changes(Buffer *out, const Totals *totals)
{
    const char *separator = "of those resolved: ";

    for (unsigned i = 0; i < BASEMAIL_N_CHANGES; i++) {
        if (totals->changes[i] > 0) {
            append_count(out, separator, totals->changes[i], " ");
            text_append(out, basemail_change_name(1U << i));
            separator = ", ";
        }
    }
    text_append(out, "\n");
}

static void append_files(Buffer *out, const Totals *totals)
{
    if (totals->failed_files > 0)
        append_count(out, "files: ", totals->failed_files, " failed\n");
    if (totals->skipped_files > 0)
        append_count(out, "files: ", totals->skipped_files, " not read as mail\n");
}

void summary_print(const Totals *totals, bool dry_run)
{
    Memory memory = {0};
    g_auto(Buffer) text = buffer_new(&memory);

    append_count(&text, "messages: ", totals->messages, " seen");
    append_count(&text, ", ", totals->changed, dry_run ? " would change" : " changed");
    append_count(&text, ", ", totals->refused, " refused\n");
    append_count(&text, "links: ", totals->links[BASEMAIL_REASON_NONE], " resolved");
    append_count(&text, ", ", count_kept(totals), " kept\n");
    for (BasemailReason reason = BASEMAIL_REASON_NONE + 1; reason < BASEMAIL_N_REASONS; reason++) {
        if (totals->links[reason] > 0) {
            g_autofree char *why = g_strdup_printf(" %s: %s\n", basemail_reason_name(reason),
                                                   basemail_reason_explain(reason));

            append_count(&text, "  ", totals->links[reason], why);
        }
    }
    if (has_changes(totals))
        append_changes(&text, totals);
    append_files(&text, totals);
    fputs(buffer_string(&text), stderr);
}

void summary_print_undone(const Totals *totals, bool dry_run)
{
    Memory memory = {0};
    g_auto(Buffer) text = buffer_new(&memory);

    append_count(&text, "messages: ", totals->messages, " seen");
    append_count(&text, ", ", totals->changed, dry_run ? " would be put back" : " put back");
    append_count(&text, ", ", totals->refused, " with a bad backup\n");
    append_files(&text, totals);
    fputs(buffer_string(&text), stderr);
}

void summary_print_pages(const Totals *totals, const SiteCounts *counts)
{
    Memory memory = {0};
    g_auto(Buffer) text = buffer_new(&memory);

    append_count(&text, "messages: ", totals->messages, " seen");
    append_count(&text, ", ", totals->incomplete, " shown in part");
    append_count(&text, ", ", totals->refused, " refused\n");
    if (counts->left_out > 0)
        append_count(&text, "  ", counts->left_out,
                     " left out as deleted or spam; --deleted takes them in\n");
    append_count(&text, "pages: ", counts->pages, " in all");
    append_count(&text, ", ", counts->added, " added");
    append_count(&text, ", ", counts->pruned, " pruned\n");
    if (counts->kept > 0)
        append_count(&text, "  ", counts->kept,
                     " kept whose mail has left the source; --prune removes them\n");
    append_files(&text, totals);
    fputs(buffer_string(&text), stderr);
}

void summary_append_pages_json(const Totals *totals, const SiteCounts *counts, Buffer *out)
{
    append_count(out, "{\"messages\":", totals->messages, "");
    append_count(out, ",\"incomplete\":", totals->incomplete, "");
    append_count(out, ",\"left_out\":", counts->left_out, "");
    append_count(out, ",\"pages\":", counts->pages, "");
    append_count(out, ",\"added\":", counts->added, "");
    append_count(out, ",\"kept\":", counts->kept, "");
    append_count(out, ",\"pruned\":", counts->pruned, "");
    append_count(out, ",\"refused\":", totals->refused, "");
    append_count(out, ",\"failed_files\":", totals->failed_files, "");
    append_count(out, ",\"skipped_files\":", totals->skipped_files, "}\n");
}

void summary_print_backups(const BackupSet *backups)
{
    Memory memory = {0};
    g_auto(Buffer) text = buffer_new(&memory);

    if (backups != NULL && backup_set_path(backups) != NULL) {
        text_append_printable(&text, backup_set_path(backups));
        fprintf(stderr, "backups: %s\n", buffer_string(&text));
    }
}

void summary_mention_dkim(const Settings *settings)
{
    guint64 kept = settings->run.totals.links[BASEMAIL_REASON_DKIM];

    if (kept > 0 && !settings->quiet && !settings->has_chosen_dkim)
        complain("%" G_GUINT64_FORMAT " %s kept so that DKIM signatures stay valid; "
                 "--no-keep-dkim rewrites such mail",
                 kept, kept == 1 ? "link was" : "links were");
}

/* Adds a member to the object that is being written, unless its @count is 0. */
static void append_member(Buffer *out, const char *name, guint64 count)
{
    if (count == 0)
        return;
    if (!span_ends(buffer_span(out), SPAN("{")))
        text_append(out, ",");
    text_append_json(out, name);
    append_count(out, ":", count, "");
}

void summary_append_json(const Totals *totals, Buffer *out)
{
    append_count(out, "{\"messages\":", totals->messages, "");
    append_count(out, ",\"changed\":", totals->changed, "");
    append_count(out, ",\"refused\":", totals->refused, "");
    append_count(out, ",\"failed_files\":", totals->failed_files, "");
    append_count(out, ",\"skipped_files\":", totals->skipped_files, "");
    append_count(out, ",\"resolved\":", totals->links[BASEMAIL_REASON_NONE], "");
    if (has_changes(totals)) {
        text_append(out, ",\"changes\":{");
        for (unsigned i = 0; i < BASEMAIL_N_CHANGES; i++)
            append_member(out, basemail_change_name(1U << i), totals->changes[i]);
        text_append(out, "}");
    }
    text_append(out, ",\"kept\":{");
    for (BasemailReason reason = BASEMAIL_REASON_NONE + 1; reason < BASEMAIL_N_REASONS; reason++)
        append_member(out, basemail_reason_name(reason), totals->links[reason]);
    text_append(out, "}}\n");
}
