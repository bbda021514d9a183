/* A message as one HTML page. */
#include "page/render.h"

static char *describe_omissions(const Page *page)
{
    Memory memory = {0};
    g_auto(Buffer) text = buffer_new(&memory);

    for (Problem problem = 0; problem < PROBLEM_COUNT; problem++) {
        if (!page_has_problem(page, problem))
            continue;
        if (text.length > 0)
            buffer_append_byte(&text, ' ');
        page_append_problem(page, problem, &text);
    }
    return page->problems != 0 ? g_strdup(buffer_string(&text)) : NULL;
}

GBytes *basemail_render_page(const BasemailOptions *options, GBytes *input, BasemailPageFlags flags,
                             char **omissions, GError **error)
{
    g_return_val_if_fail(input != NULL, NULL);
    g_return_val_if_fail(error == NULL || *error == NULL, NULL);

    Memory memory;
    g_auto(Call) call;
    call_init(&call, options, span_of_bytes(input), &memory);

    g_auto(Page) page;
    page_init(&page, &call, flags);
    render_page(&page, span_of_bytes(input));

    bool is_done = call_finish(&call, error);
    if (omissions != NULL)
        *omissions = is_done ? describe_omissions(&page) : NULL;
    return is_done ? writer_finish(page.writer) : NULL;
}
