/* Where one message of an mbox ends and the next starts. */
#include "mailbox/mbox.h"
#include "support/unit.h"

#define FROM "From me Fri Jan  1 00:00:00 2027\n"

TEST(separators_of_real_programs)
{
    static const char *const texts[] = {
        (FROM "A: b"),
        "From - Fri Jan 01 00:00:00 2027\r\nA: b",
        "From - \nA: b",
        "From 1750000000000000000@xxx Fri Jan 01 00:00:00 +0000 2027\nA: b",
        "From me at example.org  Fri Jan  1 00:00 CET 2027\nA: b",
        "From \"my name\"@example.org Fri, 1 Jan 2027 00:00:00 -0500\nA: b",
        "From uucp Fri Jan  1 00:00:00 2027 remote from host\nA: b",
        "From me@example.org\nA: b",
        "From - me@example.org  Wed Dec 06 2023 23:14:04 GMT+0100\nA: b",
        "From me Wed Dec 06 2023 23:14:04 GMT+0100 (Central European Standard Time)\nA: b",
        "From me Wednesday, December 6, 2023 11:14 pm\nA: b",
        "From me 23:14:04 6 Dec 2023\nA: b",
        "From me 2023-12-06T23:14:04Z\nA: b",
        "From me 12/06/2023 11:14 PM\nA: b",
        "From me 06-Dec-2023 23:14:04 +0100\nA: b",
        "From me Mi Dez  6 23:14:04 2023\nA: b",
        "From me@example.org Wed Dec 6 2023\nA: b",
        "From \?\?\?@\?\?\? Wed Dec 06 23:14:04 2023\nA: b",
        (FROM ">" FROM ">" FROM "A: b"),
        "From someone on some day\nReturn-Path: <a@b>",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_true(separator_opens(span_of_string(texts[i])));
}

TEST(lines_of_text)
{
    static const char *const texts[] = {
        "From now on\nNote: we meet",
        "From Fri Jan 1 10:00 onwards\nNote: closed",
        "From me@example.org:\nNote: quoted",
        "From the log:\nReceived: by a",
        "From 9:00 to 17:00 on Jan 5 2027\nNote: open",
        "From Monday 4 January 2027\nNote: closed",
        "From the log of the server at 23:14:04 in 2023\nError: none",
        "From: me\nA: b",
        "From 1 2 3 4 5 6 7 8 9 1 2 3 4 5 6 7 8 9 1 2 3 4 5 6 7\nA: b",
        (FROM "and no header"),
        FROM,
    };

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_false(separator_opens(span_of_string(texts[i])));
}

TEST(a_content_length_is_believed_only_if_it_lands_on_a_separator)
{
    static const char *const rows[][2] = {
        {"\357\273\277\n" FROM "A: b\n\nFrom now on\n\n", FROM "A: b\n"},
        {FROM "Content-Length: 38\n\n" FROM "A: b\n\n", FROM "A: b\n"},
        {FROM "content-length: 38\r\n\r\n" FROM "A: b\n", ""},
        {FROM "Content-Length: 36\n\n", FROM "A: b\n"},
        {FROM "Content-Length: 99999\n\n", FROM "A: b\n"},
        {FROM "A: b\r\n\r\nContent-Length: 57\n", FROM "A: b\n"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *text = g_strconcat(rows[i][0], rows[i][1], NULL);

        assert_true(mbox_opens(span_of_string(text)));
        assert_int_equal(mbox_find_end(span_of_string(text), true, &(MboxSearch){0}),
                         strlen(rows[i][0]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(separators_of_real_programs),
        cmocka_unit_test(lines_of_text),
        cmocka_unit_test(a_content_length_is_believed_only_if_it_lands_on_a_separator),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
