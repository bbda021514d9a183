/* Transfer encodings, long lines, and the headers that measure a body. */
#include "support/cases.h"

#define QP "Content-Transfer-Encoding: Quoted-Printable\n"
#define BASE64 "Content-Transfer-Encoding: base64\n"
#define X10 "xxxxxxxxxx"
#define X50 X10 X10 X10 X10 X10
#define X980 X50 X50 X50 X50 X50 X50 X50 X50 X50 X50 X50 X50 X50 X50 X50 X50 X50 X50 X50 X10 X10 X10
#define IN_PART "Content-Type: multipart/mixed; boundary=b\n\n--b\n"

static const Case quoted_printable[] = {
    {"other bytes stay", QP "\n=41=e9 = \n=3cURL:[[http://a/]]=67>=\n=ZZ \n"},
    {"across a soft break", QP "\n<UR=\nL:[[.=  \r\n./|http://a/../]]g>"},
    {"a form feed pads no soft break", QP "\n<URL:[[http://a/]]g>=\f\nx"},
    {"the base is encoded", QP "\n<URL:[[http://a/b=3Dc/]]g>", "base=http://a/b=c/"},
    {"76 columns", QP "\n" X50 X10 "<URL:[[http://a/]]g>\n" X50 X10 "x<URL:[[http://a/=\n]]g>\n"},
    {"CRLF", QP "\r\n" X50 X10 "x<URL:[[http://a/=\r\n]]g>\r\n"},
    {"escapes stay whole", QP "\n" X50 X10 "<URL:[[http://a/=\n]]=67>\n"},
    {"no From line", QP "\n<URL:[[http://a/]]g>" X50 "xxxxxxxxx[[F|=\n=46]]rom me\n"},
    {"no boundary", IN_PART QP "\n<URL:[[http://a/]]g>" X50 "xxxxxxxxx[[-|=\n=2D]]-b\n"},
    {"a stray equals sign", QP "Content-Type: text/html\n\n<a href=[[3Dfeed://a/]]g>",
     "base=feed://a/ scheme=feed"},
    {"attached message", QP "Content-Type: message/rfc822\n\nX-URL: [[http://a/]]=67\n"},
    {"new lines of an attached message",
     QP "Content-Type: message/rfc822\n\n" BASE64
        "\n[[PFVSTDpn\nPg=3D=3D|PFVSTDpo\ndHRwOi8v\nYS9nPg=3D=3D]]\n"},
};

static const Case base64[] = {
    {"one line", BASE64 "\n[[PFVSTDpnPg==|PFVSTDpodHRwOi8vYS9nPg==]]\n"},
    {"width and line ends", BASE64 "\n\n[[PFVSTDpn\r\nPg==|PFVSTDpo\r\ndHRwOi8v\r\nYS9nPg==]]\r\n"},
    {"no padding", BASE64 "\n[[PFVSTDpnPg|PFVSTDpodHRwOi8vYS9nPg==]]"},
    {"footer", BASE64 "\n[[PFVSTDpnPg==|PFVSTDpodHRwOi8vYS9nPg==]]\n-- \nThe list\n"},
    {"data after padding", BASE64 "\nPFVSTDpnPg==\nPFVSTDpnPg==\n", .kept = "encoding encoding"},
    {"a stray byte", BASE64 "\nPFVSTDpnPg0K\nPFV!STDpn\n", .kept = "encoding"},
    {"attached message", BASE64 "Content-Type: message/global\n\n"
                                "[[CjxVUkw6Zz4=|CjxVUkw6aHR0cDovL2EvZz4=]]\n"},
    {"attached message, damaged", BASE64 "Content-Type: message/global\n\nCjxVUkw6Zz4=\nCg==\n",
     .kept = "encoding"},
};

static const Case long_lines[] = {
    {"998 bytes", "A: b\n\n<URL:[[http://a/]]g>" X980 "xx\n"},
    {"too long already", "A: b\n\n<URL:[[http://a/]]g>" X980 X50 "\n"},
    {"binary", "Content-Transfer-Encoding: binary\n\n<URL:[[http://a/]]g>" X980 X10 "\n"},
    {"a new field goes before a stray line",
     "Content-Type: multipart/mixed; boundary=\"<URL:http\"\n\n--<URL:http\nA: b\n"
     "[[Content-Transfer-Encoding: quoted-printable\n]]stray\nC: "
     "d\n\n[[-|=2D]]-<URL:[[http://a/]]g>"},
    {"a boundary would appear",
     "Content-Type: multipart/mixed; boundary=\"<URL:http\"\n\n--<URL:http\n"
     "Content-Transfer-Encoding: [[8bit|quoted-printable]]\n\n[[-|=2D]]-<URL:[[http://a/]]g>"
     "[[=\351 |=3D=E9=20]]\n"},
};

static const Case measures[] = {
    {"length", "Content-Length: [[8|17]]\n\n<URL:[[http://a/]]g>\n"},
    {"padded length, and a blank line after",
     "Content-Length: [[008|17]]\n\n<URL:[[http://a/]]g>\n\n"},
    {"wrong before", "Content-Length: 5\nContent-MD5: x\nLines: 9\n\n<URL:[[http://a/]]g>\n"},
    {"lines", "Lines: [[1|2]]\n" QP "\n" X50 X10 "x<URL:[[http://a/=\n]]g>\n"},
    {"of a container", "Content-Length: [[29|39]]\n" IN_PART "Content-Length:[[7|16]]\n\n"
                       "<URL:[[http://a/]]g>"},
    {"digest with CRLF",
     "Content-MD5: [[TMAEWaXVnx3VVdoIlcn9MQ|S9YXJKIqvQkz6IVKZyEtiw]]==\n\n<URL:[[http://a/]]g>\n"},
    {"digest as stored",
     "Content-MD5: [[dSWq82ut1gL7zkXCj9E4ug|LRo1U8gmWgwYyFvdnwgwFw]]==\n\n<URL:[[http://a/]]g>\n"},
    {"digest of decoded text",
     "Content-MD5: [[LTqHf7xOQoN576Pf2NhhKg|UGYZFr5TNKnchcKpZ/Eb/A]]==\n" QP
     "\n<URL:[[http://a/]]=67>"},
};

TEST(a_line_past_998_bytes_makes_the_part_quoted_printable)
{
    g_autoptr(BasemailOptions) options = unit_options("base=http://a/");
    g_autofree char *output = unit_rewrite_string(options, "A: b\r\n\r\n<URL:g>" X980 "xx=\r\n");
    g_auto(GStrv) lines = g_strsplit(output, "\r\n", -1);
    g_autoptr(GString) joined = g_string_new(output);

    for (char **line = lines; *line != NULL; line++)
        assert_in_range(strlen(*line), 0, 76);
    g_string_replace(joined, "=\r\n", "", 0);
    assert_string_equal(joined->str, "A: b\r\nMIME-Version: 1.0\r\n"
                                     "Content-Transfer-Encoding: quoted-printable\r\n\r\n"
                                     "<URL:http://a/g>" X980 "xx=3D\r\n");
}

TEST(a_footer_never_becomes_data)
{
    const char text[] = BASE64 "\nPFVSTDpnPg==\nThe list\n";
    g_autoptr(BasemailOptions) options = unit_options("base=http://a/b/");
    g_autoptr(GBytes) input = g_bytes_new_static(text, strlen(text));
    g_autoptr(GError) error = NULL;

    assert_null(basemail_rewrite(options, input, NULL, NULL, &error));
    assert_true(g_error_matches(error, BASEMAIL_ERROR, BASEMAIL_ERROR_UNSUPPORTED));
}

int main(void)
{
    const char *options = "base=http://a/";
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_past_998_bytes_makes_the_part_quoted_printable),
        cmocka_unit_test(a_footer_never_becomes_data),
    };

    return CASES_RUN(quoted_printable, options) + CASES_RUN(base64, options) +
           CASES_RUN(long_lines, options) + CASES_RUN(measures, options) +
           cmocka_run_group_tests(tests, NULL, NULL);
}
