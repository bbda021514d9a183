/* memory FOLDER: each allocation that depends on a message's size fails in turn. */
#include "support/files.h"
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

static char *listen(G_GNUC_UNUSED const BasemailReference *reference, G_GNUC_UNUSED void *data)
{
    return NULL;
}

static void starve(Span text, BasemailReplaceFunc replace)
{
    g_autoptr(GBytes) input = g_bytes_new_static(text.data, text.length);
    g_autoptr(GBytes) expected = unit_rewrite(NULL, text);
    bool failed = true;
    long allowed = 0;

    for (; failed; allowed++) {
        g_autoptr(GError) error = NULL;

        allocations_left = allowed;

        g_autoptr(BasemailResult) result = basemail_rewrite(NULL, input, replace, NULL, &error);
        g_autoptr(GBytes) output =
            result != NULL ? basemail_result_get_bytes(result, &error) : NULL;

        failed = allocations_left < 0;
        allocations_left = -1;
        if (failed)
            assert_true(g_error_matches(error, BASEMAIL_ERROR, BASEMAIL_ERROR_MEMORY));
        else
            assert_true(g_bytes_equal(output, expected));
    }
    assert_true(allowed > 1);
}

static void starve_page(Span text)
{
    g_autoptr(GBytes) input = g_bytes_new_static(text.data, text.length);
    g_autoptr(GBytes) expected =
        basemail_render_page(NULL, input, BASEMAIL_PAGE_DEFAULT, NULL, NULL);
    bool failed = true;

    for (long allowed = 0; failed; allowed++) {
        g_autoptr(GError) error = NULL;

        allocations_left = allowed;

        g_autoptr(GBytes) page =
            basemail_render_page(NULL, input, BASEMAIL_PAGE_DEFAULT, NULL, &error);

        failed = allocations_left < 0;
        allocations_left = -1;
        if (failed)
            assert_true(g_error_matches(error, BASEMAIL_ERROR, BASEMAIL_ERROR_MEMORY));
        else
            assert_true(g_bytes_equal(page, expected));
    }
}

static void starve_file(G_GNUC_UNUSED const char *path, Span text, G_GNUC_UNUSED void *data)
{
    starve(text, NULL);
    starve(text, listen);
    starve_page(text);
}

static void any_failure_is_an_error(void **folder)
{
    assert_true(files_each(*folder, starve_file, NULL) > 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(any_failure_is_an_error, argv[argc - 1]),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
