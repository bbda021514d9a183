/* What only a caller of the library can ask of a page. The command's tests cover the rest. */
#include "bytes/search.h"
#include "support/unit.h"

#define MESSAGE                                                                                    \
    "Subject: s\nContent-Type: multipart/mixed; "                                                  \
    "boundary=b\n\n--b\n\nfirst\n--b\n\nsecond\n--b--\n"

static GBytes *render(const BasemailOptions *options, char **omissions)
{
    g_autoptr(GBytes) input = g_bytes_new_static(MESSAGE, strlen(MESSAGE));

    return basemail_render_page(options, input, BASEMAIL_PAGE_DEFAULT, omissions, NULL);
}

TEST(a_complete_page_has_no_omissions)
{
    char untouched[] = "untouched";
    char *omissions = untouched;
    g_autoptr(GBytes) page = render(NULL, &omissions);

    assert_null(omissions);
    assert_true(span_has_text(span_of_bytes(page), SPAN("second")));
}

TEST(the_start_of_too_large_a_message_is_shown)
{
    g_autoptr(BasemailOptions) options = basemail_options_new();
    g_autofree char *omissions = NULL;
    BasemailLimits limits;

    basemail_options_get_limits(options, &limits);
    limits.message_size = strlen(MESSAGE) - strlen("second\n--b--\n");
    basemail_options_set_limits(options, &limits);

    g_autoptr(GBytes) page = render(options, &omissions);
    assert_non_null(strstr(omissions, "past the message size limit"));
    assert_true(span_has_text(span_of_bytes(page), span_of_string(omissions)));
    assert_true(span_has_text(span_of_bytes(page), SPAN("first")));
    assert_false(span_has_text(span_of_bytes(page), SPAN("second")));
}

#define ALTERNATIVES                                                                               \
    "Message-ID: <m@a.example>\nTo: b@a.example\nContent-Type: multipart/mixed; boundary=a\n\n"    \
    "--a\nContent-Type: message/rfc822\n\n\nforwarded\n"                                           \
    "--a\nContent-Type: multipart/alternative; boundary=b\n\n--b\n\nhttps://a.example/plain\n"     \
    "--b\nContent-Type: text/html\n\n<a href=https://a.example/old>1</a><img src=cid:i>"           \
    "<a href=https://a.example/gone>2</a><a href=https://a.example/code>3</a>"                     \
    "<a href=https://a.example/same>4</a><img src=https://a.example/image>\n--b--\n"               \
    "--a\nContent-Type: image/png\nContent-ID: <i>\n\nPNG\n--a--\n"

static char *page_of(const BasemailOptions *options, const char *text, BasemailPageFlags flags)
{
    g_autoptr(GBytes) input = g_bytes_new_static(text, strlen(text));
    g_autoptr(GBytes) page = basemail_render_page(options, input, flags, NULL, NULL);

    return g_strndup(g_bytes_get_data(page, NULL), g_bytes_get_size(page));
}

static char *answer(const BasemailReference *reference, void *data)
{
    static const char *const answers[][2] = {{"/old", "https://b.example/\"new"},
                                             {"/gone", ""},
                                             {"/code", "javascript:x"},
                                             {"cid:i", "https://b.example/part"}};

    assert_string_equal(reference->part, "2.2");
    assert_string_equal(reference->message_id, "m@a.example");
    assert_int_equal(reference->replaceable, reference->target == NULL);
    ++*(int *)data;
    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++) {
        if (g_str_has_suffix(reference->raw, answers[i][0]))
            return g_strdup(answers[i][1]);
    }
    return NULL;
}

static void negate(void *data)
{
    *(int *)data *= -1;
}

TEST(a_host_replaces_links_within_the_guards)
{
    BasemailOptions *options = basemail_options_new();
    int calls = 0;

    basemail_options_set_shown_link_func(options, answer, &calls, negate);

    g_autofree char *page = page_of(options, ALTERNATIVES, BASEMAIL_PAGE_DEFAULT);
    basemail_options_unref(options);
    assert_true(calls <= -6);
    assert_non_null(strstr(page, "href=\"https://b.example/%22new\""));
    assert_non_null(strstr(page, "href=\"https://a.example/same\""));
    assert_non_null(strstr(page, "src=\"data:image/png;base64,UE5H\""));
    assert_null(strstr(page, "/gone"));
    assert_null(strstr(page, "javascript"));
}

TEST(a_notice_need_not_name_an_option)
{
    g_autofree char *usual = page_of(NULL, ALTERNATIVES, BASEMAIL_PAGE_DEFAULT);
    g_autofree char *plain = page_of(NULL, ALTERNATIVES, BASEMAIL_PAGE_NO_HINTS);

    assert_non_null(strstr(usual, "--remote"));
    assert_non_null(strstr(plain, "1 remote image was held back."));
    assert_null(strstr(plain, "--remote"));
}

TEST(a_saved_page_can_be_boxed)
{
    g_autofree char *whole = page_of(NULL, "<p>words", BASEMAIL_PAGE_DEFAULT);
    g_autofree char *boxed = page_of(NULL, "<p>words", BASEMAIL_PAGE_BOXED);

    assert_null(strstr(whole, "<main"));
    assert_non_null(strstr(strstr(strstr(boxed, "<main"), "words"), "</main>"));
}

TEST(the_body_is_the_first_text_of_the_message_itself)
{
    static const struct {
        const char *message;
        BasemailPageFlags flags;
        const char *part;
    } cases[] = {
        {ALTERNATIVES, BASEMAIL_PAGE_DEFAULT, "2.2"},
        {ALTERNATIVES, BASEMAIL_PAGE_PREFER_PLAIN, "2.1"},
        {"To: a\n\nwords\n\nbegin 644 a\n!80``\n`\nend\n", BASEMAIL_PAGE_DEFAULT, "1"},
        {"Content-Type: image/png; name=a\n\nPNG", BASEMAIL_PAGE_DEFAULT, "none"},
        {"To: a\n\n \n", BASEMAIL_PAGE_DEFAULT, "none"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GBytes) input = g_bytes_new_static(cases[i].message, strlen(cases[i].message));
        g_autofree char *part = basemail_find_body(NULL, input, cases[i].flags, NULL);

        assert_string_equal(part != NULL ? part : "none", cases[i].part);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_complete_page_has_no_omissions),
        cmocka_unit_test(the_start_of_too_large_a_message_is_shown),
        cmocka_unit_test(a_host_replaces_links_within_the_guards),
        cmocka_unit_test(a_notice_need_not_name_an_option),
        cmocka_unit_test(a_saved_page_can_be_boxed),
        cmocka_unit_test(the_body_is_the_first_text_of_the_message_itself),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
