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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_complete_page_has_no_omissions),
        cmocka_unit_test(the_start_of_too_large_a_message_is_shown),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
