#include "bytes/search.h"
#include "cli/command.h"
#include "cli/status.h"
#include "cli/streams.h"

#include <unistd.h>

static bool resolve_one(const BasemailUrl *base, Span reference, Buffer *out, GError **error)
{
    for (size_t size = reference.length + 1; buffer_reserve(out, size) != NULL;) {
        size_t room = out->capacity - out->length;
        gssize length = basemail_url_resolve_into(base, reference.data, reference.length,
                                                  out->data + out->length, room);

        if (length < 0) {
            g_autofree char *text = g_strndup(reference.data, reference.length);

            /* This fails too, and says why. */
            g_free(basemail_url_resolve(base, text, error));
            return false;
        }
        size = (size_t)length + 1;
        if (size <= room) {
            out->length += (size_t)length;
            buffer_append_byte(out, '\n');
            return true;
        }
    }
    return fail_memory(error, "resolve");
}

/* Answers all that has been read before reading more, so it can serve as a coprocess. */
static bool resolve_lines(const BasemailUrl *base, Output *output, GError **error)
{
    g_autoptr(Input) input = input_new(STDIN_FILENO, "standard input", error);
    bool first = true;

    while (input != NULL && !input_is_complete(input)) {
        size_t searched = input_peek(input).length;

        if (!input_fill(input, searched + 1, error))
            return false;

        Span text = input_peek(input);
        if (!input_is_complete(input) && !span_has(span_skip(text, searched), '\n'))
            continue;
        if (!input_is_complete(input))
            text = span_between(text.data, search_line_start(text.data, span_end(text)));
        for (Span rest = first ? span_skip_bom(text) : text; rest.length > 0;) {
            if (!resolve_one(base, span_chomp(span_take_line(&rest)), &output->buffer, error))
                return false;
        }
        first = false;
        input_skip(input, text.length);
        if (!output_flush(output, error))
            return false;
    }
    return input != NULL;
}

static int run_resolve(Settings *settings, char **operands)
{
    if (operands[0] == NULL)
        return status_of_usage("resolve", "name a BASE");

    g_autoptr(BasemailUrl) base = basemail_url_new(operands[0], settings->rules);
    g_autoptr(GError) error = NULL;
    g_auto(Output) output;

    stdout_open(&output);
    if (operands[1] == NULL)
        resolve_lines(base, &output, &error);
    for (char **reference = operands + 1; *reference != NULL && error == NULL; reference++)
        resolve_one(base, span_of_string(*reference), &output.buffer, &error);
    stdout_close(&output, error == NULL ? &error : NULL);
    return status_of_run(settings, error);
}

const Command resolve_command = {
    .name = "resolve",
    .operands = "BASE [REF...]",
    .summary = "Resolve each REF, or each line of input, against BASE",
    .examples = "  basemail resolve https://example.org/a/b ../c\n"
                "  basemail resolve --rules rfc3986 https://example.org/a/b < references.txt",
    .options = {rules_options},
    .run = run_resolve,
};
