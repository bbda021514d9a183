/* The closing summary of a run. */
#pragma once

#include "archive/run.h"

/* For people, on standard error. */
void summary_print(const Totals *totals, bool dry_run);

void summary_append_json(const Totals *totals, Buffer *out);
