#include "convert/pass.h"

#include "convert/pipeline.h"

#define SMALL_BATCH ((size_t)2 << 20)
#define MOST_UNFLUSHED ((size_t)1 << 20)

/* A message that is refused or changed. */
typedef struct {
    size_t slice;
    guint64 number;
    GError *refusal;
    BasemailResult *result;
    /* Of the batch's own text: the new message if there is no result, or else the record's edits.
     */
    size_t start;
    size_t end;
    Record record;
} Outcome;

typedef struct Flow Flow;

typedef struct Batch {
    Flow *flow;
    const Turn *turn;
    bool is_dropped; /* message_flush() could not pass its reports on */

    Slices slices;
    Buffer outcomes;
    Reports made;
    void *memo;
    bool has_only_message; /* of its file */
    guint64 first_number;
    guint64 end_offset;
    Totals totals;
} Batch;

typedef enum {
    GOAL_DELIVER,
    GOAL_COLLECT,
    GOAL_FIND_CHANGE,
    GOAL_WRITE,
} Goal;

/* A pass under way. */
struct Flow {
    Pass *pass;
    Goal goal;
    Output *output;
    Reports *reports;
    MailWriter *writer;
    Backup *backup;

    MailReader reader;
    guint64 numbered;
    GError *read_error;
    GError *write_error;
};

static void *new_batch(void *data)
{
    Batch *batch = g_new0(Batch, 1);

    batch->flow = data;
    reports_init(&batch->made, batch->flow->pass->run);
    batch->slices.slices = batch->outcomes = buffer_new(&batch->made.memory);
    return batch;
}

static void drop_outcomes(Batch *batch)
{
    for (size_t i = 0; i < BUFFER_COUNT(&batch->outcomes, Outcome); i++) {
        Outcome *outcome = BUFFER_ITEMS(&batch->outcomes, Outcome) + i;

        g_clear_pointer(&outcome->result, basemail_result_unref);
        g_clear_error(&outcome->refusal);
    }
    batch->outcomes.length = 0;
}

static void free_batch(void *data)
{
    Batch *batch = data;

    drop_outcomes(batch);
    if (batch->memo != NULL)
        batch->flow->pass->run->task.free_memo(batch->memo);
    buffer_clear(&batch->slices.chunk.storage);
    buffer_clear(&batch->slices.slices);
    buffer_clear(&batch->outcomes);
    reports_clear(&batch->made);
    g_free(batch);
}

static bool take_batch(void *batch_data, void *data)
{
    Batch *batch = batch_data;
    Flow *flow = data;
    const Buffer *slices = &batch->slices.slices;
    const Input *input = flow->pass->file->input;

    if (!mail_reader_next(&flow->reader, &batch->slices, &flow->read_error))
        return false;
    batch->first_number = flow->numbered + 1;
    batch->end_offset = input_position(input);
    for (size_t i = 0; i < BUFFER_COUNT(slices, Slice); i++)
        flow->numbered += BUFFER_ITEMS(slices, Slice)[i].is_message ? 1 : 0;
    batch->has_only_message =
        flow->numbered == 1 && input_is_complete(input) && input_peek(input).length == 0;
    return slices->length > 0;
}

static bool deliver(Flow *flow, const Batch *batch)
{
    return reports_deliver(&batch->made, 0, reports_count(&batch->made), flow->pass->file->path,
                           flow->output, &flow->write_error);
}

void message_flush(Message *message)
{
    Batch *batch = message->batch;
    Flow *flow = batch->flow;

    if (message->out->length < MOST_UNFLUSHED)
        return;
    reports_close(&batch->made, message);
    batch->is_dropped = batch->is_dropped || flow->goal != GOAL_DELIVER ||
                        !pipeline_wait_for(batch->turn) || !deliver(flow, batch);
    reports_empty(&batch->made);
}

static bool is_lack_of_memory(const GError *error)
{
    return g_error_matches(error, BASEMAIL_ERROR, BASEMAIL_ERROR_MEMORY) ||
           g_error_matches(error, IO_ERROR, IO_ERROR_MEMORY);
}

static void work_on_message(const Flow *flow, Batch *batch, Message *message, size_t slice)
{
    const Run *run = flow->pass->run;
    g_autoptr(GBytes) bytes = g_bytes_new_static(message->text.data, message->text.length);
    Buffer *out = message->out;
    size_t start = out->length;
    GError *refusal = NULL;

    message->bytes = bytes;
    message->result = NULL;
    message->out_replaces_text = false;
    if (run->count != NULL)
        run->count(message, NULL, &refusal);
    run->task.work(message, run->task.data, refusal == NULL ? &refusal : NULL);
    if (refusal != NULL) {
        batch->made.memory.exhausted |= is_lack_of_memory(refusal);
        batch->totals.refused++;
    }
    /* A pass that writes mail has no use for reports, and any other none for mail. */
    bool writes = flow->goal == GOAL_WRITE;
    if (message->out_replaces_text != writes)
        out->length = start;
    if (!writes) {
        reports_close(&batch->made, message);
        g_clear_pointer(&message->result, basemail_result_unref);
    }
    if (refusal == NULL && message->result == NULL && !(writes && message->out_replaces_text))
        return;

    Outcome outcome = {slice, message->number, refusal, message->result, .start = start};
    if (flow->backup != NULL && outcome.result != NULL)
        record_describe(&outcome.record, message->text, outcome.result, out);
    outcome.end = out->length;
    BUFFER_PUSH(&batch->outcomes, outcome);
}

static bool work_on_batch(void *batch_data, const Turn *turn, void *data)
{
    Batch *batch = batch_data;
    const Flow *flow = data;
    const MailFile *file = flow->pass->file;
    const Run *run = flow->pass->run;
    Message message = {
        .path = file->path,
        .text = span_head(batch->slices.chunk.bytes, 0),
        .in_mbox = file->kind == MAIL_MBOX,
        .is_only_one = batch->has_only_message,
        .options = file->kind == MAIL_DOCUMENT ? run->document_options : run->options,
        .totals = &batch->totals,
        .memo = &batch->memo,
        .out = &batch->made.text,
        .batch = batch,
    };

    drop_outcomes(batch);
    reports_empty(&batch->made);
    batch->totals = (Totals){0};
    batch->turn = turn;
    for (size_t i = 0; i < BUFFER_COUNT(&batch->slices.slices, Slice); i++) {
        Slice slice = BUFFER_ITEMS(&batch->slices.slices, Slice)[i];

        message.text = (Span){span_end(message.text), slice.length};
        if (!slice.is_message)
            continue;
        if (buffer_reserve(&batch->outcomes, sizeof(Outcome)) == NULL ||
            batch->made.memory.exhausted ||
            (flow->goal == GOAL_FIND_CHANGE && batch->totals.changed > 0))
            break;
        message.number = batch->first_number + batch->totals.messages++;
        work_on_message(flow, batch, &message, i);
    }
    return batch->slices.chunk.bytes.length + batch->made.text.length < SMALL_BATCH;
}

static Span made_for(const Batch *batch, const Outcome *outcome)
{
    return span_skip(span_head(buffer_span(&batch->made.text), outcome->end), outcome->start);
}

static size_t edited_length(const BasemailResult *result, Span original)
{
    size_t length = original.length;
    BasemailEdit edit;

    for (size_t i = 0; basemail_result_get_edit(result, i, &edit); i++)
        length += edit.text_length - edit.length;
    return length;
}

FLATTENED static void write_edited(MailWriter *writer, const BasemailResult *result, Span original)
{
    const char *at = original.data;
    BasemailEdit edit;

    for (size_t i = 0; basemail_result_get_edit(result, i, &edit); i++) {
        mail_writer_lend(writer, span_between(at, original.data + edit.offset));
        mail_writer_lend(writer, (Span){edit.text, edit.text_length});
        at = original.data + edit.offset + edit.length;
    }
    mail_writer_lend(writer, span_between(at, span_end(original)));
}

static bool write_changed(Flow *flow, const Batch *batch, const Outcome *outcome, Slice slice,
                          Span original)
{
    const BasemailResult *result = outcome->result;
    Record record = outcome->record;

    if (mail_writer_wants_notice(flow->writer, slice))
        mail_writer_announce(flow->writer, slice,
                             result != NULL ? edited_length(result, original)
                                            : made_for(batch, outcome).length);
    if (result != NULL)
        write_edited(flow->writer, result, original);
    else
        mail_writer_lend(flow->writer, made_for(batch, outcome));
    record.message = outcome->number;
    record.header_edits = made_for(batch, outcome);
    return flow->backup == NULL || backup_add(flow->backup, record, original, &flow->write_error);
}

/* Messages that stay as they are go out in one piece. */
static bool lend_batch(Flow *flow, const Batch *batch)
{
    const Outcome *outcomes = BUFFER_ITEMS(&batch->outcomes, Outcome);
    size_t next = 0;
    Span unwritten = span_head(batch->slices.chunk.bytes, 0);

    for (size_t i = 0; i < BUFFER_COUNT(&batch->slices.slices, Slice); i++) {
        Slice slice = BUFFER_ITEMS(&batch->slices.slices, Slice)[i];
        const Outcome *outcome =
            next < BUFFER_COUNT(&batch->outcomes, Outcome) && outcomes[next].slice == i
                ? &outcomes[next++]
                : NULL;
        bool is_changed = outcome != NULL && outcome->refusal == NULL;

        if (is_changed || mail_writer_wants_notice(flow->writer, slice)) {
            mail_writer_lend(flow->writer, unwritten);
            unwritten = span_skip(unwritten, unwritten.length);
            if (!is_changed)
                mail_writer_announce(flow->writer, slice, slice.length);
        }
        unwritten.length += slice.length;
        if (is_changed) {
            if (!write_changed(flow, batch, outcome, slice, unwritten))
                return false;
            unwritten = span_skip(unwritten, unwritten.length);
        }
    }
    mail_writer_lend(flow->writer, unwritten);
    flow->writer->size_read += batch->slices.chunk.bytes.length;
    return true;
}

static bool write_batch(Flow *flow, const Batch *batch)
{
    bool is_whole = lend_batch(flow, batch);

    output_end_loans(flow->writer->output);
    return is_whole && output_check(flow->writer->output, &flow->write_error);
}

static void tell(Pass *pass, const Batch *batch)
{
    for (size_t i = 0; i < BUFFER_COUNT(&batch->outcomes, Outcome); i++) {
        const Outcome *outcome = BUFFER_ITEMS(&batch->outcomes, Outcome) + i;

        if (outcome->refusal != NULL && outcome->number > pass->told)
            run_notice(
                pass->run, outcome->refusal->domain == IO_ERROR ? NOTICE_ERRORS : NOTICE_WARNINGS,
                "%s: message %" G_GUINT64_FORMAT " %s: %s", pass->file->path, outcome->number,
                pass->run->task.only_lists ? "not listed in full" : "left as it is",
                outcome->refusal->message);
    }
    totals_add(&pass->totals, &batch->totals);
    pass->told = MAX(pass->told, pass->totals.messages);
    if (batch->end_offset > pass->told_offset) {
        run_advance(pass->run, batch->end_offset - pass->told_offset);
        pass->told_offset = batch->end_offset;
    }
}

static bool finish_batch(void *batch_data, void *data)
{
    Batch *batch = batch_data;
    Flow *flow = data;
    Pass *pass = flow->pass;
    const char *path = pass->file->path;

    if (batch->is_dropped) {
        pass->needs_turn = true;
        return false;
    }
    if (batch->made.memory.exhausted)
        return fail_memory(&flow->write_error, path);
    if (pass->run->interrupted)
        return fail(&flow->write_error, IO_ERROR_INTERRUPTED, path, "interrupted");
    tell(pass, batch);
    if (pass->lock != NULL)
        lock_refresh(pass->lock);
    switch (flow->goal) {
    case GOAL_DELIVER:
        return deliver(flow, batch);
    case GOAL_COLLECT:
        reports_move(flow->reports, &batch->made);
        return true;
    case GOAL_FIND_CHANGE:
        return pass->totals.changed == 0;
    default:
        return write_batch(flow, batch);
    }
}

static bool run_flow(Flow *flow, GError **error)
{
    static const Stages stages = {new_batch, free_batch, take_batch, work_on_batch, finish_batch};
    Pass *pass = flow->pass;
    BasemailLimits limits;

    basemail_options_get_limits(pass->run->options, &limits);
    flow->reader = (MailReader){.file = pass->file, .message_limit = limits.message_size};
    pass->totals = (Totals){0};
    pipeline_run(&stages, flow, pass->is_alone ? pass->run->jobs : 1);

    /* Another thread may have read on after the task had had enough. */
    if (flow->write_error != NULL || pass->run->is_over)
        g_clear_error(&flow->read_error);

    GError **failure = flow->write_error != NULL ? &flow->write_error : &flow->read_error;
    return *failure == NULL || fail_with(error, failure);
}

bool pass_deliver(Pass *pass, Output *output, GError **error)
{
    return run_flow(&(Flow){.pass = pass, .goal = GOAL_DELIVER, .output = output}, error);
}

bool pass_collect(Pass *pass, Reports *reports, GError **error)
{
    return run_flow(&(Flow){.pass = pass, .goal = GOAL_COLLECT, .reports = reports}, error);
}

bool pass_find_change(Pass *pass, GError **error)
{
    return run_flow(&(Flow){.pass = pass, .goal = GOAL_FIND_CHANGE}, error) &&
           (pass->totals.changed == 0 || mail_file_rewind(pass->file, error));
}

bool pass_write(Pass *pass, MailWriter *writer, Backup *backup, GError **error)
{
    Flow flow = {.pass = pass, .goal = GOAL_WRITE, .writer = writer, .backup = backup};

    return run_flow(&flow, error) && input_check_size(pass->file->input, error);
}

bool pass_convert(Pass *pass, Output *output, Backup *backup, char **new_name, GError **error)
{
    MailFile *file = pass->file;
    /* The UIDVALIDITY comes first, and must rise only if something after it changes. */
    bool looks_ahead =
        file->has_uid_validity || (file->compression != NULL && mail_file_can_rewind(file));

    if (looks_ahead && ((!mail_file_can_rewind(file) && !mail_file_spool(file, error)) ||
                        !pass_find_change(pass, error)))
        return false;
    if (looks_ahead && pass->totals.changed == 0)
        return mail_file_copy(file, output, error);

    g_auto(MailWriter) writer;
    if (!mail_writer_start(&writer, file, output, error) ||
        !pass_write(pass, &writer, backup, error) ||
        (backup != NULL && !backup_commit(backup, error)) || !mail_writer_finish(&writer, error))
        return false;
    if (new_name != NULL && pass->totals.changed > 0)
        *new_name = mail_writer_new_name(&writer);
    return true;
}
