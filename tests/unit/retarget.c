/* Stripping tracking parameters, and following a map. */
#include "target/retarget.h"
#include "support/unit.h"

#define MESSAGE "Date: Mon, 16 Jan 2023 13:00:00 +0100\n\n"
#define ARCHIVE "https://web.archive.org/web/20230116120000"
#define GOOGLE "https://www.google.com/url?q="

typedef struct {
    const char *rules;
    const char *url;
    const char *expected; /* NULL if it stays */
    BasemailKind kind;    /* 0 for a link */
} Row;

static BasemailMap *read_map(const char *rules, GError **error)
{
    g_autoptr(GBytes) text = g_bytes_new_static(rules, strlen(rules));
    g_autoptr(BasemailMap) map = basemail_map_new();

    return basemail_map_add_rules(map, text, error) ? g_steal_pointer(&map) : NULL;
}

static char *retargeted(const BasemailOptions *options, const char *message, const char *url,
                        BasemailKind kind)
{
    Memory memory;
    g_auto(Call) call;

    call_init(&call, options, span_of_string(message), &memory);

    g_auto(Retargeter) retargeter = retargeter_new(&call);
    Retargeted result = retarget(&retargeter, span_of_string(url), kind);

    assert_int_equal(result.changes == 0, span_equal(result.url, span_of_string(url)));
    return g_strndup(result.url.data, result.url.length);
}

static void check_rows(const Row *rows, size_t count, bool cleans)
{
    for (const Row *row = rows; row < rows + count; row++) {
        g_autoptr(BasemailOptions) options = basemail_options_new();
        g_autoptr(BasemailMap) map = read_map(row->rules, NULL);
        BasemailKind kind = row->kind != 0 ? row->kind : BASEMAIL_KIND_LINK;

        assert_non_null(map);
        basemail_options_set_map(options, map);
        basemail_options_set_unwrap(options, cleans);
        basemail_options_set_strip_tracking(options, cleans);

        g_autofree char *once = retargeted(options, MESSAGE, row->url, kind);
        g_autofree char *twice = retargeted(options, MESSAGE, once, kind);
        assert_string_equal(once, row->expected != NULL ? row->expected : row->url);
        assert_string_equal(twice, once);
    }
}

TEST(tracking_goes_and_the_rest_keeps_its_bytes)
{
    static const Row rows[] = {
        {"", "http://a/?utm_source=x&b=%7e+é&&fbclid=1&a#f?utm_x", "http://a/?b=%7e+é&&a#f?utm_x"},
        {"", "http://a/p?UTM_Medium=x&gclid&#f", "http://a/p#f"},
        {"", "http://a?mc_eid=1", "http://a"},
        {"", "http://a/?utm=1&xutm_source=2&a=utm_x&gclid2=3&mkt_tok=4"},
        {"", "http://a/?"},
        {"", "mailto:a@b?utm_source=x"},
        {"", "http://a/?utm_source=x", NULL, BASEMAIL_KIND_IMAGE},
        {"", "http://a/?utm_source=x", NULL, BASEMAIL_KIND_FORM},
        {"", "http://a/?utm_source=x", NULL, BASEMAIL_KIND_HEADER},
        {"", GOOGLE "damaged&utm_source=x"},
        {"", ARCHIVE "/http://a/?utm_source=x"},
        {"http://a/ http://b/", GOOGLE "http://a/?utm_x%3D1%26k", "http://b/?k"},
        /* A move may bring what the earlier steps remove. */
        {"http://a/ https://www.google.com/", "http://a/url?q=http://c/", "http://c/"},
        {"http://a/ http://b/?utm_source=x", "http://a/p", "http://b/p"},
        {"http://a/ http://a/?utm_source=x", "http://a/"},
    };

    check_rows(rows, G_N_ELEMENTS(rows), true);
}

TEST(the_longest_prefix_is_replaced_at_a_boundary)
{
    static const Row rows[] = {
        {"http://a/p https://n", "HTTP://A:80/p?q#f", "https://n?q#f"},
        {"http://a/p https://n/", "http://a/p/x", "https://n/x"},
        {"http://a/p/ https://n/q", "http://a/p/x/", "https://n/q/x/"},
        {"http://a/p/ https://n/p.html", "http://a/p/", "https://n/p.html"},
        {"http://a/p https://n/q", "http://a/p/", "https://n/q/"},
        {"http://a/ https://n/", "http://a", "https://n/"},
        {"http://a https://n", "http://a//x", "https://n//x"},
        {"http://a/p/ http://n/q/\nhttp://a/p http://n/q", "http://a/p", "http://n/q"},
        {"http://a/ http://n/\nhttp://a/p/ http://m/", "http://a/p/x", "http://m/x"},
        {"http://a/?p=1 http://n/one", "http://a/?p=1&x=2#f", "http://n/one?x=2#f"},
        {"http://a/p http://n/?id=1#top", "http://a/p?x", "http://n/?id=1&x#top"},
        {"http://a/#old http://n/new", "http://a#old", "http://n/new"},
        {"http://bücher.example/café http://n/é", "http://xn--bcher-kva.example/caf%c3%a9/ü",
         "http://n/%C3%A9/ü"},
        {"gopher://a/ https://n/", "gopher://a/1", "https://n/1"},
        {"http://a/ http://n/", "http://a/x", "http://n/x", BASEMAIL_KIND_FORM},
        {"http://a/p http://n/", "http://a/pq"},
        {"http://a/p http://n/", "http://a/P"},
        {"http://a/p/ http://n/", "http://a/p"},
        {"http://a/?p=1 http://n/", "http://a/?p=12"},
        {"http://a http://n", "http://a.evil.example/"},
        {"http://a http://n", "http://a@evil.example/"},
        {"http://a http://n", "http://a:81/"},
        {"http://a http://n", "https://a/"},
    };

    check_rows(rows, G_N_ELEMENTS(rows), false);
}

TEST(chains_are_followed_and_end)
{
    static const Row rows[] = {
        {"http://b http://c\nhttp://a/ http://b/", "http://a/x", "http://c/x"},
        {"http://a/ http://b/\nhttp://b/x/ http://c/", "http://a/x/y", "http://c/y"},
        {"http://a/ http://a/old/", "http://a/x", "http://a/old/x"},
        {"http://a/ http://a/old/", "http://a/older", "http://a/old/older"},
        {"http://a/ http://a/old/", "http://a/old/x"},
        {"http://a/old/ http://a/", "http://a/old/old/x", "http://a/x"},
        {"http://a/p http://a/p?v=1", "http://a/p/x"},
        {"* https://mirror.example", "http://a/x?q#f", "https://mirror.example/http://a/x?q#f"},
        {"* https://mirror.example/m/", "mailto:a@b"},
    };

    check_rows(rows, G_N_ELEMENTS(rows), false);
}

TEST(the_archive_gets_links_images_and_style_sheets)
{
    static const Row rows[] = {
        {"* wayback", "http://a/x?q#f", ARCHIVE "/http://a/x?q#f"},
        {"* Wayback", "https://a/", ARCHIVE "im_/https://a/", BASEMAIL_KIND_IMAGE},
        {"* wayback", "https://a/", ARCHIVE "cs_/https://a/", BASEMAIL_KIND_STYLE},
        {"* wayback\nhttp://a/ http://n/", "http://a/x", "http://n/x"},
        {"http://a/ http://n/\nhttp://n/x wayback", "http://a/x", ARCHIVE "/http://n/x"},
        {"* wayback", "http://a/", NULL, BASEMAIL_KIND_FORM},
        {"http://a/ wayback", "http://a/", NULL, BASEMAIL_KIND_HEADER},
        {"* wayback", "http://ann:secret@a/"},
        {"ftp://a/ wayback", "ftp://a/"},
    };
    g_autoptr(BasemailOptions) options = basemail_options_new();
    g_autoptr(BasemailMap) map = read_map("* wayback", NULL);

    check_rows(rows, G_N_ELEMENTS(rows), false);
    basemail_options_set_map(options, map);

    g_autofree char *undated = retargeted(options, "To: a\n\n", "http://a/", BASEMAIL_KIND_LINK);
    assert_string_equal(undated, "https://web.archive.org/web/2/http://a/");
}

TEST(a_map_reads_the_same_however_it_was_saved)
{
    static const Row rows[] = {
        {"\xEF\xBB\xBF# moved\r\n\r\n \thttp://a/\t http://n/ # why\r\n", "http://a/x",
         "http://n/x"},
        {"http://b/ http://m/\r\xEF\xBB\xBFhttp://a/ http://n/#f\r", "http://a/", "http://n/#f"},
        {"# caf\xE9\nhttp://a/ http://n/ # caf\xE9\nHTTP://A http://n", "http://a/x", "http://n/x"},
    };

    check_rows(rows, G_N_ELEMENTS(rows), false);
}

TEST(a_bad_rule_is_refused_with_its_line)
{
    static const char *const maps[][2] = {
        {"\r\n# x\r\nhttp://a/\r\n", "line 3: 'http://a/' is no rule"},
        {"http://a/ -> http://b/", "needs two words"},
        {"a.example http://b/", "cannot be OLD"},
        {"http:// https://", "cannot be OLD"},
        {"http://a/* http://b/", "no pattern"},
        {"http://*.a/ http://b/", "no pattern"},
        {"http://a/ javascript://b/%0Aalert(1)", "cannot be NEW"},
        {"http://a/ file:///etc", "cannot be NEW"},
        {"http://a/ /b", "cannot be NEW"},
        {"http://a/ http:b", "cannot be NEW"},
        {"http://a/ http://b/\"><script>", "cannot be NEW"},
        {"http://a/ http://ann:secret@b/", "'b' cannot be NEW with a user name"},
        {"* http://b/?url=", "cannot be NEW for *"},
        {"http://a/ http://b/\nhttp://A http://c/", "line 2: 'http://A' has another rule"},
        {"* wayback\n* http://b/", "has another rule"},
        {"http://a/ http://a", "cycle"},
        {"http://a/ http://b\nhttp://c http://a\nhttp://b/ http://c/", "line 3: 'http://b/' would"},
        {"http://a/caf\xE9 http://b/", "line 1: the text is not in UTF-8"},
        {"\xFF\xFE#", "line 1: the text is not in UTF-8"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++) {
        g_autoptr(GError) error = NULL;

        assert_null(read_map(maps[i][0], &error));
        assert_true(g_error_matches(error, BASEMAIL_ERROR, BASEMAIL_ERROR_INVALID));
        if (strstr(error->message, maps[i][1]) == NULL)
            fail_msg("%s", error->message);
    }
}

TEST(a_long_chain_is_followed_to_its_end)
{
    g_autoptr(BasemailOptions) options = basemail_options_new();
    g_autoptr(BasemailMap) map = basemail_map_new();

    for (int i = 20000; i > 0; i--) {
        g_autofree char *rule = g_strdup_printf("http://h%d/ http://h%d/", i - 1, i);

        assert_true(basemail_map_add_rule(map, rule, NULL));
    }
    assert_false(basemail_map_add_rule(map, "http://h20000/ http://h0/", NULL));
    basemail_options_set_map(options, map);

    g_autofree char *url = retargeted(options, MESSAGE, "http://h0/x", BASEMAIL_KIND_LINK);
    assert_string_equal(url, "http://h20000/x");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tracking_goes_and_the_rest_keeps_its_bytes),
        cmocka_unit_test(the_longest_prefix_is_replaced_at_a_boundary),
        cmocka_unit_test(chains_are_followed_and_end),
        cmocka_unit_test(the_archive_gets_links_images_and_style_sheets),
        cmocka_unit_test(a_map_reads_the_same_however_it_was_saved),
        cmocka_unit_test(a_bad_rule_is_refused_with_its_line),
        cmocka_unit_test(a_long_chain_is_followed_to_its_end),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
