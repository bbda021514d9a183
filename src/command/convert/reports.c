#include "convert/reports.h"

typedef struct {
    size_t offset;
    guint64 number;
} End;

void reports_init(Reports *reports)
{
    reports->memory = (Memory){0};
    reports->text = reports->ends = buffer_new(&reports->memory);
}

void reports_clear(Reports *reports)
{
    buffer_clear(&reports->text);
    buffer_clear(&reports->ends);
}

void reports_empty(Reports *reports)
{
    reports->text.length = reports->ends.length = 0;
}

size_t reports_count(const Reports *reports)
{
    return BUFFER_COUNT(&reports->ends, End);
}

static size_t start_of(const Reports *reports, size_t index)
{
    return index > 0 ? BUFFER_ITEMS(&reports->ends, End)[index - 1].offset : 0;
}

static Report report_at(const Reports *reports, size_t index, const char *path)
{
    End end = BUFFER_ITEMS(&reports->ends, End)[index];
    Span text = span_head(buffer_span(&reports->text), end.offset);

    return (Report){path, end.number, span_skip(text, start_of(reports, index))};
}

void reports_close(Reports *reports, guint64 number)
{
    End end = {reports->text.length, number};

    if (end.offset > start_of(reports, reports_count(reports)))
        BUFFER_PUSH(&reports->ends, end);
}

void reports_append(Reports *reports, const Reports *more)
{
    for (size_t i = 0; i < reports_count(more); i++) {
        Report report = report_at(more, i, NULL);

        buffer_append(&reports->text, report.text);
        reports_close(reports, report.number);
    }
}

bool reports_deliver(const Reports *reports, size_t first, size_t last, const char *path, Run *run,
                     Output *output, GError **error)
{
    const Task *task = &run->task;
    bool goes_on = !reports->memory.exhausted || fail_memory(error, path);

    for (size_t i = first; goes_on && i < last; i++) {
        Report report = report_at(reports, i, path);

        if (task->finish != NULL)
            goes_on = task->finish(&report, output, task->data, error);
        else if (output != NULL)
            output_write(output, report.text);
    }
    goes_on = goes_on && (output == NULL || output_check(output, error));
    if (!goes_on)
        run->is_over = true;
    return goes_on;
}
