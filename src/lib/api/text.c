/* A message as text, and the links that the text numbers. */
#include "text/render.h"
#include "text/shown.h"

static bool finish(Call *call, Problems problems, char **omissions, GError **error)
{
    bool is_done = call_finish(call, error);

    if (omissions != NULL)
        *omissions = is_done ? problems_describe(problems, call) : NULL;
    return is_done;
}

GBytes *basemail_render_text(const BasemailOptions *options, GBytes *input, BasemailPageFlags shown,
                             guint width, BasemailTextFlags flags, char **omissions, GError **error)
{
    g_return_val_if_fail(input != NULL, NULL);
    g_return_val_if_fail(error == NULL || *error == NULL, NULL);

    Memory memory;
    g_auto(Call) call;
    call_init(&call, options, span_of_bytes(input), &memory);

    g_auto(Buffer) out = buffer_new(&memory);
    g_auto(Text) text;
    text_init(&text, &call, shown, width > 0 ? width : USUAL_TEXT_WIDTH, NULL);
    text_compose(&text, span_of_bytes(input));
    if (!call_has_failed(&call))
        text_print(&text, flags, &out);
    return finish(&call, text.presentation.problems, omissions, error)
               ? g_bytes_new_take(g_steal_pointer(&out.data), out.length)
               : NULL;
}

gboolean basemail_visit_shown(const BasemailOptions *options, GBytes *input,
                              BasemailPageFlags shown, BasemailReferenceFunc on_reference,
                              gpointer user_data, char **omissions, GError **error)
{
    g_return_val_if_fail(input != NULL && on_reference != NULL, FALSE);
    g_return_val_if_fail(error == NULL || *error == NULL, FALSE);

    Memory memory;
    g_auto(Call) call;
    call_init(&call, options, span_of_bytes(input), &memory);

    return finish(&call, shown_links_report(input, shown, &call, on_reference, user_data),
                  omissions, error);
}
