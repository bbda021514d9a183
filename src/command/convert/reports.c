#include "convert/reports.h"

/* So much text is worth a write of its own, which spares a copy. */
#define LEAST_LENT ((size_t)64 << 10)

typedef struct {
    size_t end; /* of its text */
    guint64 number;
    void *value;
    bool ends_run;
} Entry;

void reports_init(Reports *reports, Run *run)
{
    *reports = (Reports){run, buffer_new(&reports->memory), buffer_new(&reports->memory), {0}};
}

void reports_clear(Reports *reports)
{
    reports_empty(reports);
    buffer_clear(&reports->text);
    buffer_clear(&reports->entries);
}

void reports_empty(Reports *reports)
{
    Entry *entries = BUFFER_ITEMS(&reports->entries, Entry);

    for (size_t i = 0; i < reports_count(reports); i++)
        g_clear_pointer(&entries[i].value, reports->run->task.free_value);
    reports->text.length = reports->entries.length = 0;
}

size_t reports_count(const Reports *reports)
{
    return BUFFER_COUNT(&reports->entries, Entry);
}

static size_t start_of(const Reports *reports, size_t index)
{
    return index > 0 ? BUFFER_ITEMS(&reports->entries, Entry)[index - 1].end : 0;
}

static void push(Reports *reports, Entry entry)
{
    if (buffer_reserve(&reports->entries, sizeof entry) != NULL)
        BUFFER_PUSH(&reports->entries, entry);
    else if (entry.value != NULL)
        reports->run->task.free_value(entry.value);
}

void reports_close(Reports *reports, Message *message)
{
    Entry entry = {reports->text.length, message->number, g_steal_pointer(&message->value),
                   message->ends_run};

    if (entry.end > start_of(reports, reports_count(reports)) || entry.value != NULL ||
        entry.ends_run)
        push(reports, entry);
}

void reports_move(Reports *reports, Reports *from)
{
    for (size_t i = 0; i < reports_count(from); i++) {
        Entry entry = BUFFER_ITEMS(&from->entries, Entry)[i];

        entry.end += reports->text.length;
        push(reports, entry);
    }
    buffer_append(&reports->text, buffer_span(&from->text));
    from->text.length = from->entries.length = 0;
}

bool reports_deliver(const Reports *reports, size_t first, size_t last, const char *path,
                     Output *output, GError **error)
{
    const Task *task = &reports->run->task;
    bool goes_on = !reports->memory.exhausted || fail_memory(error, path);
    bool is_long = start_of(reports, last) - start_of(reports, first) >= LEAST_LENT;

    for (size_t i = first; goes_on && i < last; i++) {
        Entry entry = BUFFER_ITEMS(&reports->entries, Entry)[i];
        Span text =
            span_skip(span_head(buffer_span(&reports->text), entry.end), start_of(reports, i));

        if (task->finish != NULL)
            goes_on = task->finish(&(Report){path, entry.number, text, entry.value}, output,
                                   task->data, error);
        else if (output != NULL)
            (is_long ? output_lend : output_write)(output, text);
        goes_on = goes_on && !entry.ends_run;
    }
    if (output != NULL)
        output_end_loans(output);
    goes_on = goes_on && (output == NULL || output_check(output, error));
    if (!goes_on)
        reports->run->is_over = true;
    return goes_on;
}
