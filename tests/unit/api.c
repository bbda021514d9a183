/* What a host program relies on. */
#include "bytes/search.h"
#include "support/unit.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#define BASE "Base: <URL:http://a/>\n"
/* This boundary takes GMime to decode. */
#define NEEDS_GMIME "Content-Type: text/enriched\n\n<bold>g</bold>"
#define THREADS 8

static GBytes *bytes_of(const char *text)
{
    return g_bytes_new_static(text, strlen(text));
}

static void *rewrite_often(void *options)
{
    bool right = true;

    for (int i = 0; i < 200; i++) {
        g_autofree char *output = unit_rewrite_string(options, BASE "\n<URL:g>");
        g_autoptr(GBytes) input = bytes_of(NEEDS_GMIME);
        g_autoptr(GBytes) page = basemail_render_page(options, input, 0, NULL, NULL);

        right = right && g_str_has_suffix(output, "<URL:http://a/g>") &&
                span_has_text(span_of_bytes(page), SPAN("<b>g</b>"));
    }
    return right ? options : NULL;
}

/* This goes first, so that the threads race to start GMime. */
TEST(threads_share_options_and_leave_the_host_alone)
{
    g_autoptr(BasemailOptions) options = unit_options("header=X-Feed");
    pthread_t threads[THREADS];
    struct sigaction action;

    signal(SIGPIPE, SIG_DFL);
    srandom(1808);
    long first = random();
    srandom(1808);

    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, rewrite_often, options), 0);
    for (size_t i = 0; i < THREADS; i++) {
        void *right = NULL;

        pthread_join(threads[i], &right);
        assert_non_null(right);
    }
    sigaction(SIGPIPE, NULL, &action);
    assert_true(action.sa_handler == SIG_DFL);
    assert_int_equal(random(), first);

    g_mime_init();
    g_mime_shutdown();
    assert_non_null(rewrite_often(options));
}

TEST(an_unchanged_message_is_not_copied)
{
    g_autoptr(GBytes) input = bytes_of(BASE "\n<URL:http://z/>");
    g_autoptr(BasemailResult) result = basemail_rewrite(NULL, input, NULL, NULL, NULL);
    g_autoptr(GBytes) output = basemail_result_get_bytes(result, NULL);

    assert_false(basemail_result_is_changed(result));
    assert_ptr_equal(output, input);
}

TEST(a_result_has_pieces_and_counts)
{
    g_autoptr(GBytes) input = bytes_of(BASE "\n<URL:g><URL:h><URL:>");
    g_autoptr(BasemailResult) result = basemail_rewrite(NULL, input, NULL, NULL, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    const char *piece;

    for (gsize i = 0, size = 0; (piece = basemail_result_get_piece(result, i, &size)) != NULL; i++)
        g_string_append_len(text, piece, (gssize)size);
    assert_string_equal(text->str, BASE "\n<URL:http://a/g><URL:http://a/h><URL:>");
    assert_int_equal(basemail_result_count(result, BASEMAIL_REASON_NONE), 2);
    assert_int_equal(basemail_result_count(result, BASEMAIL_REASON_EMPTY), 1);
}

static void note_entity(const BasemailEntity *entity, void *text)
{
    g_string_append_printf(
        text, "%u %s %s %s %s%s\n", entity->depth, entity->part, entity->content_type, entity->base,
        basemail_source_name(entity->base_source), entity->inherited ? " inherited" : "");
}

static void note_reference(const BasemailReference *reference, void *text)
{
    g_string_append_printf(text, "  %s %s %s %s %s\n", reference->part, reference->where,
                           reference->raw, reference->url != NULL ? reference->url : "-",
                           basemail_action_name(reference->action));
}

TEST(a_visit_reports_entities_and_references_in_order)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GBytes) input =
        bytes_of(BASE "X-URL: x\nContent-Type: multipart/mixed; boundary=x\n\n"
                      "--x\n\n(see http://z/a_(b)), mailto:me@z. No:url, 12://, g\n"
                      "--x\nContent-Type: message/rfc822\n\nContent-Base: http://m/\n"
                      "Content-Type: multipart/alternative; boundary=y\n\n--y\n"
                      "Content-Type: Text/HTML; charset=latin1\n\n"
                      "<base href=http://e/><A HREF=\351&amp;><img src=''>");

    assert_true(basemail_visit(NULL, input, note_entity, text, note_reference, text, NULL));
    assert_string_equal(text->str, "0 TEXT multipart/mixed http://a/ base\n"
                                   "  TEXT X-URL x http://a/x resolved\n"
                                   "1 1 text/plain http://a/ base inherited\n"
                                   "  1 text http://z/a_(b) http://z/a_(b) absolute\n"
                                   "  1 text mailto:me@z mailto:me@z absolute\n"
                                   "1 2 message/rfc822 http://a/ base inherited\n"
                                   "2 2.TEXT multipart/alternative http://m/ content-base\n"
                                   "3 2.1 text/html http://e/ content\n"
                                   "  2.1 a@href \303\251&amp; http://e/\303\251& resolved\n"
                                   "  2.1 img@src  - kept\n");
}

static char *replace(const BasemailReference *reference, void *url)
{
    if (strcmp(reference->raw, "usual") == 0)
        return NULL;
    return g_strdup(strcmp(reference->raw, "keep") == 0 ? reference->raw : url);
}

static void check_replacing(const char *text, const char *expected)
{
    g_autoptr(GBytes) input = bytes_of(text);
    g_autoptr(BasemailResult) result =
        basemail_rewrite(NULL, input, replace, "http://r/'\n&", NULL);
    g_autoptr(GBytes) output = basemail_result_get_bytes(result, NULL);
    g_autofree char *string = g_strndup(g_bytes_get_data(output, NULL), g_bytes_get_size(output));

    assert_string_equal(string, expected);
}

TEST(a_callback_keeps_or_replaces)
{
#define HTML BASE "Content-Type: text/html\n\n"
#define REPLACED "http://r/&#39;%0A&amp;"
    check_replacing(HTML "<a href=usual><a href=keep><a href=g><a href='http://z/'><a href=#>",
                    HTML "<a href=http://a/usual><a href=keep><a href=" REPLACED
                         "><a href='" REPLACED "'><a href=" REPLACED ">");
}

TEST(a_callback_breaks_nothing)
{
    const char *const texts[] = {
        BASE "Content-Type: multipart/signed; boundary=x\n\n--x\n\n<URL:g> http://z/",
        "Content-Type: multipart/related; boundary=x\n\n--x\n" HTML
        "<img src=http://z/g>\n--x\nContent-Location: http://z/g\n",
    };
    g_autoptr(GBytes) input = bytes_of(BASE "\n<URL:g>");
    g_autoptr(GError) error = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        check_replacing(texts[i], texts[i]);
    assert_null(basemail_rewrite(NULL, input, replace, "relative", &error));
    assert_true(g_error_matches(error, BASEMAIL_ERROR, BASEMAIL_ERROR_INVALID));
}

TEST(bad_options_are_refused)
{
    static const struct {
        gboolean (*set)(BasemailOptions *, const char *, GError **);
        const char *value;
    } rows[] = {
        {basemail_options_set_base, "/relative"},
        {basemail_options_set_base, "http://me:secret@"},
        {basemail_options_add_base_header, "two words"},
        {basemail_options_add_url_header, ""},
        {basemail_options_add_url_header, "Reply-To"},
        {basemail_options_allow_scheme, "JavaScript"},
        {basemail_options_allow_scheme, "a/b"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(BasemailOptions) options = basemail_options_new();
        g_autoptr(GError) error = NULL;

        assert_false(rows[i].set(options, rows[i].value, &error));
        assert_true(g_error_matches(error, BASEMAIL_ERROR, BASEMAIL_ERROR_INVALID));
        assert_null(strstr(error->message, "secret"));
    }
}

TEST(a_base_value_is_parsed)
{
    g_autofree char *url = basemail_parse_base(" <url:http://a/\r\n b> (comment)");

    assert_string_equal(url, "http://a/b");
    assert_null(basemail_parse_base("<URL:b/c>"));
}

TEST(the_bridge_takes_and_gives_a_gmime_message)
{
    g_mime_init();

    g_autoptr(GMimeMessage) message = unit_parse(SPAN(BASE "X-URL: g\n\n"));
    g_autoptr(GMimeMessage) rewritten = basemail_rewrite_gmime(NULL, message, NULL);
    g_autoptr(GMimeMessage) again = basemail_rewrite_gmime(NULL, rewritten, NULL);

    assert_string_equal(g_mime_object_get_header(GMIME_OBJECT(message), "X-URL"), "g");
    assert_string_equal(g_mime_object_get_header(GMIME_OBJECT(rewritten), "X-URL"), "http://a/g");
    assert_ptr_equal(again, rewritten);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_share_options_and_leave_the_host_alone),
        cmocka_unit_test(an_unchanged_message_is_not_copied),
        cmocka_unit_test(a_result_has_pieces_and_counts),
        cmocka_unit_test(a_visit_reports_entities_and_references_in_order),
        cmocka_unit_test(a_callback_keeps_or_replaces),
        cmocka_unit_test(a_callback_breaks_nothing),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(a_base_value_is_parsed),
        cmocka_unit_test(the_bridge_takes_and_gives_a_gmime_message),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
