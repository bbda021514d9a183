#include "convert/tasks.h"

#include "convert/long-text.h"
#include "io/text.h"

/* A message that was converted more often than this keeps the earlier conversions. */
#define MOST_CONVERSIONS 16

bool task_rewrite(Message *message, G_GNUC_UNUSED void *data, GError **error)
{
    g_autoptr(BasemailResult) result =
        basemail_rewrite(message->options, message->bytes, NULL, NULL, error);

    if (result == NULL)
        return false;
    for (BasemailReason reason = 0; reason < BASEMAIL_N_REASONS; reason++)
        message->totals->links[reason] += basemail_result_count(result, reason);
    if (basemail_result_is_changed(result)) {
        for (unsigned i = 0; i < BASEMAIL_N_CHANGES; i++)
            message->totals->changes[i] += basemail_result_count_change(result, 1U << i);
        message->totals->changed++;
        message->result = g_steal_pointer(&result);
    }
    return true;
}

static void name_message(const Message *message)
{
    g_autofree char *subject = basemail_read_header(message->bytes, "Subject");
    Buffer *out = message->out;

    text_append_printable(out, message->path);
    text_append(out, ": message ");
    buffer_append_number(out, message->number);
    text_append(out, ": ");
    text_append_printable(out, subject != NULL && *subject != '\0' ? subject : "(no subject)");
    text_append(out, "\n");
}

static void show_link(const BasemailReference *reference, void *data)
{
    Message *message = data;
    Buffer *out = message->out;

    if (reference->action != BASEMAIL_ACTION_RESOLVED)
        return;
    text_append(out, "  ");
    text_append_printable(out, reference->where);
    text_append(out, " ");
    message_append_printable(message, *reference->raw != '\0' ? reference->raw : "\"\"");
    text_append(out, " -> ");
    message_append_printable(message, reference->url);
    text_append(out, "\n");
    message_flush(message);
}

bool task_preview(Message *message, void *data, GError **error)
{
    if (!task_rewrite(message, data, error))
        return false;
    if (message->result == NULL)
        return true;
    name_message(message);
    return basemail_visit(message->options, message->bytes, NULL, NULL, show_link, message, error);
}

static bool undo(Message *message, void *data, GError **error)
{
    const Undoing *undoing = data;
    StoredMessage stored = {message->text, message->in_mbox, message->path, message->number};
    Buffer *out = message->out;
    size_t start = out->length;
    g_auto(Buffer) earlier = buffer_new(out->memory);

    if (*message->memo == NULL)
        *message->memo = catalogue_reader_new(undoing->catalogue);

    /* An original may itself be the result of an earlier run, with other options. */
    for (int count = 0; count < MOST_CONVERSIONS; count++) {
        bool is_read = catalogue_restore(*message->memo, &stored, &earlier, error);

        if (is_read && earlier.length == 0)
            break;
        out->length = start;
        if (!is_read)
            return false;
        buffer_append(out, buffer_span(&earlier));
        stored.text = span_skip(buffer_span(out), start);
        earlier.length = 0;
    }
    if (out->length == start)
        return true;
    message->totals->changed++;
    message->out_replaces_text = !undoing->is_preview;
    if (undoing->is_preview) {
        out->length = start;
        name_message(message);
    }
    return true;
}

Task task_undo(Undoing *undoing)
{
    return (Task){.work = undo, .free_memo = catalogue_reader_free, .data = undoing};
}
