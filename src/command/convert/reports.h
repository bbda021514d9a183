/* Reports that wait for their turn to go to the task's in-order stage. */
#pragma once

#include "convert/run.h"

typedef struct {
    Run *run;
    Buffer text;
    Buffer entries;
    Memory memory;
} Reports;

void reports_init(Reports *reports, Run *run);
void reports_clear(Reports *reports);
void reports_empty(Reports *reports);

size_t reports_count(const Reports *reports);

/* Makes a report of @message's value and of the text since the last one, if there is either. */
void reports_close(Reports *reports, Message *message);

void reports_move(Reports *reports, Reports *from);

/* Hands those from @first to before @last to the task. False if that ends the run. */
bool reports_deliver(const Reports *reports, size_t first, size_t last, const char *path,
                     Output *output, GError **error);
