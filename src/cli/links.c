#include "cli/command.h"
#include "cli/io.h"
#include "cli/text.h"

static void append_url(const BasemailReference *reference, void *data)
{
    Description *description = data;

    if (reference->url != NULL) {
        text_append_printable(description->out, reference->url);
        buffer_append_byte(description->out, '\n');
    }
}

static void append_member(Buffer *out, const char *opening, const char *value)
{
    text_append(out, opening);
    text_append_json(out, value);
}

static void append_object(const BasemailReference *reference, void *data)
{
    Description *description = data;
    Buffer *out = description->out;

    append_member(out, "{\"source\":", description->path);
    text_append(out, ",\"message\":");
    buffer_append_number(out, description->number);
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

static int run_links(Settings *settings, char **operands)
{
    settings->run.on_reference = settings->json ? append_object : append_url;
    return io_describe(settings, operands);
}

const Command links_command = {
    .name = "links",
    .operands = "[PATH...]",
    .summary = "List every URL, resolved, one a line",
    .examples = "  basemail links message.eml\n"
                "  basemail links --json Maildir",
    .options = MESSAGE_OPTIONS " json",
    .run = run_links,
};
