/* A message as one HTML page, and the part that is its body. */
#include "page/render.h"
#include "present/first-body.h"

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

char *basemail_find_body(const BasemailOptions *options, GBytes *input, BasemailPageFlags flags,
                         GError **error)
{
    g_return_val_if_fail(input != NULL, NULL);
    g_return_val_if_fail(error == NULL || *error == NULL, NULL);

    Memory memory;
    g_auto(Call) call;
    call_init(&call, options, span_of_bytes(input), &memory);

    g_auto(Buffer) number = buffer_new(&memory);
    first_body_append_number(span_of_bytes(input), flags, &call, &number);
    return call_finish(&call, error) && number.length > 0 ? g_strndup(number.data, number.length)
                                                          : NULL;
}
