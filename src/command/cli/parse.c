#include "cli/command.h"
#include "cli/status.h"
#include "cli/streams.h"
#include "io/text.h"

static const char *const openings[] = {
    [BASEMAIL_COMPONENT_SCHEME] = "{\"scheme\":", [BASEMAIL_COMPONENT_NET_LOC] = ",\"net_loc\":",
    [BASEMAIL_COMPONENT_PATH] = ",\"path\":",     [BASEMAIL_COMPONENT_PARAMS] = ",\"params\":",
    [BASEMAIL_COMPONENT_QUERY] = ",\"query\":",   [BASEMAIL_COMPONENT_FRAGMENT] = ",\"fragment\":",
};

static void append_components(Buffer *out, const BasemailUrl *url)
{
    for (BasemailComponent component = 0; component < G_N_ELEMENTS(openings); component++) {
        g_autofree char *value = basemail_url_get(url, component);

        text_append(out, openings[component]);
        text_append_json(out, value);
    }
    text_append(out, "}\n");
}

static int run_parse(Settings *settings, char **operands)
{
    g_autoptr(GError) error = NULL;
    g_auto(Output) output;

    stdout_open(&output);
    if (operands[0] == NULL)
        return status_of_usage("parse", "name at least one URL");
    for (; *operands != NULL; operands++) {
        g_autoptr(BasemailUrl) url = basemail_url_new(*operands, settings->rules);

        append_components(&output.buffer, url);
    }
    stdout_close(&output, &error);
    return status_of_run(settings, error);
}

const Command parse_command = {
    .name = "parse",
    .operands = "URL...",
    .summary = "Print the six components of each URL as JSON",
    .examples = "  basemail parse 'http://example.org/a/b;p?q#f'",
    .options = {rules_options},
    .run = run_parse,
};
