/* Reports that wait for their turn to go to the task's in-order stage. */
#pragma once

#include "convert/run.h"

typedef struct {
    Buffer text;
    Buffer ends; /* of each report in the text, with its message's number */
    Memory memory;
} Reports;

void reports_init(Reports *reports);
void reports_clear(Reports *reports);
void reports_empty(Reports *reports);

size_t reports_count(const Reports *reports);

/* Makes a report of the text that has been appended since the last one, if there is any. */
void reports_close(Reports *reports, guint64 number);

void reports_append(Reports *reports, const Reports *more);

/* Hands those from @first to before @last to the task. False if that ends the run. */
bool reports_deliver(const Reports *reports, size_t first, size_t last, const char *path, Run *run,
                     Output *output, GError **error);
