/* Text, headers and file names as a reader gets them, in UTF-8. */
#include "charset/to-utf8.h"
#include "mime/header-text.h"
#include "mime/parameter.h"
#include "mime/tree.h"
#include "support/unit.h"

#define BAD "\uFFFD"

TEST(a_bad_character_shifts_no_other)
{
    static const char *const rows[][3] = {
        {"iso-2022-jp", "\033$B-!Dm-@y!\033(B.", "①庭㍉纊."},
        {"iso-2022-jp", "\033$B/!Dm\033(B", BAD "庭"},
        {"iso-2022-jp", "\033$BD\nDm\033(B\033$BDm", BAD "\n庭庭"},
        {"iso-2022-jp", "\033(J\\~a\033(I1\033(B\0161\0171", "¥‾aｱｱ1"},
        {"iso-2022-jp", "\033$(D0!\033(B\033x\351", "丂" BAD "x" BAD},
        {"iso-2022-jp-2", "\033$(C0!\033(B", "가"},
        {"euc-jp", "\255\241\371\241\216\261\217\260\241~", "①纊ｱ丂~"},
        {"euc-jp", "\257\241\304\355\304<\217\241<\377", BAD "庭" BAD "<" BAD "<" BAD},
        {"euc-jp", "\217\241\241\216\340\304", BAD BAD BAD},
        {"gb2312", "\200\243\240\326\320\2010\2043\226<\377", "€\u3000中¡" BAD "<" BAD},
        {"gbk", "\2042\2010a\2010<", BAD "a" BAD "0<"},
        {"big5", "\243\341\241\105\244\244\210\142\216\151", "€‧中Ê\u0304箸"},
        {"big5", "\201\241\244\244\201a\200", BAD "中" BAD "a" BAD},
        {"hz-gb-2312", "a~~~\nb~{VPND~}c~{V\n", "a~b中文c" BAD "\n"},
        {"us-ascii", "caf\303\251 caf\351", "café café"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        Memory memory = {0};
        g_auto(Buffer) text = buffer_new(&memory);
        bool is_valid = charset_append_utf8(&text, charset_by_label(span_of_string(rows[i][0])),
                                            span_of_string(rows[i][1]));

        assert_string_equal(buffer_string(&text), rows[i][2]);
        assert_int_equal(is_valid, strstr(rows[i][2], BAD) == NULL);
    }
}

#define KOI8 "Content-Type: text/plain; charset=koi8-r\n\n"
#define MIXED "Content-Type: multipart/mixed; boundary=b\n\n--b\n"

TEST(a_raw_header_is_in_the_charset_of_its_message)
{
    static const char *const rows[][2] = {
        {"Subject: \323\301\304\n" KOI8, "сад"},
        {"Subject: сад\n" KOI8, "сад"},
        {"Subject: \323\301\304 =?latin1?q?=E9?=\n" MIXED "\nx\n--b\n" KOI8, "сад é"},
        {"Subject: \033$BDm\033(B\nContent-Type: text/plain; charset=iso-2022-jp\n\n", "庭"},
        {"Subject: caf\351\nContent-Type: text/plain; charset=utf-8\n\n", "café"},
        {"Subject: caf\351\nContent-Type: text/plain; charset=utf-16\n\n", "café"},
        {"Subject: =?us-ascii?q?caf=C3=A9?=\n\n", "café"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GBytes) message = g_bytes_new_static(rows[i][0], strlen(rows[i][0]));
        g_autofree char *subject = basemail_read_header(message, "Subject");

        assert_string_equal(subject, rows[i][1]);
    }
}

TEST(a_file_name_is_put_together)
{
    static const char *const rows[][2] = {
        {"filename=plain; filename*=UTF-8''%C3%A4", "ä"},
        {"filename*1*=%A4b; filename*0*=utf-8'de'a%C3", "aäb"},
        {"filename*10=c; filename*0=a; filename*2=\"b%41\"; filename*2=x", "ab%41c"},
        {"filename*0*=UTF-8''John's;\n filename*1*=%20d'o'%4", "John's d'o'%4"},
        {"filename*0*=ISO-2022-JP''%1B%24BD; filename*1*=m%1B%28B", "庭"},
        {"filename*=''%C3%A4", "ä"},
        {"filename*=\"%C3%A4\"", "ä"},
        {"filename=\"=?utf-8?q?my file=C3=A4?=\"", "my fileä"},
        {"filename*=; filename=b", "b"},
        {"filename*0=\"=?utf-8?q?=C3\"; filename*1=\"=A4?=\"", "ä"},
        {"filename=\"C:\\new\\\\a\\\"\n b\"", "C:\\new\\a\" b"},
        {"filename=\323\301\304", "сад"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *message = g_strconcat(MIXED KOI8 "--b\nContent-Disposition: attachment; ",
                                               rows[i][0], "\n\n--b--\n", NULL);
        Memory memory = {0};
        g_auto(Tree) tree = tree_new(&memory);
        g_auto(Buffer) name = buffer_new(&memory);

        tree_parse(&tree, span_of_string(message), &(TreeLimits){9, 9, 999});
        parameters_append_file_name(tree_root(&tree) + 2, &name);
        assert_string_equal(buffer_string(&name), rows[i][1]);
    }
}

static char *find_link_text(const char *message, const char *charset)
{
    g_autoptr(GBytes) input = g_bytes_new_static(message, strlen(message));
    g_autoptr(BasemailOptions) options = basemail_options_new();

    assert_true(basemail_options_set_charset(options, charset, NULL));
    assert_false(basemail_options_set_charset(options, "koi9", NULL));

    g_autolist(BasemailReference) links = basemail_list_references(options, input, NULL);
    return g_strdup(((const BasemailReference *)links->data)->text);
}

#define HTML(charset) "Content-Type: text/html; charset=" charset "\n\n"

TEST(a_label_is_believed_unless_it_says_nothing_or_is_overridden)
{
    static const char *const rows[][3] = {
        {HTML("latin1") "<a href=g>\323\301\304</a>", NULL, "ÓÁÄ"},
        {HTML("latin1") "<a href=g>\323\301\304</a>", "unknown-8bit", "ÓÁÄ"},
        {HTML("latin1") "<a href=g>\323\301\304</a>", "KOI8-R", "сад"},
        {HTML("latin1") "\357\273\277<a href=g>сад</a>", "KOI8-R", "сад"},
        {HTML("us-ascii") "<meta charset=koi8-r><a href=g>\323\301\304</a>", "", "сад"},
        {HTML("us-ascii") "<a href=g>сад</a>", NULL, "сад"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *text = find_link_text(rows[i][0], rows[i][1]);

        assert_string_equal(text, rows[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_character_shifts_no_other),
        cmocka_unit_test(a_raw_header_is_in_the_charset_of_its_message),
        cmocka_unit_test(a_file_name_is_put_together),
        cmocka_unit_test(a_label_is_believed_unless_it_says_nothing_or_is_overridden),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
