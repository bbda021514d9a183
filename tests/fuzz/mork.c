/* Any text can be read as an index of Thunderbird, and a change to it is well formed. */
#include "mailbox/mork.h"
#include "target.h"

#define COLUMNS "<<(a=c)>(80=scope)(81=column)>"

static void keep_last(const MorkCell *cell, void *data)
{
    g_free(mork_unescape(cell->value));
    *(MorkCell *)data = *cell;
}

void fuzz(Span input)
{
    MorkCell last = {0};
    Mork *mork = mork_read(input, keep_last, &last);

    mork_set(mork, 0x80, 7, 0x81, "new");

    g_autofree char *update = mork_commit(mork);
    g_autofree char *text = g_strconcat(COLUMNS, update, NULL);
    bool has_own_value = strstr(update, "=new)") != NULL;

    mork_free(mork);
    mork = mork_read(span_of_string(text), keep_last, &last);
    g_assert_true(mork_is_whole(mork));
    g_assert_true(last.row == 7 && span_equal(last.column.name, SPAN("column")));
    g_assert_true(!has_own_value || span_equal(last.value, SPAN("new")));
    mork_free(mork);
}
