/* Where a URL, a host or an address ends in prose. */
#include "scan/text/bare-url.h"
#include "support/unit.h"

/* A text, and what is found in it. */
static const char *const urls[][2] = {
    {"詳細はhttps://a.example/jaをご覧ください。", "https://a.example/ja"},
    {"https://a.exampleにあります、https://b.example/をどうぞ",
     "https://a.example https://b.example/"},
    {"请点击https://a.example/zh?p=1查看https://b.example/x,谢谢",
     "https://a.example/zh?p=1 https://b.example/x"},
    {"https://a.example/ko에서 https://b.example/thครับ",
     "https://a.example/ko https://b.example/th"},
    {"انظر https://a.example/ar، وشكرا https://b.example/q؟",
     "https://a.example/ar https://b.example/q"},
    {"『https://a.example/』https://b.example/！", "https://a.example/ https://b.example/"},
    {"https://a.example/wiki/ハリー・ポッター", "https://a.example/wiki/ハリー・ポッター"},
    {"https://a.example/wiki/佐々木 https://a.example/第2次?q=東京",
     "https://a.example/wiki/佐々木 https://a.example/第2次?q=東京"},
    {"https://日本語.jpです https://a.example/wiki/مصر",
     "https://日本語.jp https://a.example/wiki/مصر"},
    {"https://a.example/L’Équipe https://a.example/a–b",
     "https://a.example/L’Équipe https://a.example/a–b"},
    {"<https://a.example/JR東日本>", "https://a.example/JR東日本"},
};

static const char *const names[][2] = {
    {"Ask ann.b+x@mail.example.de, or <bob@example.org>.",
     "mailto:ann.b+x@mail.example.de mailto:bob@example.org"},
    {"'ann@example.org' o'neil@example.org.", "mailto:ann@example.org mailto:o'neil@example.org"},
    {"@example.org ann@host lib@1.2.3 a@b..org a@.org /pkg@a.org jörg@example.org a@b.deü", ""},
    {"See www.example.org. (WWW.example.org/a_(b)?c=1), www.example.org:8080/",
     "https://www.example.org https://WWW.example.org/a_(b)?c=1 https://www.example.org:8080/"},
    {"awww.example.org /var/www.example.org www.example www. www.bücher.example", ""},
    {"www.ann.b@example.org a@www.example.org",
     "mailto:www.ann.b@example.org mailto:a@www.example.org"},
    {"詳細はwww.example.jpへ、連絡はann@example.jpまで",
     "https://www.example.jp mailto:ann@example.jp"},
};

static void note_url(const BasemailReference *reference, void *data)
{
    GString *found = data;

    g_string_append_printf(found, "%s%s", found->len > 0 ? " " : "", reference->url);
}

TEST(a_url_ends_before_prose)
{
    g_autoptr(BasemailOptions) options = unit_options("type=text/plain;charset=utf-8");

    for (size_t i = 0; i < G_N_ELEMENTS(urls); i++) {
        g_autoptr(GBytes) text = g_bytes_new_static(urls[i][0], strlen(urls[i][0]));
        g_autoptr(GString) found = g_string_new(NULL);

        assert_true(basemail_visit(options, text, NULL, NULL, note_url, found, NULL));
        assert_string_equal(found->str, urls[i][1]);
    }
}

TEST(stripping_a_parameter_takes_no_punctuation_along)
{
    static const char *const texts[][3] = {
        {"windows-1252", "\x93http://a/?utm_x=1\x94 http://a/?utm_x=\xE9\x97so",
         "\x93http://a/\x94 http://a/\x97so"},
        {"windows-1256", "http://a/?utm_x=1\xA1 http://a/?utm_x=1\xBF",
         "http://a/\xA1 http://a/\xBF"},
        {"tis-620", "http://a/?utm_x=1\xA4\xC3\xD1\xBA", "http://a/\xA4\xC3\xD1\xBA"},
        {"utf-8", "http://a/?utm_x=1をどうぞ。", "http://a/をどうぞ。"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *type = g_strconcat("type=text/plain;charset=", texts[i][0], NULL);
        g_autoptr(BasemailOptions) options = unit_options(type);

        basemail_options_set_strip_tracking(options, TRUE);

        g_autofree char *output = unit_rewrite_string(options, texts[i][1]);
        assert_string_equal(output, texts[i][2]);
    }
}

TEST(a_long_host_link_is_found_whole)
{
    g_autofree char *path = unit_repeat("/é", 200);
    g_autofree char *text = g_strconcat("www.example.org", path, ")x", NULL);

    assert_int_equal(bare_name_find(span_of_string(text)).text.length, strlen(text) - 2);
}

TEST(hosts_and_addresses_are_found_whole_or_not_at_all)
{
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GString) found = g_string_new(NULL);
        Span rest = span_of_string(names[i][0]);

        for (BareName name; (name = bare_name_find(rest)).text.length > 0;) {
            g_string_append_printf(found, "%s%s%.*s", found->len > 0 ? " " : "", name.prefix.data,
                                   (int)name.text.length, name.text.data);
            rest = span_between(span_end(name.text), span_end(rest));
        }
        assert_string_equal(found->str, names[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_url_ends_before_prose),
        cmocka_unit_test(stripping_a_parameter_takes_no_punctuation_along),
        cmocka_unit_test(a_long_host_link_is_found_whole),
        cmocka_unit_test(hosts_and_addresses_are_found_whole_or_not_at_all),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
