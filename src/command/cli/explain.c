#include "cli/command.h"
#include "cli/streams.h"
#include "cli/terminal.h"
#include "convert/long-text.h"
#include "io/text.h"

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

typedef struct {
    Message *message;
    Buffer *out;
    bool has_colour;
    unsigned depth; /* of the entity whose references are being drawn */
} Drawing;

static void paint(const Drawing *drawing, const char *style, const char *text)
{
    Buffer *out = drawing->out;

    if (drawing->has_colour) {
        text_append(out, "\033[");
        text_append(out, style);
        text_append(out, "m");
    }
    message_append_printable(drawing->message, text);
    if (drawing->has_colour)
        text_append(out, "\033[0m");
}

/* The lines are ASCII so that they read the same in any locale and any pager. */
static void draw_stems(const Drawing *drawing, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        paint(drawing, DIM, "|  ");
}

static void draw_base(const Drawing *drawing, const BasemailEntity *entity)
{
    Buffer *out = drawing->out;

    if (entity->base == NULL) {
        paint(drawing, DIM, "  no base");
        return;
    }
    text_append(out, "  base ");
    paint(drawing, CYAN, entity->base);
    text_append(out, entity->inherited ? " (inherited from " : " (from ");
    if (entity->base_source == BASEMAIL_SOURCE_RETRIEVAL && entity->base_header != NULL)
        text_append_printable(out, entity->base_header);
    else
        text_append(out, origins[entity->base_source]);
    text_append(out, ")");
}

static void draw_note(const Drawing *drawing, const char *style, const char *note)
{
    draw_stems(drawing, drawing->depth + 1);
    paint(drawing, style, note);
    text_append(drawing->out, "\n");
}

static void draw_hint(const Drawing *drawing, const char *header)
{
    g_autofree char *hint = g_strdup_printf(
        "hint: %s holds a URL; --base-header %s would make it the base", header, header);

    draw_note(drawing, YELLOW, hint);
}

static void draw_entity(const BasemailEntity *entity, void *data)
{
    Drawing *drawing = data;
    Buffer *out = drawing->out;

    if (entity->depth == 0) {
        text_append(out, drawing->message->number > 1 ? "\nmessage " : "message ");
        buffer_append_number(out, drawing->message->number);
        text_append(out, " of ");
        text_append_printable(out, drawing->message->path);
        text_append(out, "\n");
    }
    drawing->depth = entity->depth;
    draw_stems(drawing, entity->depth);
    paint(drawing, DIM, "+- ");
    paint(drawing, BOLD, entity->part);
    text_append(out, " ");
    paint(drawing, BOLD, entity->content_type);
    draw_base(drawing, entity);
    text_append(out, "\n");
    if (entity->suggested_header != NULL)
        draw_hint(drawing, entity->suggested_header);
    if (entity->unsearched != NULL)
        draw_note(drawing, entity->is_opaque ? DIM : YELLOW, entity->unsearched);
    message_flush(drawing->message);
}

static void draw_flags(const Drawing *drawing, const char *style, const char *opening,
                       unsigned flags, bool are_warnings)
{
    for (unsigned flag = 1; flag <= flags; flag <<= 1) {
        if ((flags & flag) != 0) {
            paint(drawing, style, opening);
            paint(drawing, style,
                  are_warnings ? basemail_warning_name(flag) : basemail_change_name(flag));
            opening = ", ";
        }
    }
}

static void draw_reference(const BasemailReference *reference, void *data)
{
    const Drawing *drawing = data;
    Buffer *out = drawing->out;

    draw_stems(drawing, drawing->depth + 1);
    paint(drawing, DIM, reference->where);
    text_append(out, " ");
    message_append_printable(drawing->message, *reference->raw != '\0' ? reference->raw : "\"\"");
    if (reference->action == BASEMAIL_ACTION_RESOLVED || reference->changes != 0) {
        text_append(out, " -> ");
        paint(drawing, GREEN, reference->url);
    }
    draw_flags(drawing, DIM, "  ", reference->changes, false);
    if (reference->action == BASEMAIL_ACTION_KEPT) {
        paint(drawing, YELLOW, "  kept: ");
        paint(drawing, YELLOW, basemail_reason_explain(reference->reason));
    } else if (reference->action == BASEMAIL_ACTION_ABSOLUTE) {
        paint(drawing, DIM, "  absolute");
    }
    draw_flags(drawing, YELLOW, "  warning: ", reference->warnings, true);
    text_append(out, "\n");
    message_flush(drawing->message);
}

static bool draw_message(Message *message, void *data, GError **error)
{
    Drawing drawing = {message, message->out, *(const bool *)data, 0};

    return basemail_visit(message->options, message->bytes, draw_entity, &drawing, draw_reference,
                          &drawing, error);
}

static int run_explain(Settings *settings, char **operands)
{
    static bool has_colour;

    has_colour = terminal_wants_colour();
    settings->run.task = (Task){.work = draw_message, .data = &has_colour, .only_lists = true};
    return stdout_list(settings, operands);
}

const Command explain_command = {
    .name = "explain",
    .operands = "[FILE]",
    .summary = "Show each part's base, and what becomes of each link",
    .examples = "  basemail explain message.eml\n"
                "  basemail explain --base https://example.org/news/ < message.eml",
    .options = {MESSAGE_OPTIONS},
    .unlisted = "keep-dkim strip-base",
    .run = run_explain,
};
