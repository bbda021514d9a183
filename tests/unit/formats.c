/* Containers and invitations. GMime reads what the containers are unpacked into. */
#include "formats/container.h"
#include "formats/invitation.h"
#include "formats/media-types.h"
#include "mime/tree.h"
#include "support/unit.h"

static void describe_leaf(G_GNUC_UNUSED GMimeObject *parent, GMimeObject *leaf, void *out)
{
    if (!GMIME_IS_PART(leaf))
        return;

    g_autofree char *type = g_mime_content_type_get_mime_type(g_mime_object_get_content_type(leaf));
    g_autoptr(GByteArray) body = unit_body(leaf, true);
    const char *details[] = {g_mime_object_get_content_type_parameter(leaf, "charset"),
                             g_mime_part_get_filename(GMIME_PART(leaf)),
                             g_mime_object_get_content_id(leaf)};

    g_string_append(out, type);
    for (size_t i = 0; i < G_N_ELEMENTS(details); i++) {
        if (details[i] != NULL)
            g_string_append_printf(out, " %s", details[i]);
    }
    g_string_append_c(out, '[');
    for (guint i = 0; i < body->len; i++)
        g_string_append_c(out, body->data[i] != 0 ? (char)body->data[i] : '0');
    g_string_append_c(out, ']');
}

/* @expected has each leaf as "type charset name id[body]". */
static void check_unpacking(const char *type, Span content, FormatOutcome outcome,
                            const char *expected)
{
    Memory memory = {0};
    Entity entity = entity_new_bare(content, span_of_string(type));
    g_auto(Buffer) unpacked = buffer_new(&memory);
    g_autoptr(GString) leaves = g_string_new(NULL);

    assert_int_equal(
        container_unpack(container_guess(&entity, &memory), &entity, content, true, &unpacked),
        outcome);
    if (unpacked.length > 0) {
        g_autoptr(GMimeMessage) message = unit_parse(buffer_span(&unpacked));

        g_mime_message_foreach(message, describe_leaf, leaves);
    }
    assert_string_equal(leaves->str, expected);
}

static void append_number(GString *out, size_t number, size_t size)
{
    for (size_t i = 0; i < size; i++)
        g_string_append_c(out, (char)(number >> 8 * i));
}

static Span span_of(const GString *text)
{
    return (Span){text->str, text->len};
}

static GString *tnef_new(void)
{
    return g_string_new("\x78\x9F\x3E\x22\1\1");
}

static void tnef_add(GString *tnef, size_t attribute, Span bytes)
{
    size_t sum = 0;

    for (size_t i = 0; i < bytes.length; i++)
        sum += (guchar)bytes.data[i];
    append_number(tnef, 1, 1);
    append_number(tnef, attribute, 4);
    append_number(tnef, bytes.length, 4);
    g_string_append_len(tnef, bytes.data, (gssize)bytes.length);
    append_number(tnef, sum, 2);
}

/* The property comes after a named time and a named list of numbers, which must be passed over. */
static void tnef_add_property(GString *tnef, size_t attribute, size_t tag, Span value)
{
    Span others = SPAN("\3\0\0\0"
                       "\x40\0\1\x80................\0\0\0\0name12345678"
                       "\3\x10\2\x80................\1\0\0\0\2\0\0\0n\0\0\0\2\0\0\00012341234");
    g_autoptr(GString) list = g_string_new_len(others.data, (gssize)others.length);

    append_number(list, tag, 4);
    if ((tag & 0xFFFF) != 3) {
        append_number(list, 1, 4);
        append_number(list, value.length, 4);
    }
    g_string_append_len(list, value.data, (gssize)value.length);
    append_number(list, 0, (4 - value.length % 4) % 4);
    tnef_add(tnef, attribute, span_of(list));
}

#define TNEF "application/ms-tnef"
#define OF_MESSAGE 0x69003
#define OF_FILE 0x69005
#define NEW_FILE 0x69002

TEST(winmail_dat_gives_its_body_and_files)
{
    g_autoptr(GString) tnef = tnef_new();

    tnef_add(tnef, 0x69007, SPAN("\xE3\x04\0\0\0\0\0\0"));
    tnef_add(tnef, 0x2800C, SPAN("plain\0"));
    check_unpacking(TNEF, span_of(tnef), OUTCOME_READ, "text/plain cp1251[plain]");

    tnef_add_property(tnef, OF_MESSAGE, 0x10130102, SPAN("<p>rich"));
    tnef_add_property(tnef, OF_MESSAGE, 0x3FDE0003, SPAN("\xB0\x6F\0\0"));
    tnef_add(tnef, NEW_FILE, SPAN(""));
    tnef_add(tnef, 0x18010, SPAN("\xF1\xE0\xE4.pdf\0"));
    tnef_add(tnef, 0x6800F, SPAN("%PDF\0"));
    tnef_add(tnef, NEW_FILE, SPAN(""));
    tnef_add(tnef, 0x18010, SPAN("SHORT~1.PNG\0"));
    tnef_add_property(tnef, OF_FILE, 0x3707001F, SPAN("a\0\"\0;\0.\0p\0n\0g\0\0\0"));
    tnef_add_property(tnef, OF_FILE, 0x3712001E, SPAN("logo@a\0"));
    tnef_add_property(tnef, OF_FILE, 0x37010102, SPAN("\n--=_\n"));
    tnef_add(tnef, NEW_FILE, SPAN(""));
    tnef_add_property(tnef, OF_FILE, 0x3701000D, SPAN("................\x78\x9F\x3E\x22"));
    g_string_append(tnef, "\r\n");
    check_unpacking("application/octet-stream; name=WINMAIL.DAT", span_of(tnef), OUTCOME_READ,
                    "text/html iso-8859-2[<p>rich]application/pdf сад.pdf[%PDF0]"
                    "image/png a\";.png logo@a[\n--=_\n]" TNEF "[\x78\x9F\x3E\x22]");
}

TEST(a_body_that_is_only_rtf_is_a_file)
{
    static const struct {
        Span compressed;
        FormatOutcome outcome;
        const char *expected;
    } rows[] = {
        /* Eleven bytes of the preloaded window, " ab", a copy that overlaps itself, "}", the end */
        {SPAN_INIT("........LZFu....\x51\0\x09 ab\x0D\xB2}\x0E\x20"), OUTCOME_READ,
         "application/rtf body.rtf[{\\rtf1\\ansi ababab}]"},
        {SPAN_INIT("........LZFu....\0ab"), OUTCOME_DAMAGED, "application/rtf body.rtf[ab]"},
        {SPAN_INIT("........MELA....{\\rtf1}"), OUTCOME_READ, "application/rtf body.rtf[{\\rtf1}]"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GString) tnef = tnef_new();

        tnef_add_property(tnef, OF_MESSAGE, 0x10090102, rows[i].compressed);
        check_unpacking(TNEF, span_of(tnef), rows[i].outcome, rows[i].expected);
    }
}

TEST(damaged_winmail_dat_gives_what_came_before)
{
    g_autoptr(GString) tnef = tnef_new();

    check_unpacking(TNEF, SPAN("something else"), OUTCOME_DAMAGED, "");
    check_unpacking(TNEF, span_of(tnef), OUTCOME_NOT_FOUND, "");
    tnef_add_property(tnef, OF_MESSAGE, 0x1000001F, SPAN("a\0\0\0"));
    tnef_add(tnef, NEW_FILE, SPAN(""));
    tnef_add(tnef, 0x6800F, SPAN("data"));
    check_unpacking(TNEF, span_head(span_of(tnef), tnef->len - 3), OUTCOME_DAMAGED,
                    "text/plain utf-16le[a0]");
    tnef->str[tnef->len - 3] = 'x';
    check_unpacking(TNEF, span_of(tnef), OUTCOME_DAMAGED, "text/plain utf-16le[a0]");
}

#define SIGNED_DATA "\x06\x09\x2A\x86\x48\x86\xF7\x0D\x01\x07\x02"
#define DATA "\x06\x09\x2A\x86\x48\x86\xF7\x0D\x01\x07\x01"
/* With the indefinite lengths that mail programs write, the content in two pieces, and no signer */
#define SIGNED(first, second)                                                                      \
    SPAN("\x30\x80" SIGNED_DATA "\xA0\x80\x30\x80\2\1\1\x31\0\x30\x80" DATA "\xA0\x80\x24\x80"     \
         "\4\4" first "\4\4" second "\0\0\0\0\0\0\x31\0\0\0\0\0\0\0")

TEST(signed_data_gives_what_it_signs)
{
    const char *type = "application/pkcs7-mime; name=smime.p7m";

    check_unpacking(type, SIGNED("A: b", "\n\nhi"), OUTCOME_READ, "text/plain[hi]");
    check_unpacking(type, SIGNED("no h", "ead."), OUTCOME_READ, "text/plain[no head.]");
    check_unpacking("application/octet-stream; name=deed.pdf.p7m", SIGNED("%PDF", "-1.4"),
                    OUTCOME_READ, "application/pdf deed.pdf[%PDF-1.4]");
    check_unpacking(type, span_head(SIGNED("A: b", "\n\nhi"), 50), OUTCOME_DAMAGED, "");
    check_unpacking(type, SPAN("\x30\x80" DATA), OUTCOME_NOT_FOUND, "");
}

TEST(uuencoded_files_come_out_of_text)
{
    const char *type = "text/plain; charset=latin1";

    check_unpacking(type, SPAN("One\r\nbegin 644 a b.txt\r\n#86)C\r\n!9 \r\n \r\nend\r\nTwo\r\n"),
                    OUTCOME_READ,
                    "text/plain latin1[One\r\n]text/plain a b.txt[abcd]text/plain latin1[Two\r\n]");
    check_unpacking(type, SPAN("begin 644 cut\n#86)C\n\nbegin 644 b\n#86)C\n`\nend"), OUTCOME_READ,
                    "text/plain latin1[begin 644 cut\n#86)C\n\n]application/octet-stream b[abc]");
    check_unpacking(type, SPAN("begin 100 days of\nreading\nend\n"), OUTCOME_NOT_FOUND, "");
}

TEST(a_message_is_known_by_its_file_name)
{
    const char *type = "application/octet-stream; name=Old.EML";

    check_unpacking(type,
                    SPAN("\xEF\xBB\xBF"
                         "From: a\n\nhi"),
                    OUTCOME_READ, "text/plain[hi]");
    check_unpacking(type, SPAN("no header"), OUTCOME_NOT_FOUND, "");
    check_unpacking("application/octet-stream; name=a.dat", SPAN("From: a\n\n"), OUTCOME_NOT_FOUND,
                    "");
}

TEST(a_type_has_its_extension)
{
    static const char *const rows[][2] = {
        {"IMAGE/PJPEG", "jpg"}, {"text/rtf", "rtf"},      {"audio/mp4", "m4a"},
        {"video/mp4", "mp4"},   {"text/calendar", "ics"}, {"application/octet-stream", ""},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        Entity entity = entity_new_bare(SPAN(""), span_of_string(rows[i][0]));

        assert_true(span_equal(media_type_extension(&entity), span_of_string(rows[i][1])));
    }
}

static void append_row(const InvitationRow *row, void *out)
{
    g_string_append_printf(out, "%s%s: %.*s|", row->is_title ? "#" : "", row->label,
                           (int)row->text.length, row->text.data);
}

static void check_invitation(const char *calendar, FormatOutcome outcome, const char *expected)
{
    Memory memory = {0};
    g_autoptr(GString) rows = g_string_new(NULL);
    FormatOutcome found =
        invitation_read(span_of_string(calendar), charset_utf8(), &memory, append_row, rows);

    assert_string_equal(rows->str, expected);
    assert_int_equal(found, outcome);
}

#define CALENDAR(lines) "BEGIN:VCALENDAR\n" lines "END:VCALENDAR\n"
#define EVENT(lines) "BEGIN:VEVENT\n" lines "END:VEVENT\n"
#define UNTITLED "#Event: (no title)|"

TEST(an_invitation_is_put_in_words)
{
    check_invitation(
        "\xEF\xBB\xBF\r\nbegin:vcalendar\r\nmethod:REQUEST\r\nBEGIN:VTIMEZONE\r\nBEGIN:STANDARD\r\n"
        "DTSTART:16010101T030000\r\nEND:STANDARD\r\nEND:VTIMEZONE\r\n\r\nBEGIN:VEVENT\r\n"
        "summary;LANGUAGE=fr:Caf\xC3\r\n \xA9\\, then work\r\nLOCATION:\r\n"
        "DTSTART;TZID=\"(UTC+01:00) Amsterdam, Rome\":20270213T140000\r\nDURATION:PT90M\r\n"
        "ORGANIZER;CN=\"Berg, Anna\":MAILTO:anna@example.org\r\n"
        "ATTENDEE;PARTSTAT=DECLINED:mailto:b@example.org\r\nATTENDEE:mailto:c@example.org\r\n"
        "X-GOOGLE-CONFERENCE:https://example.org/m?a,b\r\nATTACH;ENCODING=BASE64:eA==\r\n"
        "DESCRIPTION:One\\nTwo; three, "
        "four\r\nBEGIN:VALARM\r\nDESCRIPTION:Reminder\r\nEND:VALARM\r\n"
        "END:VEVENT\r\nEND:VCALENDAR",
        OUTCOME_READ,
        "#Invitation: Café, then work|"
        "When: Saturday 13 February 2027, 14:00 to 15:30 ((UTC+01:00) Amsterdam, Rome)|"
        "Organiser: Berg, Anna <anna@example.org>|Guests: b@example.org (declined), c@example.org|"
        "Link: https://example.org/m?a,b|Details: One\nTwo; three, four|");
    check_invitation(CALENDAR("METHOD:CANCEL\n" EVENT("SUMMARY:a\n") EVENT("SUMMARY:b\n")),
                     OUTCOME_READ, "#Cancelled: a|#Cancelled: b|");
    check_invitation(CALENDAR(EVENT("STATUS:CANCELLED\nRECURRENCE-ID:20270301T090000Z\n")),
                     OUTCOME_READ,
                     "#Cancelled: (no title)|In place of: Monday 1 March 2027, 09:00 (UTC)|");
}

TEST(times_and_repeats_read_as_a_person_would_say_them)
{
    static const char *const rows[][2] = {
        {"DTSTART;VALUE=DATE:20270301\nDTEND;VALUE=DATE:20270302", "When: Monday 1 March 2027"},
        {"DTSTART;VALUE=DATE:20270301\nDTEND;VALUE=DATE:20270303",
         "When: Monday 1 March 2027 to Tuesday 2 March 2027"},
        {"DTSTART:20270301T230000\nDTEND:20270302T010000",
         "When: Monday 1 March 2027, 23:00 to Tuesday 2 March 2027, 01:00 (local time)"},
        {"DTSTART;TZID=Europe/Oslo:20270301T090000\nDTEND:20270301T090000Z",
         "When: Monday 1 March 2027, 09:00 (Europe/Oslo) to 09:00 (UTC)"},
        {"DUE:20270301T090000Z", "Due: Monday 1 March 2027, 09:00 (UTC)"},
        {"RRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,WE;COUNT=5",
         "Repeats: every 2 weeks on Monday, Wednesday, 5 times"},
        {"RRULE:FREQ=MONTHLY;BYDAY=-1FR;UNTIL=20271231T000000Z",
         "Repeats: every month on the last Friday, until Friday 31 December 2027"},
        {"RRULE:FREQ=MONTHLY;BYDAY=TU;BYSETPOS=2", "Repeats: every month on the second Tuesday"},
        {"RRULE:FREQ=MONTHLY;BYDAY=MO,TU;BYSETPOS=1", "Repeats: every month"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *calendar = g_strdup_printf(CALENDAR(EVENT("%s\n")), rows[i][0]);
        g_autofree char *expected = g_strdup_printf(UNTITLED "%s|", rows[i][1]);

        check_invitation(calendar, OUTCOME_READ, expected);
    }
}

TEST(a_damaged_invitation_gives_what_can_be_read)
{
    g_autofree char *nested = unit_repeat("BEGIN:VCALENDAR\n", 100000);

    check_invitation("Come at two", OUTCOME_DAMAGED, "");
    check_invitation(nested, OUTCOME_DAMAGED, "");
    check_invitation(CALENDAR(""), OUTCOME_NOT_FOUND, "");
    check_invitation(CALENDAR(EVENT("SUMMARY:a\nDTSTART:soon\n")), OUTCOME_DAMAGED, "#Event: a|");
    check_invitation("BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:a", OUTCOME_DAMAGED, "#Event: a|");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(winmail_dat_gives_its_body_and_files),
        cmocka_unit_test(a_body_that_is_only_rtf_is_a_file),
        cmocka_unit_test(damaged_winmail_dat_gives_what_came_before),
        cmocka_unit_test(signed_data_gives_what_it_signs),
        cmocka_unit_test(uuencoded_files_come_out_of_text),
        cmocka_unit_test(a_message_is_known_by_its_file_name),
        cmocka_unit_test(a_type_has_its_extension),
        cmocka_unit_test(an_invitation_is_put_in_words),
        cmocka_unit_test(times_and_repeats_read_as_a_person_would_say_them),
        cmocka_unit_test(a_damaged_invitation_gives_what_can_be_read),
    };

    g_mime_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
