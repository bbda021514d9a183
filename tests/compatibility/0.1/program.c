/*
 * Calls every function of release 0.1.0 as its manual describes, and asserts each answer.
 * It stands for programs that users have written, so it changes only as they would have to.
 */
#include <basemail.h>

static const char message[] = "X-Feed: http://feed.example/a/\n"
                              "X-Link: b\n"
                              "Content-Type: text/html\n"
                              "\n"
                              "<a href=c><img src=d><a href=#top><a href=e>\n";

static GBytes *bytes_of(const char *text)
{
    return g_bytes_new_static(text, strlen(text));
}

static void check_taken(char *text, const char *expected)
{
    g_assert_cmpstr(text, ==, expected);
    g_free(text);
}

static void check_output(const BasemailResult *result, const char *expected)
{
    g_autoptr(GBytes) output = basemail_result_get_bytes(result, NULL);
    g_autoptr(GBytes) wanted = bytes_of(expected);
    g_autoptr(GString) joined = g_string_new(NULL);
    const char *piece = NULL;
    gsize size = 0;

    for (gsize i = 0; (piece = basemail_result_get_piece(result, i, &size)) != NULL; i++)
        g_string_append_len(joined, piece, (gssize)size);
    g_assert_cmpstr(joined->str, ==, expected);
    g_assert_true(g_bytes_equal(output, wanted));
}

static void check_urls(void)
{
    g_autoptr(BasemailUrl) url = basemail_url_new("http://a/b/c;p?q#f", BASEMAIL_RULES_AUTO);
    g_autoptr(BasemailUrl) newer = basemail_url_new("http://a/b/c;p", BASEMAIL_RULES_RFC3986);
    char buffer[32];

    basemail_url_unref(basemail_url_ref(url));
    check_taken(basemail_url_get(url, BASEMAIL_COMPONENT_NET_LOC), "a");
    check_taken(basemail_url_get(url, BASEMAIL_COMPONENT_FRAGMENT), "f");
    check_taken(basemail_url_resolve(url, ";x", NULL), "http://a/b/c;x");
    check_taken(basemail_url_resolve(newer, ";x", NULL), "http://a/b/;x");
    check_taken(basemail_parse_base("<URL:http://a/>"), "http://a/");
    g_assert_cmpint(basemail_url_resolve_into(url, "gh", 1, buffer, sizeof buffer), ==, 12);
    g_assert_cmpstr(buffer, ==, "http://a/b/g");
}

static void check_names(void)
{
    g_assert_cmpstr(basemail_source_name(BASEMAIL_SOURCE_RETRIEVAL), ==, "retrieval");
    g_assert_cmpstr(basemail_action_name(BASEMAIL_ACTION_KEPT), ==, "kept");
    g_assert_cmpstr(basemail_reason_name(BASEMAIL_REASON_RELATED), ==, "related");
    g_assert_cmpstr(basemail_reason_name(BASEMAIL_REASON_CHARSET), ==, "charset");
    g_assert_nonnull(basemail_reason_explain(BASEMAIL_REASON_SIGNED));
    g_assert_cmpstr(g_type_name(basemail_url_get_type()), ==, "BasemailUrl");
    g_assert_cmpstr(g_type_name(basemail_options_get_type()), ==, "BasemailOptions");
    g_assert_cmpstr(g_type_name(basemail_result_get_type()), ==, "BasemailResult");
}

static void on_entity(const BasemailEntity *entity, gpointer seen)
{
    g_string_append_printf(seen, "%s %s %u %s %d %d\n", entity->part, entity->content_type,
                           entity->depth, entity->base, entity->base_source, entity->inherited);
}

static void on_reference(const BasemailReference *reference, gpointer seen)
{
    g_string_append_printf(seen, "%s %s %s %s %s %d %d %d\n", reference->part, reference->where,
                           reference->raw, reference->url, reference->base, reference->base_source,
                           reference->action, reference->reason);
}

static void check_visit(void)
{
    g_autoptr(GBytes) input = bytes_of("Base: <URL:http://a/>\n\n<URL:g>\n");
    g_autoptr(GString) seen = g_string_new(NULL);

    g_assert_true(basemail_visit(NULL, input, on_entity, seen, on_reference, seen, NULL));
    g_assert_cmpstr(seen->str, ==,
                    "1 text/plain 0 http://a/ 2 0\n1 text g http://a/g http://a/ 2 1 0\n");
}

static char *replace(const BasemailReference *reference, gpointer url)
{
    if (strcmp(reference->where, "img@src") == 0)
        return g_strdup(url);
    return strcmp(reference->raw, "e") == 0 ? g_strdup(reference->raw) : NULL;
}

static void check_rewrite(void)
{
    g_autoptr(BasemailOptions) options = basemail_options_new();
    g_autoptr(GBytes) input = bytes_of(message);

    basemail_options_unref(basemail_options_ref(options));
    g_assert_true(basemail_options_add_base_header(options, "X-Feed", NULL));
    g_assert_true(basemail_options_add_url_header(options, "X-Link", NULL));
    g_assert_true(basemail_options_allow_scheme(options, "gemini", NULL));
    basemail_options_set_rules(options, BASEMAIL_RULES_RFC1808);
    basemail_options_set_attachments(options, TRUE);
    basemail_options_set_keep_dkim(options, TRUE);

    g_autoptr(BasemailResult) result = basemail_rewrite(options, input, replace, "x:y", NULL);

    basemail_result_unref(basemail_result_ref(result));
    g_assert_true(basemail_result_is_changed(result));
    g_assert_cmpuint(basemail_result_count(result, BASEMAIL_REASON_FRAGMENT), ==, 1);
    check_output(result, "X-Feed: http://feed.example/a/\n"
                         "X-Link: http://feed.example/a/b\n"
                         "Content-Type: text/html\n"
                         "\n"
                         "<a href=http://feed.example/a/c><img src=x:y><a href=#top><a href=e>\n");
}

static void check_bare_part(void)
{
    g_autoptr(BasemailOptions) options = basemail_options_new();
    g_autoptr(GBytes) input = bytes_of("<base href=b/><img src=g>");
    g_autoptr(GError) error = NULL;

    g_assert_false(basemail_options_set_base(options, "relative", &error));
    g_assert_error(error, basemail_error_quark(), BASEMAIL_ERROR_INVALID);
    g_assert_true(basemail_options_set_base(options, "http://a/", NULL));
    basemail_options_set_content_type(options, "text/html");
    basemail_options_set_strip_base(options, TRUE);

    g_autoptr(BasemailResult) result = basemail_rewrite(options, input, NULL, NULL, NULL);

    check_output(result, "<base><img src=http://a/b/g>");
}

/* The caller allocates the limits, so the library must write no more than their old size. */
static void check_limits(void)
{
    g_autoptr(BasemailOptions) options = basemail_options_new();
    g_autoptr(GBytes) input = bytes_of(message);
    g_autoptr(GError) error = NULL;
    BasemailLimits limits[2] = {[1] = {.nesting = 7}};

    basemail_options_get_limits(options, limits);
    g_assert_cmpuint(limits[0].nesting, ==, 100);
    g_assert_cmpuint(limits[0].growth_factor, ==, 4);
    g_assert_cmpuint(limits[1].nesting, ==, 7);
    limits[0].message_size = 1;
    basemail_options_set_limits(options, limits);
    g_assert_null(basemail_rewrite(options, input, NULL, NULL, &error));
    g_assert_error(error, BASEMAIL_ERROR, BASEMAIL_ERROR_LIMIT);
}

static void check_gmime(void)
{
    static const char text[] = "Base: <URL:http://a/>\nX-URL: g\n\n";

    g_mime_init();

    GMimeStream *stream = g_mime_stream_mem_new_with_buffer(text, strlen(text));
    GMimeParser *parser = g_mime_parser_new_with_stream(stream);
    GMimeMessage *before = g_mime_parser_construct_message(parser, NULL);
    GMimeMessage *after = basemail_rewrite_gmime(NULL, before, NULL);

    g_assert_cmpstr(g_mime_object_get_header(GMIME_OBJECT(after), "X-URL"), ==, "http://a/g");
    g_object_unref(after);
    g_object_unref(before);
    g_object_unref(parser);
    g_object_unref(stream);
}

int main(void)
{
    check_urls();
    check_names();
    check_visit();
    check_rewrite();
    check_bare_part();
    check_limits();
    check_gmime();
    return 0;
}
