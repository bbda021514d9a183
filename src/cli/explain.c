#include "cli/command.h"
#include "cli/io.h"
#include "cli/text.h"

#include <unistd.h>

#define BOLD "1"
#define DIM "2"
#define GREEN "32"
#define YELLOW "33"
#define CYAN "36"

static const char *const origins[] = {
    [BASEMAIL_SOURCE_CONTENT] = "the <base> element",
    [BASEMAIL_SOURCE_BASE] = "Base",
    [BASEMAIL_SOURCE_CONTENT_BASE] = "Content-Base",
    [BASEMAIL_SOURCE_CONTENT_LOCATION] = "Content-Location",
    [BASEMAIL_SOURCE_RETRIEVAL] = "the retrieval URL",
};

static void paint(const Description *description, const char *style, const char *text)
{
    const bool *colour = description->data;
    Buffer *out = description->out;

    if (*colour) {
        text_append(out, "\033[");
        text_append(out, style);
        text_append(out, "m");
    }
    text_append_printable(out, text);
    if (*colour)
        text_append(out, "\033[0m");
}

/* The lines are ASCII so that they read the same in any locale and any pager. */
static void draw_stems(const Description *description, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        paint(description, DIM, "|  ");
}

static void draw_base(const Description *description, const BasemailEntity *entity)
{
    Buffer *out = description->out;

    if (entity->base == NULL) {
        paint(description, DIM, "  no base");
        return;
    }
    text_append(out, "  base ");
    paint(description, CYAN, entity->base);
    text_append(out, entity->inherited ? " (inherited from " : " (from ");
    text_append(out, origins[entity->base_source]);
    text_append(out, ")");
}

static void draw_entity(const BasemailEntity *entity, void *data)
{
    Description *description = data;
    Buffer *out = description->out;

    if (entity->depth == 0) {
        text_append(out, description->number > 1 ? "\nmessage " : "message ");
        buffer_append_number(out, description->number);
        text_append(out, " of ");
        text_append_printable(out, description->path);
        text_append(out, "\n");
    }
    description->depth = entity->depth;
    draw_stems(description, entity->depth);
    paint(description, DIM, "+- ");
    paint(description, BOLD, entity->part);
    text_append(out, " ");
    paint(description, BOLD, entity->content_type);
    draw_base(description, entity);
    text_append(out, "\n");
}

static void draw_reference(const BasemailReference *reference, void *data)
{
    const Description *description = data;
    Buffer *out = description->out;

    draw_stems(description, description->depth + 1);
    paint(description, DIM, reference->where);
    text_append(out, " ");
    text_append_printable(out, *reference->raw != '\0' ? reference->raw : "\"\"");
    if (reference->action == BASEMAIL_ACTION_RESOLVED) {
        text_append(out, " -> ");
        paint(description, GREEN, reference->url);
    } else if (reference->action == BASEMAIL_ACTION_KEPT) {
        paint(description, YELLOW, "  kept: ");
        paint(description, YELLOW, basemail_reason_explain(reference->reason));
    } else {
        paint(description, DIM, "  absolute");
    }
    text_append(out, "\n");
}

static bool wants_colour(void)
{
    const char *no_colour = g_getenv("NO_COLOR");

    return isatty(STDOUT_FILENO) && (no_colour == NULL || *no_colour == '\0') &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static int run_explain(Settings *settings, char **operands)
{
    bool colour = wants_colour();

    settings->run.on_entity = draw_entity;
    settings->run.on_reference = draw_reference;
    settings->run.data = &colour;

    int status = io_describe(settings, operands);
    settings->run.data = NULL;
    return status;
}

const Command explain_command = {
    .name = "explain",
    .operands = "[FILE]",
    .summary = "Show each part's base, where it comes from, and what becomes of each link",
    .examples = "  basemail explain message.eml\n"
                "  basemail explain --base https://example.org/news/ < message.eml",
    .options = MESSAGE_OPTIONS,
    .run = run_explain,
};
