#include "archive/stream.h"

#include "archive/pipeline.h"
#include "archive/reader.h"

#define COPY_SIZE ((size_t)128 << 10)

/* A message that does not simply pass through. */
typedef struct {
    Span text;
    guint64 number;
    BasemailResult *result;
    GError *refusal;
} Outcome;

typedef struct {
    Messages messages;
    Buffer outcomes;
    Buffer listing;
    Memory memory;
    guint64 first_number;
    guint64 end_offset;
    Totals totals;
} Batch;

typedef struct {
    Stream *stream;
    Reader reader;
    guint64 numbered;
    GError *read_error;
    GError *write_error;
} Flow;

static void *new_batch(G_GNUC_UNUSED void *data)
{
    Batch *batch = g_new0(Batch, 1);

    batch->messages.storage = batch->messages.slices = buffer_new(&batch->memory);
    batch->outcomes = batch->listing = buffer_new(&batch->memory);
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
    buffer_clear(&batch->messages.storage);
    buffer_clear(&batch->messages.slices);
    buffer_clear(&batch->outcomes);
    buffer_clear(&batch->listing);
    g_free(batch);
}

static bool take_batch(void *batch_data, void *data)
{
    Batch *batch = batch_data;
    Flow *flow = data;

    drop_outcomes(batch);
    if (!reader_next(&flow->reader, &batch->messages, &flow->read_error))
        return false;
    batch->first_number = flow->numbered + 1;
    batch->end_offset = flow->reader.source->offset;
    for (size_t i = 0; i < BUFFER_COUNT(&batch->messages.slices, Slice); i++)
        flow->numbered += BUFFER_ITEMS(&batch->messages.slices, Slice)[i].is_overflow ? 0 : 1;
    return batch->messages.slices.length > 0;
}

static void rewrite(const Run *run, GBytes *bytes, Outcome *outcome, Totals *totals)
{
    outcome->result = basemail_rewrite(run->options, bytes, NULL, NULL, &outcome->refusal);
    if (outcome->result == NULL)
        return;
    for (BasemailReason reason = 0; reason < REASON_SLOTS; reason++)
        totals->links[reason] += basemail_result_count(outcome->result, reason);
    if (basemail_result_is_changed(outcome->result))
        totals->changed++;
    else
        g_clear_pointer(&outcome->result, basemail_result_unref);
}

/* Counts each reference on its way to the run's callback. */
typedef struct {
    Description description;
    BasemailReferenceFunc on_reference;
    Totals totals;
} Tally;

static void tally_reference(const BasemailReference *reference, void *data)
{
    Tally *tally = data;

    if (reference->action != BASEMAIL_ACTION_ABSOLUTE)
        tally->totals.links[reference->reason]++;
    tally->on_reference(reference, &tally->description);
}

static void describe(const Stream *stream, GBytes *bytes, Outcome *outcome, Batch *batch)
{
    const Run *run = stream->run;
    size_t listed = batch->listing.length;
    Tally tally = {
        .description = {stream->source->path, outcome->number, &batch->listing, 0, run->data},
        .on_reference = run->on_reference,
    };

    if (basemail_visit(run->options, bytes, run->on_entity, &tally.description, tally_reference,
                       &tally, &outcome->refusal)) {
        tally.totals.changed = tally.totals.links[BASEMAIL_REASON_NONE] > 0 ? 1 : 0;
        totals_add(&batch->totals, &tally.totals);
    } else {
        batch->listing.length = listed;
    }
}

static void work_on_message(const Stream *stream, Batch *batch, Span text)
{
    const Run *run = stream->run;
    g_autoptr(GBytes) bytes = g_bytes_new_static(text.data, text.length);
    Outcome outcome = {text, batch->first_number + batch->totals.messages++, NULL, NULL};

    if (buffer_reserve(&batch->outcomes, sizeof outcome) == NULL)
        return;
    if (run->on_reference == NULL)
        rewrite(run, bytes, &outcome, &batch->totals);
    else
        describe(stream, bytes, &outcome, batch);

    batch->memory.exhausted |=
        g_error_matches(outcome.refusal, BASEMAIL_ERROR, BASEMAIL_ERROR_MEMORY);
    batch->totals.refused += outcome.refusal != NULL ? 1 : 0;
    if (outcome.result != NULL || outcome.refusal != NULL)
        BUFFER_PUSH(&batch->outcomes, outcome);
}

static void work_on_batch(void *batch_data, void *data)
{
    Batch *batch = batch_data;
    const Flow *flow = data;
    const char *at = batch->messages.text.data;

    batch->totals = (Totals){0};
    batch->listing.length = 0;
    for (size_t i = 0; i < BUFFER_COUNT(&batch->messages.slices, Slice); i++) {
        Slice slice = BUFFER_ITEMS(&batch->messages.slices, Slice)[i];

        if (!slice.is_overflow)
            work_on_message(flow->stream, batch, (Span){at, slice.length});
        at += slice.length;
    }
}

static void write_messages(const Batch *batch, Output *output)
{
    const char *written = batch->messages.text.data;

    for (size_t i = 0; i < BUFFER_COUNT(&batch->outcomes, Outcome); i++) {
        const Outcome *outcome = BUFFER_ITEMS(&batch->outcomes, Outcome) + i;
        Span piece;

        if (outcome->result == NULL)
            continue;
        output_write(output, span_between(written, outcome->text.data));
        for (gsize index = 0;
             (piece.data = basemail_result_get_piece(outcome->result, index, &piece.length));
             index++)
            output_write(output, piece);
        written = span_end(outcome->text);
    }
    output_write(output, span_between(written, span_end(batch->messages.text)));
}

static void report(Stream *stream, const Batch *batch)
{
    for (size_t i = 0; i < BUFFER_COUNT(&batch->outcomes, Outcome); i++) {
        const Outcome *outcome = BUFFER_ITEMS(&batch->outcomes, Outcome) + i;

        if (outcome->refusal != NULL && outcome->number > stream->told)
            run_notice(stream->run, "%s: message %" G_GUINT64_FORMAT " left as it is: %s",
                       stream->source->path, outcome->number, outcome->refusal->message);
    }
    totals_add(&stream->totals, &batch->totals);
    stream->told = MAX(stream->told, stream->totals.messages);
    if (batch->end_offset > stream->told_offset) {
        run_advance(stream->run, batch->end_offset - stream->told_offset);
        stream->told_offset = batch->end_offset;
    }
    if (stream->on_batch != NULL)
        stream->on_batch(stream->data);
}

static bool finish_batch(void *batch_data, void *data)
{
    const Batch *batch = batch_data;
    Flow *flow = data;
    Stream *stream = flow->stream;

    if (batch->memory.exhausted)
        return fail_memory(&flow->write_error, stream->source->path);
    if (stream->run->interrupted && !stream->must_finish)
        return fail(&flow->write_error, ARCHIVE_ERROR_INTERRUPTED, stream->source->path,
                    "interrupted");
    report(stream, batch);
    if (stream->output == NULL)
        return !stream->stop_at_change || stream->totals.changed == 0;
    if (stream->run->on_reference != NULL)
        output_write(stream->output, buffer_span(&batch->listing));
    else
        write_messages(batch, stream->output);
    return output_check(stream->output, &flow->write_error);
}

bool stream_run(Stream *stream, GError **error)
{
    static const Stages stages = {new_batch, free_batch, take_batch, work_on_batch, finish_batch};
    BasemailLimits limits;

    basemail_options_get_limits(stream->run->options, &limits);

    Flow flow = {
        .stream = stream,
        .reader = {stream->source, stream->is_mbox, limits.message_size, {0}},
    };
    stream->totals = (Totals){0};
    if (stream->output != NULL && stream->run->on_reference == NULL)
        output_expect(stream->output, source_remaining(stream->source));
    pipeline_run(&stages, &flow, stream->jobs);

    GError **first = flow.write_error != NULL ? &flow.write_error : &flow.read_error;
    bool succeeded = *first == NULL;

    if (!succeeded)
        g_propagate_error(error, g_steal_pointer(first));
    g_clear_error(&flow.read_error);
    return succeeded;
}

bool stream_copy(Source *source, Output *output, GError **error)
{
    do {
        if (!source_fill(source, COPY_SIZE, error))
            return false;
        output_write(output, buffer_span(&source->pending));
        source->pending.length = 0;
        if (!output_check(output, error))
            return false;
    } while (!source->at_end);
    return true;
}
