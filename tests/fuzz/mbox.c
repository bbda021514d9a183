/* Messages tile the mbox, and end in the same places however its bytes arrive. */
#include "mailbox/mbox.h"
#include "target.h"

static size_t find_end_in_steps(Span text, size_t step)
{
    MboxSearch search = {0};
    size_t length = 0;

    for (size_t have = step; length == 0; have = MAX(have + step, search.wanted))
        length = mbox_find_end(span_head(text, have), have >= text.length, &search);
    return length;
}

static void check(Span text)
{
    while (text.length > 0) {
        size_t length = mbox_find_end(text, true, &(MboxSearch){0});

        g_assert_true(length > 0 && length <= text.length);
        g_assert_cmpuint(find_end_in_steps(text, 1), ==, length);
        g_assert_cmpuint(find_end_in_steps(text, 1000), ==, length);
        text = span_skip(text, length);
        g_assert_true(text.length == 0 || (text.data[-1] == '\n' && separator_opens(text)));
    }
}

/* Repeated, a short input is longer than what the splitter looks ahead. */
void fuzz(Span input)
{
    g_autoptr(GString) text = g_string_new(NULL);

    while (input.length > 0 && text->len < 2 * MBOX_OPENING_SIZE)
        g_string_append_len(text, input.data, (gssize)input.length);
    check(input);
    check((Span){text->str, text->len});
}
