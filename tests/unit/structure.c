/* Mail as it really arrives. */
#include "support/cases.h"

#define BASE "Base: <URL:http://a/>\n"
#define MULTIPART BASE "Content-Type: multipart/mixed;"
#define PART "\nContent-Type: text/html\n\n<a href=[[http://a/]]g>\n"

static const Case openings[] = {
    {"From line", "From me Fri Jan  1 00:00:00 2027\n" BASE "\n<URL:[[http://a/]]g>"},
    {"delivered again", "From a\n>From b\n>From c\n" BASE "\n<URL:[[http://a/]]g>"},
    {"BOM", "\357\273\277" BASE "\n<URL:[[http://a/]]g>"},
    {"blank lines", "\r\n \n" BASE "\n<URL:[[http://a/]]g>"},
    {"mixed line ends", "Base: <URL:http://a/>\r\nSubject: x\n\r\n<URL:[[http://a/]]g>\r\n"},
    {"stray line", "Subject: x\nthat lost its indent\n" BASE "\n<URL:[[http://a/]]g>"},
    {"a POP3 reply", "+OK 120 octets\r\nX-A: b\n c\n" BASE "\n<URL:[[http://a/]]g>"},
    {"a scrap of a date", " Jan  1 00:00:00 2027\n" BASE "\n<URL:[[http://a/]]g>"},
    {"prose with a colon", "Dear all,\nNote: this\n\n<URL:g>", "base=http://a/"},
    {"no body", BASE "X-URL: [[http://a/]]g"},
    {"not mail", "just some <URL:g>\n", "base=http://a/"},
    {"nothing", "", "base=http://a/"},
};

static const Case boundaries[] = {
    {"never closed", MULTIPART " boundary=x\n\n--x" PART},
    {"closed without a line end", MULTIPART " boundary=x\n\n--x" PART "--x--"},
    {"no blank line before the first", MULTIPART " boundary=x\n--x" PART "--x--"},
    {"padded", MULTIPART " boundary=x\n\n--x \t" PART "--x-- \r\n<URL:g>", .kept = "read-only"},
    {"unquoted", MULTIPART " BOUNDARY = --=_a/b (comment)\n\n----=_a/b" PART},
    {"quoted pair", MULTIPART " a=\";boundary=z\"; boundary=\"x\\y\"\n\n--xy" PART},
    {"RFC 2231", MULTIPART " boundary*0*=us-ascii''%78; boundary*1=y\n\n--xy" PART},
    {"lost indent", MULTIPART "\ntype=\"text/html\";\nboundary=\"x\"\n\n--x" PART},
    {"missing", MULTIPART "\n\n--x\n\n<URL:g>", .kept = "read-only"},
    {"in mid-line or as a prefix", MULTIPART " boundary=x\n\n--x" PART " --x\n--xy\n\n<URL:g>"},
    {"outer closes inner",
     MULTIPART " boundary=x\n\n--x\nBase: http://z/\n"
               "Content-Type: multipart/mixed; boundary=y\n\n--y\n\n--x" PART},
    {"part with no header", MULTIPART " boundary=x\n\n--x\nsee <URL:[[http://a/]]g>\n--x--\n"},
    {"part with no body", MULTIPART " boundary=x\n\n--x\nContent-Type: image/png\n--x" PART},
    {"attached message with a From line",
     BASE "Content-Type: message/rfc822\n\n>From me Fri Jan  1 00:00:00 2027" PART},
};

static const Case types[] = {
    {"comments and case", BASE "Content-Type: (a) TEXT / (b) Html\n\n<a href=[[http://a/]]g>"},
    {"bare text", BASE "Content-Type: text\n\n<URL:[[http://a/]]g>"},
    {"bare image", BASE "Content-Type: image\n\n<URL:g>"},
    {"other text", BASE "Content-Type: text/calendar\n\n<URL:g>"},
};

TEST(nul_bytes_are_text)
{
    const Span expected = SPAN(BASE "A: \0\n\n\0<URL:http://a/g>\0");
    g_autoptr(GBytes) output = unit_rewrite(NULL, SPAN(BASE "A: \0\n\n\0<URL:g>\0"));

    assert_int_equal(g_bytes_get_size(output), expected.length);
    assert_memory_equal(g_bytes_get_data(output, NULL), expected.data, expected.length);
}

TEST(other_formats_are_named)
{
    static const struct {
        Span text;
        const char *name;
    } rows[] = {
        {SPAN_INIT("\320\317\021\340\241\261\032\341"), "Outlook .msg"},
        {SPAN_INIT("!BDN\0"), "Outlook .pst"},
        {SPAN_INIT("\037\213\010\0"), "gzip"},
        {SPAN_INIT("\377\376B\0a\0"), "UTF-16"},
        {SPAN_INIT("Base: http://a/\r\r<URL:g>"), "CR alone"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GBytes) input = g_bytes_new_static(rows[i].text.data, rows[i].text.length);
        g_autoptr(GError) error = NULL;

        assert_null(basemail_rewrite(NULL, input, NULL, NULL, &error));
        assert_non_null(strstr(error->message, rows[i].name));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nul_bytes_are_text),
        cmocka_unit_test(other_formats_are_named),
    };

    return CASES_RUN(openings, NULL) + CASES_RUN(boundaries, NULL) + CASES_RUN(types, NULL) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
