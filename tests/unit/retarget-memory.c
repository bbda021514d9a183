/* Each allocation of a map, of retargeting and of a listing fails in turn. */
#include "support/unit.h"

#include <stdlib.h>

static long allocations_left = -1;

/* These take the place of GLib's own. */
gpointer g_try_realloc(gpointer mem, gsize n_bytes)
{
    return allocations_left-- == 0 ? NULL : realloc(mem, n_bytes);
}

gpointer g_try_malloc(gsize n_bytes)
{
    return g_try_realloc(NULL, n_bytes);
}

static const char message[] =
    "Date: 1 Jan 2020 00:00 +0000\nContent-Type: text/html; charset=utf-8\n\n"
    "<a href='https://urldefense.com/v3/__http:/a/**A?utm_x=1&amp;k__;w6k!!s$'>b.example.com</a>"
    "http://%62.example.com/?a&amp;b <img src='https://a.mjt.lu/lnk/1/aHR0cDovL2MvaQ'>";

static void note_link(const BasemailReference *reference, void *data)
{
    g_string_append_printf(data, "%s %s %u\n", reference->url, reference->host,
                           reference->warnings);
}

/* The listing and then the rewritten message, or NULL. */
static char *list_and_rewrite(GError **error)
{
    g_autoptr(GBytes) input = g_bytes_new_static(message, strlen(message));
    g_autoptr(BasemailOptions) options = basemail_options_new();
    g_autoptr(BasemailMap) map = basemail_map_new();
    g_autoptr(GString) text = g_string_new(NULL);

    basemail_options_set_unwrap(options, TRUE);
    basemail_options_set_strip_tracking(options, TRUE);
    basemail_options_set_map(options, map);
    if (!basemail_map_add_rule(map, "http://a/ http://a.example.com/", error) ||
        !basemail_map_add_rule(map, "* wayback", error) ||
        !basemail_visit(options, input, NULL, NULL, note_link, text, error))
        return NULL;

    g_autoptr(BasemailResult) result = basemail_rewrite(options, input, NULL, NULL, error);
    g_autoptr(GBytes) output = result != NULL ? basemail_result_get_bytes(result, error) : NULL;

    if (output == NULL)
        return NULL;
    g_string_append_len(text, span_of_bytes(output).data, (gssize)g_bytes_get_size(output));
    return g_strdup(text->str);
}

TEST(any_failure_is_an_error)
{
    g_autofree char *expected = list_and_rewrite(NULL);
    bool has_failed = true;
    long allowed = 0;

    assert_non_null(strstr(expected, "<a href='http://a.example.com/%C3%A9?k'>"));
    for (; has_failed; allowed++) {
        g_autoptr(GError) error = NULL;

        allocations_left = allowed;

        g_autofree char *text = list_and_rewrite(&error);
        has_failed = allocations_left < 0;
        allocations_left = -1;
        if (has_failed)
            assert_true(g_error_matches(error, BASEMAIL_ERROR, BASEMAIL_ERROR_MEMORY));
        else
            assert_string_equal(text, expected);
    }
    assert_true(allowed > 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(any_failure_is_an_error)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
