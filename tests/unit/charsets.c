/* Charsets whose bytes can be mistaken for ASCII. */
#include "support/cases.h"

#define HTML(charset) "Content-Type: text/html; charset=" charset "\n\n"
#define G "[[http://a/]]g"

static const Case masked[] = {
    {"ISO-2022-JP", HTML("ISO-2022-JP") "\033$B<a href=gx>x\033(B<a href='" G "\033$B'>\033(B'>"},
    {"JIS-Roman has no tilde", HTML("iso-2022-jp") "\033(J<a href=[[http://a/%7E/]]g>",
     "base=http://a/~/"},
    {"half-width katakana", HTML("iso-2022-jp") "\033(I<a href=g>\033(B<a href=" G ">"},
    {"ISO-2022-KR", HTML("iso-2022-kr") "\033$)C\016<a href=g>\017<a href=" G "\017>"},
    {"8-bit bytes in ISO-2022", HTML("iso-2022-jp") "\351<a href=g>", .kept = "charset"},
    {"a broken escape", HTML("iso-2022-jp") "<a href=g>\033", .kept = "charset"},
    {"a single shift", HTML("iso-2022-jp-2") "\033N<a href=g>", .kept = "charset"},
    {"HZ with a line break in a scheme", HTML("hz-gb-2312") "<a href='a~\n:\377'>"},
    {"HZ", HTML("hz-gb-2312") "~{<a href=g>~}<a href='" G "~\n~{'>~}'>"},
    {"Shift_JIS", HTML("shift_jis") "<a href=" G "\225\\\261[[\\|/]]h>"},
    {"Big5", HTML("big5") "<style>a{b:'\263\\';c:url(" G ")}</style>"},
    {"GBK", HTML("\"GB2312\"") "<a href=" G "\201\\h>"},
    {"named by the document", "Content-Type: text/html\n\n<meta charset=sjis><a href=" G "\225\\>"},
    {"named by http-equiv",
     "Content-Type: text/html\n\n<meta http-equiv=content-type content='text/html; charset=sjis'>"
     "<a href=" G "\225\\>"},
    {"not named by a refresh",
     "Content-Type: text/html\n\n<meta http-equiv=refresh content=0;" G "?charset=sjis>"
     "<a href=" G "\225[[\\|/]]>"},
    {"a label with a stray byte",
     HTML("\"\032utf16\"") "<base href=http://e/\351/><a href=[[http://e/%C3%A9/]]g>"},
    {"a document that is wrong about itself",
     "Content-Type: text/html\n\n<meta charset=utf-16><a href=" G ">"},
    {"unknown", HTML("x-nosuch") "<a href=" G "\351>"},
    {"an id in another spelling", HTML("koi8-r") "<a href=#%D1%8F><p id=\321>", .kept = "fragment"},
};

static const Case utf7[] = {
    {"direct", HTML("utf-7") "+AOk-+-<a href=[[http://a/+AH4-+-/]]g>", "base=http://a/~+/"},
    {"inside a run", HTML("utf-7") "<a href[[+AD0AIgBnAOk-|=\"http://a/g+AOk-]]\">"},
    {"after an open run", HTML("utf-7") "<a href=+ACI[[./|-http://a/]]g+ACI->"},
    {"damaged", HTML("utf-7") "<a href=g>\351", .kept = "charset"},
};

static GBytes *in_charset(const char *text, const char *charset)
{
    gsize size = 0;
    char *converted = g_convert(text, -1, charset, "UTF-8", NULL, &size, NULL);

    return g_bytes_new_take(converted, size);
}

TEST(wide_text_keeps_its_byte_order_and_mark)
{
    static const char *const rows[][3] = {
        {"UTF-16LE", "utf-16", "\357\273\277"}, {"UTF-16BE", "utf-8", "\357\273\277"},
        {"UTF-16LE", "unicode", " "},           {"UTF-16BE", "UTF-16", " "},
        {"UTF-16LE", "utf-16le", ""},           {"UTF-32BE", "utf-32", " "},
        {"UTF-32LE", "utf-32", "\357\273\277"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const char *opening = "\343\260\274\360\237\230\200<a href=";
        g_autofree char *words =
            g_strconcat("base=http://a/ type=text/html;charset=", rows[i][1], NULL);
        g_autofree char *before = g_strconcat(rows[i][2], opening, "./\303\251>", NULL);
        g_autofree char *after = g_strconcat(rows[i][2], opening, "http://a/\303\251>", NULL);
        g_autoptr(BasemailOptions) options = unit_options(words);
        g_autoptr(GBytes) input = in_charset(before, rows[i][0]);
        g_autoptr(GBytes) expected = in_charset(after, rows[i][0]);
        g_autoptr(GBytes) output =
            unit_rewrite(options, (Span){g_bytes_get_data(input, NULL), g_bytes_get_size(input)});

        assert_true(g_bytes_equal(output, expected));
    }
}

TEST(a_meta_element_counts_however_late_it_comes)
{
    g_autofree char *links = unit_repeat("<a href=" G ">", 600);
    g_autofree char *text = g_strconcat(links, "<meta charset=sjis><a href=" G "\225\\>", NULL);

    case_check(&(Case){.text = text, .options = "type=text/html base=http://a/"});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wide_text_keeps_its_byte_order_and_mark),
        cmocka_unit_test(a_meta_element_counts_however_late_it_comes),
    };

    return CASES_RUN(masked, "base=http://a/") + CASES_RUN(utf7, "base=http://a/") +
           cmocka_run_group_tests(tests, NULL, NULL);
}
