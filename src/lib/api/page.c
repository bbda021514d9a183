/* A message as one HTML page. */
#include "page/render.h"

GBytes *basemail_render_page(const BasemailOptions *options, GBytes *input, BasemailPageFlags flags,
                             char **omissions, GError **error)
{
    g_return_val_if_fail(input != NULL, NULL);
    g_return_val_if_fail(error == NULL || *error == NULL, NULL);

    Memory memory;
    g_auto(Call) call;
    call_init(&call, options, span_of_bytes(input), &memory);

    Problems problems;
    g_autoptr(GBytes) page = render_page(span_of_bytes(input), flags, &call, &problems);
    bool is_done = call_finish(&call, error);

    if (omissions != NULL)
        *omissions = is_done ? problems_describe(problems, &call) : NULL;
    return is_done ? g_steal_pointer(&page) : NULL;
}
