#include "support/unit.h"

typedef struct {
    const char *reference;
    const char *rfc1808; /* NULL where that RFC has no such example */
    const char *rfc3986;
} Example;

/* RFC 1808 section 5 and RFC 3986 section 5.4. */
static const Example examples[] = {
    {"g:h", "g:h", "g:h"},
    {"g", "http://a/b/c/g", "http://a/b/c/g"},
    {"./g", "http://a/b/c/g", "http://a/b/c/g"},
    {"g/", "http://a/b/c/g/", "http://a/b/c/g/"},
    {"/g", "http://a/g", "http://a/g"},
    {"//g", "http://g", "http://g"},
    {"?y", "http://a/b/c/d;p?y", "http://a/b/c/d;p?y"},
    {"g?y", "http://a/b/c/g?y", "http://a/b/c/g?y"},
    {"g?y/./x", "http://a/b/c/g?y/./x", "http://a/b/c/g?y/./x"},
    {"#s", "http://a/b/c/d;p?q#s", "http://a/b/c/d;p?q#s"},
    {"g#s", "http://a/b/c/g#s", "http://a/b/c/g#s"},
    {"g#s/./x", "http://a/b/c/g#s/./x", "http://a/b/c/g#s/./x"},
    {"g?y#s", "http://a/b/c/g?y#s", "http://a/b/c/g?y#s"},
    {";x", "http://a/b/c/d;x", "http://a/b/c/;x"},
    {"g;x", "http://a/b/c/g;x", "http://a/b/c/g;x"},
    {"g;x?y#s", "http://a/b/c/g;x?y#s", "http://a/b/c/g;x?y#s"},
    {".", "http://a/b/c/", "http://a/b/c/"},
    {"./", "http://a/b/c/", "http://a/b/c/"},
    {"..", "http://a/b/", "http://a/b/"},
    {"../", "http://a/b/", "http://a/b/"},
    {"../g", "http://a/b/g", "http://a/b/g"},
    {"../..", "http://a/", "http://a/"},
    {"../../", "http://a/", "http://a/"},
    {"../../g", "http://a/g", "http://a/g"},
    {"", "http://a/b/c/d;p?q#f", "http://a/b/c/d;p?q"},
    {"../../../g", "http://a/../g", "http://a/g"},
    {"../../../../g", "http://a/../../g", "http://a/g"},
    {"/./g", "http://a/./g", "http://a/g"},
    {"/../g", "http://a/../g", "http://a/g"},
    {"g.", "http://a/b/c/g.", "http://a/b/c/g."},
    {".g", "http://a/b/c/.g", "http://a/b/c/.g"},
    {"g..", "http://a/b/c/g..", "http://a/b/c/g.."},
    {"..g", "http://a/b/c/..g", "http://a/b/c/..g"},
    {"./../g", "http://a/b/g", "http://a/b/g"},
    {"./g/.", "http://a/b/c/g/", "http://a/b/c/g/"},
    {"g/./h", "http://a/b/c/g/h", "http://a/b/c/g/h"},
    {"g/../h", "http://a/b/c/h", "http://a/b/c/h"},
    {"http:g", "http:g", "http:g"},
    {"http:", "http:", NULL},
    {"g;x=1/./y", NULL, "http://a/b/c/g;x=1/y"},
    {"g;x=1/../y", NULL, "http://a/b/c/y"},
    {"g?y/../x", NULL, "http://a/b/c/g?y/../x"},
    {"g#s/../x", NULL, "http://a/b/c/g#s/../x"},
};

static size_t check(const char *base, BasemailRules rules, const char *reference,
                    const char *expected)
{
    if (expected == NULL)
        return 0;

    g_autoptr(BasemailUrl) url = basemail_url_new(base, rules);
    g_autofree char *resolved = basemail_url_resolve(url, reference, NULL);

    assert_non_null(resolved);
    assert_string_equal(resolved, expected);
    return 1;
}

TEST(all_examples_of_rfc_1808)
{
    size_t count = 0;

    for (const Example *at = examples; at < examples + G_N_ELEMENTS(examples); at++)
        count += check("http://a/b/c/d;p?q#f", BASEMAIL_RULES_AUTO, at->reference, at->rfc1808);
    assert_int_equal(count, 39);
}

TEST(all_examples_of_rfc_3986)
{
    size_t count = 0;

    for (const Example *at = examples; at < examples + G_N_ELEMENTS(examples); at++)
        count += check("http://a/b/c/d;p?q", BASEMAIL_RULES_RFC3986, at->reference, at->rfc3986);
    assert_int_equal(count, 42);
}

TEST(gaps_are_closed_and_nothing_is_normalised)
{
    static const char *const rows[][3] = {
        {"http://a", "g", "http://a/g"},
        {"http://a?x/y", "g", "http://a/g"},
        {"http://a", ";x", "http://a/;x"},
        {"http://a/b/../c/./d", "g", "http://a/c/g"},
        {"HTTP://A:80/%7e/x", "%2E%2e/G", "HTTP://A:80/%7e/%2E%2e/G"},
        {"http://a/b//c", "..//g", "http://a/b//g"},
        {"file:///a/b", "../g", "file:///g"},
        {"mailto:a@example.org", "http://a/../g", "http://a/../g"},
        {"", "../g", "../g"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        check(rows[i][0], BASEMAIL_RULES_RFC1808, rows[i][1], rows[i][2]);
        check(rows[i][0], BASEMAIL_RULES_RFC3986, rows[i][1], rows[i][2]);
    }
}

TEST(some_bases_take_no_relative_reference)
{
    static const char *const bases[] = {"mailto:a@b", "NEWS:comp.mail", "telnet://a/", "/b/c"};

    for (size_t i = 0; i < G_N_ELEMENTS(bases); i++) {
        g_autoptr(BasemailUrl) url = basemail_url_new(bases[i], BASEMAIL_RULES_AUTO);
        g_autoptr(GError) error = NULL;

        assert_null(basemail_url_resolve(url, "g", &error));
        assert_true(g_error_matches(error, BASEMAIL_ERROR, BASEMAIL_ERROR_INVALID));
    }
}

TEST(a_url_has_six_components)
{
    static const char *const rows[][7] = {
        {"http://u@a:8/b/c;p;r?q?;#f#", "http", "u@a:8", "/b/c", "p;r", "q?;", "f#"},
        {"../g#?", "", "", "../g", "", "", "?"},
        {"//a?q", "", "a", "", "", "q", ""},
        {"mailto:a@b", "mailto", "", "a@b", "", "", ""},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(BasemailUrl) url = basemail_url_new(rows[i][0], BASEMAIL_RULES_AUTO);

        for (BasemailComponent part = 0; part <= BASEMAIL_COMPONENT_FRAGMENT; part++) {
            g_autofree char *value = basemail_url_get(url, part);

            assert_string_equal(value, rows[i][part + 1]);
        }
    }
}

TEST(a_short_buffer_is_not_written)
{
    g_autoptr(BasemailUrl) url = basemail_url_new("http://a/b", BASEMAIL_RULES_AUTO);
    char buffer[] = "unchanged..";

    assert_int_equal(basemail_url_resolve_into(url, "gh", 1, buffer, 10), 10);
    assert_string_equal(buffer, "unchanged..");
    assert_int_equal(basemail_url_resolve_into(url, "gh", 1, buffer, 11), 10);
    assert_string_equal(buffer, "http://a/g");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_examples_of_rfc_1808),
        cmocka_unit_test(all_examples_of_rfc_3986),
        cmocka_unit_test(gaps_are_closed_and_nothing_is_normalised),
        cmocka_unit_test(some_bases_take_no_relative_reference),
        cmocka_unit_test(a_url_has_six_components),
        cmocka_unit_test(a_short_buffer_is_not_written),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
