/* The dates of mail, in the forms in which programs write them. */
#include "mime/date.h"
#include "support/unit.h"

static void check(bool (*read)(Span, MailDate *), const char *text, const char *expected)
{
    Memory memory = {0};
    g_auto(Buffer) shown = buffer_new(&memory);
    MailDate date;

    if (read(span_of_string(text), &date))
        date_append(date.time, "%Y-%m-%d %H:%M:%S", &shown);
    if (strcmp(buffer_string(&shown), expected) != 0)
        fail_msg("'%s' is read as '%s', not '%s'", text, buffer_string(&shown), expected);
}

TEST(each_form_gives_its_time_in_utc)
{
    static const char *const rows[][2] = {
        {"Mon, 16 Jan 2023 13:00:00 +0100", "2023-01-16 12:00:00"},
        {"16 JAN 2023\r\n 13:00 (lunch) -0330 (CET)", "2023-01-16 16:30:00"},
        {"Mon, 16 Jan 2023 11:30:41 PM EST", "2023-01-17 04:30:41"},
        {"January 16, 2023 12:05am", "2023-01-16 00:05:00"},
        {"16 Jan 2023 12:05 PM", "2023-01-16 12:05:00"},
        {"16 Jan 2023 13:05 PM GMT+1", "2023-01-16 12:05:00"},
        {"20 Jul 69 20:17 GMT", "1969-07-20 20:17:00"},
        {"1 Jan 49 00:00 Z", "2049-01-01 00:00:00"},
        {"1 Jan 102 00:00 UT", "2002-01-01 00:00:00"},
        {"1 Jan 0102 00:00 +-0500", "2002-01-01 05:00:00"},
        {"31 Dec 2016 23:59:60 +0000", "2016-12-31 23:59:59"},
        {"2023-01-16T13:00:00.123+01:00", "2023-01-16 12:00:00"},
        {"20230116T120000Z", "2023-01-16 12:00:00"},
        {"2023/01/16 12:00", "2023-01-16 12:00:00"},
        {"Mon Jan 16 13:00:00 2023", "2023-01-16 13:00:00"},
        {"Mon Jan 16 13:00:00 +0100 2023", "2023-01-16 12:00:00"},
        {"16-Jan-2023 13.00.00 CET", "2023-01-16 12:00:00"},
        {"16 Jan 2023 13:00 +9999", "2023-01-16 13:00:00"},
        {"29 Feb 2024", "2024-02-29 00:00:00"},
        {"29 Feb 2023", ""},
        {"16 Jan 2023 24:00", ""},
        {"01/02/2024 10:00", ""},
        {"2023-13-01", ""},
        {"yesterday", ""},
        {"", ""},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        check(date_parse, rows[i][0], rows[i][1]);
}

#define SEPARATOR "From may@example.org Sun Jan  3 00:00:00 2027\n"
#define RECEIVED "Received: by a\nReceived: by b;\n 2 Jan 2027 00:00 +0000\n"

TEST(a_message_without_a_date_takes_that_of_its_delivery)
{
    static const char *const rows[][2] = {
        {SEPARATOR RECEIVED "Date: 1 Jan 2027 00:00 +0000\n\n", "2027-01-01 00:00:00"},
        {SEPARATOR RECEIVED "Date: soon\n\n", "2027-01-02 00:00:00"},
        {SEPARATOR "Subject: x\n\n" RECEIVED, "2027-01-03 00:00:00"},
        {"Subject: x\n\nDate: 1 Jan 2027 00:00 +0000\n", ""},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        check(date_of_message, rows[i][0], rows[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_gives_its_time_in_utc),
        cmocka_unit_test(a_message_without_a_date_takes_that_of_its_delivery),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
