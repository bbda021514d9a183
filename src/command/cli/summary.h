/* The closing summary of a run. */
#pragma once

#include "cli/settings.h"
#include "site/update.h"

/* For people, on standard error. */
void summary_print(const Totals *totals, bool dry_run);
void summary_print_undone(const Totals *totals, bool dry_run);
void summary_print_backups(const BackupSet *backups);

/* Says so if links were kept for DKIM, and the user has not asked for that. */
void summary_mention_dkim(const Settings *settings);

void summary_append_json(const Totals *totals, Buffer *out);

/* The summary of a conversion to HTML, on standard error or as JSON. */
void summary_print_pages(const Totals *totals, const SiteCounts *counts);
void summary_append_pages_json(const Totals *totals, const SiteCounts *counts, Buffer *out);
