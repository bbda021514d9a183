/* Passing over a message that has no link gives what the whole walk does. */
#include "support/unit.h"

/* Each list is the choices for one place in a message, and the first is the most likely. */
static const char *const choices[] = {
    "Base: <URL:http://a/b/>\n|Content-Base: http://a/b/\n|Base: none\n|Base: http://a/\351\351\n|",
    "|List-Post: <mailto:a@b>\n|List-Help: <help>\n|X-Note: <URL:g>\n|X-URL: g\n|"
    "Content-Location: g\n|X-RSS-URL: http://c/d/\n|Archived-At: <http://c/>\n",
    "|Content-Type: text/plain; charset=us-ascii\n|Content-Type: text/html\n|"
    "Content-Type: text/plain; charset=utf-7\n|Content-Type: text/plain; charset=iso-2022-jp\n|"
    "Content-Type: text/uri-list\n|Content-Type: text/markdown\n|Content-Type: message/rfc822\n",
    "|Content-Transfer-Encoding: 8bit\n|Content-Transfer-Encoding: quoted-printable\n|"
    "Content-Transfer-Encoding: base64\n",
    "\nwords\n|\n<Url:g>\n|\n[a](g)\n|\n<a "
    "href=g>\n|\n=3CURL:g>\n|\n+ADw-URL:g+AD4-\n|\nPFVSTDpnPg==\n|"
    "\n\351\033$B\n|\n\377\376<\n",
};

static char *make_message(GRand *dice)
{
    GString *message = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++) {
        g_auto(GStrv) list = g_strsplit(choices[i], "|", -1);
        int count = g_rand_boolean(dice) ? 1 : (int)g_strv_length(list);

        g_string_append(message, list[g_rand_int_range(dice, 0, count)]);
    }
    return g_string_free(message, FALSE);
}

/* All that a host can learn from a result, or else the error. */
static char *describe(const BasemailOptions *options, const char *message)
{
    g_autoptr(GBytes) input = g_bytes_new(message, strlen(message));
    g_autoptr(GError) error = NULL;
    g_autoptr(BasemailResult) result = basemail_rewrite(options, input, NULL, NULL, &error);
    GString *text = g_string_new(error != NULL ? error->message : "");

    if (result != NULL) {
        g_autoptr(GBytes) output = basemail_result_get_bytes(result, NULL);
        Span bytes = span_of_bytes(output);

        g_string_append_len(text, bytes.data, (gssize)bytes.length);
        for (BasemailReason reason = 0; reason < BASEMAIL_N_REASONS; reason++)
            g_string_append_printf(text, " %zu", basemail_result_count(result, reason));
    }
    return g_string_free(text, FALSE);
}

/* No message here has a base element, so stripping one changes only the way that is taken. */
TEST(the_whole_walk_finds_nothing_more)
{
    g_autoptr(GRand) dice = g_rand_new_with_seed(1738);
    g_autoptr(BasemailOptions) passing = unit_options("");
    g_autoptr(BasemailOptions) walking = unit_options("strip-base");
    BasemailLimits limits;
    size_t resolved = 0;

    basemail_options_get_limits(passing, &limits);
    for (int round = 0; round < 6000; round++) {
        g_autofree char *message = make_message(dice);

        limits.base_size = round % 8 == 0 ? 10 : 8192;
        basemail_options_set_limits(passing, &limits);
        basemail_options_set_limits(walking, &limits);

        g_autofree char *quick = describe(passing, message);
        g_autofree char *whole = describe(walking, message);
        assert_string_equal(quick, whole);
        resolved += strstr(whole, "http://a/b/g") != NULL;
    }
    assert_in_range(resolved, 500, 5000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_whole_walk_finds_nothing_more)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
