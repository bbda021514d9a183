/* The entry points that walk a message, and the result of a rewrite. */
#include "mime/encoded-words.h"
#include "mime/field.h"
#include "mime/header.h"
#include "rewrite/walk.h"

struct BasemailResult {
    GBytes *input;
    Memory memory;
    Edits edits;
    Splice output;
    size_t counts[REASON_COUNT];
};

static Span span_of_bytes(GBytes *bytes)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(bytes, &size);

    return size > 0 ? (Span){data, size} : SPAN("");
}

gboolean basemail_visit(const BasemailOptions *options, GBytes *input, BasemailEntityFunc on_entity,
                        gpointer entity_data, BasemailReferenceFunc on_reference,
                        gpointer reference_data, GError **error)
{
    g_auto(Job) job;

    job_init(&job, options, g_bytes_get_size(input));
    job.visitor = (Visitor){on_entity, entity_data, on_reference, NULL, reference_data};

    g_auto(Edits) unused = edits_new(&job.memory);
    walk_input(&job, span_of_bytes(input), &unused);
    return job_finish(&job, error);
}

BasemailResult *basemail_rewrite(const BasemailOptions *options, GBytes *input,
                                 BasemailReplaceFunc replace, gpointer user_data, GError **error)
{
    g_autoptr(BasemailResult) result = g_atomic_rc_box_new0(BasemailResult);
    Span text = span_of_bytes(input);
    g_auto(Job) job;

    job_init(&job, options, text.length);
    job.visitor = (Visitor){.replace = replace, .reference_data = user_data};
    job.editing = true;

    result->input = g_bytes_ref(input);
    result->edits = edits_new(&job.memory);
    walk_input(&job, text, &result->edits);
    result->edits.list.memory = result->edits.text.memory = &result->memory;
    result->output = splice_from(text, &result->edits, 0);
    memcpy(result->counts, job.counts, sizeof job.counts);

    /* The running count did not include what transfer encodings add. */
    job.grown = 0;
    job_grow(&job, text.length, splice_length(&result->output));
    return job_finish(&job, error) ? g_steal_pointer(&result) : NULL;
}

BasemailResult *basemail_result_ref(BasemailResult *result)
{
    return g_atomic_rc_box_acquire(result);
}

static void clear_result(void *data)
{
    BasemailResult *result = data;

    g_bytes_unref(result->input);
    edits_clear(&result->edits);
}

void basemail_result_unref(BasemailResult *result)
{
    g_atomic_rc_box_release_full(result, clear_result);
}

gboolean basemail_result_is_changed(const BasemailResult *result)
{
    return edits_count(&result->edits) > 0;
}

GBytes *basemail_result_get_bytes(const BasemailResult *result, GError **error)
{
    Memory memory = {0};
    Buffer output = buffer_new(&memory);

    if (!basemail_result_is_changed(result))
        return g_bytes_ref(result->input);
    if (buffer_reserve(&output, splice_length(&result->output)) == NULL) {
        set_memory_error(error);
        return NULL;
    }
    splice_append(&result->output, &output);
    return g_bytes_new_take(output.data, output.length);
}

const char *basemail_result_get_piece(const BasemailResult *result, gsize index, gsize *size)
{
    Span piece = {NULL, 0};

    if (index < splice_piece_count(&result->output))
        piece = splice_piece(&result->output, index);
    *size = piece.length;
    return piece.data;
}

gboolean basemail_result_get_edit(const BasemailResult *result, gsize index, BasemailEdit *edit)
{
    if (index >= edits_count(&result->edits))
        return FALSE;

    const Edit *found = edits_get(&result->edits, index);
    Span text = edits_text(&result->edits, found);

    *edit = (BasemailEdit){(gsize)(found->old.data - result->output.source.data), found->old.length,
                           text.data, text.length};
    return TRUE;
}

char *basemail_read_header(GBytes *message, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    Span field =
        header_find_field(header_skip_preamble(span_of_bytes(message)), span_of_string(lower));
    Memory memory = {0};
    g_auto(Buffer) text = buffer_new(&memory);

    if (field.length == 0)
        return NULL;
    words_decode_text(span_head(field_value(field), 16 << 10), &text);
    return g_strdup(buffer_string(&text));
}

gsize basemail_result_count(const BasemailResult *result, BasemailReason reason)
{
    return reason < REASON_COUNT ? result->counts[reason] : 0;
}
