/* Rewriting a message, and the result. */
#include "list/describer.h"
#include "rewrite/rewriter.h"

/* Edits that take no more than this are copied into their result, which frees their buffers. */
#define MOST_COPIED 1024

struct BasemailResult {
    gatomicrefcount references;
    GBytes *input;
    Rewritten rewritten;
    Splice output;
    bool owns_buffers; /* otherwise the edits are in the storage */
    Edit storage[];
};

/* The host's callback as a reviewer. */
typedef struct {
    Describer describer;
    BasemailReplaceFunc replace;
    void *user_data;
} Host;

static void enter_part(void *data, const Part *part)
{
    Host *host = data;

    describer_enter(&host->describer, part);
}

static Review ask_host(void *data, const Part *part, const Link *link)
{
    Host *host = data;
    BasemailReference reference;

    if (!describe_link(&host->describer, part, link, &reference))
        return (Review){.keeps = true};

    g_autofree char *answer = host->replace(&reference, host->user_data);
    if (answer == NULL || !reference.replaceable)
        return (Review){0};
    if (strcmp(answer, reference.raw) == 0)
        return (Review){.keeps = true};

    /* The usual action gives the same URL, and keeps more of the sender's bytes. */
    bool is_usual = link->action == BASEMAIL_ACTION_RESOLVED
                        ? g_strcmp0(answer, reference.url) == 0
                        : link->action == BASEMAIL_ACTION_ABSOLUTE &&
                              span_equal(span_of_string(answer), link->url);
    return (Review){.replacement = is_usual ? NULL : g_steal_pointer(&answer)};
}

/* Takes the edits of @rewritten. A host may hold thousands of results, so they are kept small. */
static BasemailResult *result_new(GBytes *input, Span text, Rewritten *rewritten)
{
    Span list = buffer_span(&rewritten->edits.list);
    Span inserted = buffer_span(&rewritten->edits.text);
    bool is_large = list.length + inserted.length > MOST_COPIED;
    BasemailResult *result =
        g_malloc(sizeof *result + (is_large ? 0 : list.length + inserted.length));
    Edits *edits = &result->rewritten.edits;

    g_atomic_ref_count_init(&result->references);
    result->input = g_bytes_ref(input);
    result->rewritten = *rewritten;
    result->owns_buffers = is_large;
    edits->list.memory = edits->text.memory = NULL;
    if (!is_large) {
        edits->list.data = memcpy(result->storage, list.data, list.length);
        edits->text.data = memcpy(edits->list.data + list.length, inserted.data, inserted.length);
        edits_clear(&rewritten->edits);
    }
    result->output = splice_from(text, edits, 0);
    return result;
}

BasemailResult *basemail_rewrite(const BasemailOptions *options, GBytes *input,
                                 BasemailReplaceFunc replace, gpointer user_data, GError **error)
{
    g_return_val_if_fail(input != NULL, NULL);
    g_return_val_if_fail(error == NULL || *error == NULL, NULL);

    Span text = span_of_bytes(input);
    Memory memory;
    Rewritten rewritten = {.edits = edits_new(&memory)};
    g_auto(Call) call;

    call_init(&call, options, text, &memory);
    if (replace == NULL) {
        rewrite_input(text, NULL, &call, &rewritten);
    } else {
        Host host = {describer_new(&call, input), replace, user_data};

        rewrite_input(text, &(Reviewer){enter_part, ask_host, &host}, &call, &rewritten);
        describer_clear(&host.describer);
    }
    if (call_may_go_on(&call) || call_finish(&call, error))
        return result_new(input, text, &rewritten);
    edits_clear(&rewritten.edits);
    return NULL;
}

BasemailResult *basemail_result_ref(BasemailResult *result)
{
    g_return_val_if_fail(result != NULL, NULL);

    g_atomic_ref_count_inc(&result->references);
    return result;
}

void basemail_result_unref(BasemailResult *result)
{
    g_return_if_fail(result != NULL);

    if (g_atomic_ref_count_dec(&result->references)) {
        g_bytes_unref(result->input);
        if (result->owns_buffers) {
            g_free(result->rewritten.edits.list.data);
            g_free(result->rewritten.edits.text.data);
        }
        g_free(result);
    }
}

gboolean basemail_result_is_changed(const BasemailResult *result)
{
    g_return_val_if_fail(result != NULL, FALSE);

    return edits_count(&result->rewritten.edits) > 0;
}

GBytes *basemail_result_get_bytes(const BasemailResult *result, GError **error)
{
    g_return_val_if_fail(result != NULL, NULL);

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
    g_return_val_if_fail(result != NULL && size != NULL, NULL);

    Span piece = index < splice_piece_count(&result->output) ? splice_piece(&result->output, index)
                                                             : (Span){NULL, 0};
    *size = piece.length;
    return piece.data;
}

gboolean basemail_result_get_edit(const BasemailResult *result, gsize index, BasemailEdit *edit)
{
    g_return_val_if_fail(result != NULL && edit != NULL, FALSE);

    const Edits *edits = &result->rewritten.edits;
    if (index >= edits_count(edits))
        return FALSE;

    const Edit *found = edits_get(edits, index);
    Span text = edits_text(edits, found);

    *edit = (BasemailEdit){(gsize)(found->old.data - result->output.source.data), found->old.length,
                           text.data, text.length};
    return TRUE;
}

gsize basemail_result_count_change(const BasemailResult *result, BasemailChanges change)
{
    g_return_val_if_fail(result != NULL, 0);

    for (unsigned bit = 0; bit < BASEMAIL_N_CHANGES; bit++) {
        if (change == 1U << bit)
            return result->rewritten.changes[bit];
    }
    return 0;
}

gsize basemail_result_count(const BasemailResult *result, BasemailReason reason)
{
    g_return_val_if_fail(result != NULL, 0);

    return reason < BASEMAIL_N_REASONS ? result->rewritten.counts[reason] : 0;
}
