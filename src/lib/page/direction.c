#include "page/direction.h"

#include "bytes/search.h"

/* Hebrew, Arabic, Syriac, Thaana and N'Ko lie between U+0580 and U+07FF. */
#define FIRST_LEAD 0xD6
#define LEADS 10

ALWAYS_INLINE Block mark_lead(Block block, G_GNUC_UNUSED const char *set)
{
    return (Block)(block - FIRST_LEAD < LEADS);
}

bool direction_may_vary(Span text)
{
    const char *end = span_end(text);

    if (block_search(text.data, end, mark_lead, "") < end)
        return true;
    for (const char *at = text.data; (at = search_text(at, end, SPAN("&#"))) < end; at += 2) {
        if (span_in_list_nocase(span_head(span_between(at + 2, end), strlen("x05")),
                                "14* 15* 16* 17* x5* x6* x05 x06"))
            return true;
    }
    return false;
}

static bool runs_right_to_left(gunichar letter)
{
    return (letter >= 0x590 && letter <= 0x8FF) || (letter >= 0xFB1D && letter <= 0xFEFC);
}

/* A word goes by its first letter, so a URL counts once and a number does not count. */
void direction_count(DirectionCount *count, Span text)
{
    const char *end = span_end(text);

    for (const char *at = text.data; at < end;) {
        gunichar character = g_utf8_get_char(at);

        if (!g_unichar_isalpha(character)) {
            at = g_utf8_next_char(at);
            continue;
        }
        count->words++;
        count->right_to_left += runs_right_to_left(character) ? 1 : 0;
        at = search_any(at, end, " \t\r\n");
    }
}

void direction_write(Writer *out, Span text)
{
    DirectionCount count = {0, 0};

    if (direction_may_vary(text))
        direction_count(&count, text);
    if (count.right_to_left > 0)
        writer_set(out, "dir", direction_is_right_to_left(count) ? "rtl" : "ltr");
}
