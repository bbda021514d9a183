#include "cli/command.h"
#include "cli/streams.h"
#include "io/text.h"

static struct {
    bool json;
} given;

static const Option options[] = {
    {"json", 0, NULL, "Print JSON", .flag = &given.json},
    {0},
};

static void append_url(const BasemailReference *reference, void *data)
{
    const Message *message = data;

    if (reference->url != NULL) {
        text_append_printable(message->out, reference->url);
        buffer_append_byte(message->out, '\n');
    }
}

static void append_member(Buffer *out, const char *opening, const char *value)
{
    text_append(out, opening);
    text_append_json(out, value);
}

static void append_object(const BasemailReference *reference, void *data)
{
    const Message *message = data;
    Buffer *out = message->out;

    append_member(out, "{\"source\":", message->path);
    text_append(out, ",\"message\":");
    buffer_append_number(out, message->number);
    append_member(out, ",\"part\":", reference->part);
    append_member(out, ",\"where\":", reference->where);
    append_member(out, ",\"raw\":", reference->raw);
    append_member(out, ",\"url\":", reference->url);
    append_member(out, ",\"base\":", reference->base);
    append_member(out, ",\"base_source\":", basemail_source_name(reference->base_source));
    append_member(out, ",\"action\":", basemail_action_name(reference->action));
    if (reference->action == BASEMAIL_ACTION_KEPT)
        append_member(out, ",\"reason\":", basemail_reason_name(reference->reason));
    text_append(out, "}\n");
}

static bool list_links(Message *message, G_GNUC_UNUSED void *data, GError **error)
{
    return basemail_visit(message->options, message->bytes, NULL, NULL,
                          given.json ? append_object : append_url, message, error);
}

static int run_links(Settings *settings, char **operands)
{
    settings->run.task = (Task){.work = list_links};
    return stdout_report(settings, operands);
}

const Command links_command = {
    .name = "links",
    .operands = "[PATH...]",
    .summary = "List every URL, resolved, one a line",
    .examples = "  basemail links message.eml\n"
                "  basemail links --json Maildir",
    .options = {options, MESSAGE_OPTIONS},
    .run = run_links,
};
