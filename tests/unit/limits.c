/* Each limit, just under and just over. */
#include "support/unit.h"

#include <pthread.h>

#define BASE "Base: <URL:http://a/>\n"
/* Sanitizers make stack frames several times as large. */
#define SMALL_STACK (((size_t)256 << 10) * (SANITIZED ? 16 : 1))

/* Makes a message that measures @size in some way. */
typedef char *(*Maker)(size_t size);

static char *around(const char *before, const char *repeated, size_t count, const char *after)
{
    g_autofree char *middle = unit_repeat(repeated, count);

    return g_strconcat(before, middle, after, NULL);
}

static char *nested_messages(size_t depth)
{
    return around(BASE, "Content-Type: message/rfc822\n\n", depth, "X-URL: g\n");
}

static char *nested_encoded_messages(size_t depth)
{
    return around(BASE,
                  "Content-Type: message/rfc822\nContent-Transfer-Encoding: quoted-printable\n\n",
                  depth, "Content-Type: text/html\n\n<svg><style>a{b:url(g)}");
}

static char *nested_multiparts(size_t depth)
{
    GString *text = g_string_new(BASE);

    for (size_t i = 0; i < depth; i++)
        g_string_append_printf(text, "Content-Type: multipart/related; boundary=%zu\n\n--%zu\n", i,
                               i);
    return g_string_free(g_string_append(text, "X-URL: g\n"), FALSE);
}

static char *parts(size_t count)
{
    return around(BASE "Content-Type: multipart/mixed; boundary=x\n\n", "--x\n\n<URL:g>\n", count,
                  "");
}

static char *type_header(size_t size)
{
    return around(BASE "Content-Type:", " ", size - strlen("Content-Type:text/plain"),
                  "text/plain\n\n<URL:g>");
}

static char *url_header(size_t size)
{
    return around(BASE "X-URL:", "g", size - strlen("X-URL:"), "\n");
}

static char *list_header(size_t size)
{
    return around(BASE "Link:<g>", "x", size - strlen("Link:<g>"), "\n");
}

static char *base(size_t size)
{
    return around("Base: http://a/", "b", size - strlen("http://a/"), "\n\n<URL:g>");
}

static char *message(size_t size)
{
    return around(BASE "\n<URL:g>\n", "x", size - strlen(BASE "\n<URL:g>\n"), "");
}

/* Each link adds 1,000 bytes to 8, and the header is 1,042 bytes. */
static char *growing(size_t links)
{
    g_autofree char *header =
        around("Content-Transfer-Encoding: binary\nBase:http://a/", "b", 990, "/\n\n");

    return around(header, "<URL:g>\n", links, "");
}

static void check(const BasemailOptions *options, Maker make, size_t most, const char *name)
{
    g_autofree char *under = make(most);
    g_autofree char *output = unit_rewrite_string(options, under);
    g_autofree char *over = make(most + 1);
    g_autoptr(GBytes) input = g_bytes_new_static(over, strlen(over));
    g_autoptr(GError) error = NULL;

    assert_true(strlen(output) > strlen(under));
    assert_null(basemail_rewrite(options, input, NULL, NULL, &error));
    assert_true(g_error_matches(error, BASEMAIL_ERROR, BASEMAIL_ERROR_LIMIT));
    assert_non_null(strstr(error->message, name));
}

TEST(the_defaults)
{
    BasemailLimits limits;

    check(NULL, nested_messages, 100, "nesting");
    check(NULL, nested_encoded_messages, 100, "nesting");
    check(NULL, nested_multiparts, 100, "nesting");
    check(NULL, parts, 10000, "parts");
    check(NULL, type_header, 16384, "header");
    check(NULL, url_header, 16384, "header");
    check(NULL, list_header, 16384, "header");
    check(NULL, base, 8192, "base");
    check(NULL, growing, ((16U << 20) + 4 * 1042) / (1000 - 4 * 8), "growth");
    basemail_options_get_limits(NULL, &limits);
    assert_int_equal(limits.message_size, 1U << 30);
}

TEST(a_caller_sets_its_own)
{
    g_autoptr(BasemailOptions) options = basemail_options_new();

    basemail_options_set_limits(options, &(BasemailLimits){2, 3, 2000, 1500, 5000, 3000, 0});
    check(options, nested_multiparts, 2, "nesting");
    check(options, parts, 3, "parts");
    check(options, url_header, 2000, "header");
    check(options, base, 1500, "base");
    check(options, message, 5000, "message size");
    check(options, growing, 3, "growth");
}

TEST(a_long_header_that_is_not_interpreted_is_no_obstacle)
{
    g_autofree char *text = around(BASE "To: ", "g:", 50000, "\n\n<URL:g>");
    g_autofree char *output = unit_rewrite_string(NULL, text);

    assert_true(g_str_has_suffix(output, "<URL:http://a/g>"));
}

static void check_refused(const char *text, const char *limit)
{
    g_autoptr(GBytes) input = g_bytes_new_static(text, strlen(text));
    g_autoptr(GError) error = NULL;

    assert_null(basemail_rewrite(NULL, input, NULL, NULL, &error));
    assert_true(g_error_matches(error, BASEMAIL_ERROR, BASEMAIL_ERROR_LIMIT));
    assert_non_null(strstr(error->message, limit));
}

TEST(a_body_is_not_digested_at_every_level)
{
    g_autofree char *top =
        around(BASE, "Content-MD5: AAAAAAAAAAAAAAAAAAAAAA==\nContent-Type: message/rfc822\n\n", 50,
               "X-URL: g\n\n");
    g_autofree char *text = around(top, "\n", 20000, "");

    check_refused(text, "digests");
}

TEST(a_message_gets_only_so_much_memory)
{
    if (SANITIZED) {
        print_message("Sanitizers check this whole path again at each segment's memrchr().\n");
        skip();
    }

    g_autofree char *text =
        around(BASE "Content-Type: text/html\n\n<a href=", "a/./", 8000000, ">");

    check_refused(text, "memory");
}

TEST(edits_that_are_joined_to_save_memory_give_the_same_text)
{
    const char *top = BASE "Content-Type: text/html\n\n";
    g_autofree char *text = around(top, "<a ping='g /h ./i\\j'><img src=k/./l>\n", 30000, "");
    g_autofree char *expected = around(
        top, "<a ping='http://a/g http://a/h http://a/i/j'><img src=http://a/k/l>\n", 30000, "");
    g_autofree char *output = unit_rewrite_string(NULL, text);

    assert_true(strcmp(output, expected) == 0);
}

static void *rewrite_deepest(void *data)
{
    g_autoptr(BasemailOptions) options = basemail_options_new();
    g_autoptr(GBytes) input = g_bytes_new_static(data, strlen(data));
    BasemailLimits limits;

    basemail_options_get_limits(options, &limits);
    limits.nesting = G_MAXUINT;
    basemail_options_set_limits(options, &limits);
    return basemail_rewrite(options, input, NULL, NULL, NULL);
}

static bool fits_small_stack(Maker make, size_t depth)
{
    g_autofree char *text = make(depth);
    g_autoptr(BasemailResult) result = NULL;
    pthread_attr_t attributes;
    pthread_t thread;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SMALL_STACK);
    assert_int_equal(pthread_create(&thread, &attributes, rewrite_deepest, text), 0);
    pthread_join(thread, (void **)&result);
    pthread_attr_destroy(&attributes);
    return result != NULL && basemail_result_is_changed(result);
}

TEST(the_deepest_nesting_fits_a_small_stack)
{
    const Maker makers[] = {nested_messages, nested_encoded_messages, nested_multiparts};

    for (size_t i = 0; i < G_N_ELEMENTS(makers); i++) {
        assert_true(fits_small_stack(makers[i], 200));
        assert_false(fits_small_stack(makers[i], 201));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_defaults),
        cmocka_unit_test(a_caller_sets_its_own),
        cmocka_unit_test(a_long_header_that_is_not_interpreted_is_no_obstacle),
        cmocka_unit_test(a_body_is_not_digested_at_every_level),
        cmocka_unit_test(a_message_gets_only_so_much_memory),
        cmocka_unit_test(edits_that_are_joined_to_save_memory_give_the_same_text),
        cmocka_unit_test(the_deepest_nesting_fits_a_small_stack),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
