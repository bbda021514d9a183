/* What a plugin builds on: lists, copies, the content of parts, and stopping a call. */
#include "support/unit.h"

#define BASE "Base: <URL:http://a/>\n"

static const char message[] =
    BASE "Subject: =?utf-8?q?caf=C3?=\n =?UTF-8?B?qQ==?= au =?x-nosuch?q?l=E0it?=\n\tnow\n"
         "Content-Type: multipart/mixed; boundary=x\n\n"
         "--x\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
         "<meta charset=3Dlatin1>=E9<img src=3Dcid:i%40x><img src=3Dcid:none><a href=3Dg>\n"
         "--x\nContent-Type: image/gif; name=\"=?l1?q?=E9.gif?=\"\nContent-ID: <i@x>\n"
         "Content-Transfer-Encoding: base64\n\nR0lG\n"
         "--x\nContent-Type: message/rfc822\nContent-Transfer-Encoding: base64\n"
         "Content-Disposition: Attachment; filename*=koi8-r''%D1.eml\n\nQTogYgoKaW5uZXI=\n"
         "--x\nContent-Transfer-Encoding: x-uuencode\n\nbegin\n--x--\n";

static GBytes *new_message(void)
{
    return g_bytes_new(message, strlen(message));
}

static const char *or_dash(const char *text)
{
    return text != NULL ? text : "-";
}

TEST(listed_entities_outlast_their_input)
{
    GBytes *input = new_message();
    g_autolist(BasemailEntity) entities = basemail_list_entities(NULL, input, NULL);
    g_autoptr(GString) text = g_string_new(NULL);

    g_bytes_unref(input);
    for (GList *item = entities->next; item != NULL; item = item->next) {
        g_autoptr(BasemailEntity) entity = g_boxed_copy(BASEMAIL_TYPE_ENTITY, item->data);
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) content = basemail_entity_get_content(entity, &error);
        Span shown = content != NULL ? span_head(span_of_bytes(content), 22)
                                     : span_of_string(error->message);

        g_string_append_printf(text, "%s %s %s %s %s %.*s\n", entity->part,
                               or_dash(entity->charset), or_dash(entity->content_id),
                               or_dash(entity->disposition), or_dash(entity->filename),
                               (int)shown.length, shown.data);
    }
    assert_string_equal(text->str, "1 WINDOWS-1252 - - - <meta charset=latin1>\351\n"
                                   "2 - i@x - \303\251.gif GIF\n"
                                   "3 - - attachment \321\217.eml A: b\n\ninner\n"
                                   "3.1 - - - - inner\n"
                                   "4 - - - - the transfer encoding of this part is not known\n");
}

static char *replace_all(G_GNUC_UNUSED const BasemailReference *reference, G_GNUC_UNUSED void *data)
{
    return g_strdup("http://r/");
}

TEST(a_reference_says_whether_a_replacement_counts)
{
    g_autoptr(GBytes) input = new_message();
    g_autolist(BasemailReference) references = basemail_list_references(NULL, input, NULL);
    g_autoptr(BasemailResult) result = basemail_rewrite(NULL, input, replace_all, NULL, NULL);
    g_autoptr(GBytes) output = basemail_result_get_bytes(result, NULL);
    g_autolist(BasemailReference) after = basemail_list_references(NULL, output, NULL);
    g_autoptr(GString) text = g_string_new(NULL);

    for (GList *old = references, *new = after; old != NULL; old = old->next, new = new->next) {
        g_autoptr(BasemailReference) reference = g_boxed_copy(BASEMAIL_TYPE_REFERENCE, old->data);

        g_string_append_printf(text, "%s %d %s\n", or_dash(reference->target),
                               reference->replaceable, ((BasemailReference *)new->data)->raw);
    }
    assert_string_equal(text->str, "2 0 cid:i%40x\n- 0 cid:none\n- 1 http://r/\n");
}

static void check_replaced(const char *text, const char *expected)
{
    g_autoptr(GBytes) input = g_bytes_new_static(text, strlen(text));
    g_autoptr(BasemailResult) result = basemail_rewrite(NULL, input, replace_all, NULL, NULL);
    g_autoptr(GBytes) output = basemail_result_get_bytes(result, NULL);
    g_autofree char *written = g_strndup(g_bytes_get_data(output, NULL), g_bytes_get_size(output));

    assert_string_equal(written, expected);
}

TEST(a_replacement_never_joins_lines_of_different_quotations)
{
    check_replaced("\n> <http://a/\n> b>\n\n> <http://c/\nd> e\n",
                   "\n> <http://r/>\n\n> <http://c/\nd> e\n");
    check_replaced("\n<URL:\n> a\n", "\n<URL:http://r/\n> a\n");
    check_replaced("\n<URL:\1\n> a\n", "\n<URL:http://r/\1\n> a\n");
}

TEST(a_replacement_never_opens_or_closes_a_block)
{
#define SVG "Content-Type: text/html\n\n<svg><style>a{b:url(<![CDATA[) </style> url("
#define MARKDOWN "Content-Type: text/markdown\n\n```[a](`) [b]("
    check_replaced(MARKDOWN "c)", MARKDOWN "http://r/)");
    check_replaced(SVG "c)}", SVG "http://r/)}");
}

TEST(the_host_of_a_bare_part_may_replace_a_cid)
{
    g_autoptr(BasemailOptions) options = unit_options("type=text/html");
    g_autoptr(GBytes) input = g_bytes_new_static("<img src=cid:i>", strlen("<img src=cid:i>"));
    g_autoptr(BasemailResult) result = basemail_rewrite(options, input, replace_all, NULL, NULL);
    BasemailEdit edit;

    assert_true(basemail_result_get_edit(result, 0, &edit));
    assert_true(edit.offset == 9 && edit.length == 5 &&
                span_equal((Span){edit.text, edit.text_length}, SPAN("http://r/")));
    assert_false(basemail_result_get_edit(result, 1, &edit));
}

typedef struct {
    GCancellable *cancellable;
    int calls;
} Stopper;

static void stop(G_GNUC_UNUSED const BasemailReference *reference, void *data)
{
    Stopper *stopper = data;

    stopper->calls++;
    g_cancellable_cancel(stopper->cancellable);
}

static BasemailResult *rewrite_text(const char *text, GError **error)
{
    g_autoptr(GBytes) input = g_bytes_new(text, strlen(text));

    return basemail_rewrite(NULL, input, NULL, NULL, error);
}

TEST(a_field_that_is_no_base_makes_no_link_count)
{
    g_autoptr(BasemailResult) result = rewrite_text("Base: none\nLink: <g>\n\n<URL:g>\n", NULL);

    assert_int_equal(basemail_result_count(result, BASEMAIL_REASON_NO_BASE), 0);
}

TEST(a_long_base_is_refused_even_without_a_link)
{
    g_autofree char *path = unit_repeat("x", 9000);
    g_autofree char *text = g_strdup_printf("Base: <URL:http://a/%s>\n\nwords\n", path);
    g_autoptr(GError) error = NULL;

    assert_null(rewrite_text(text, &error));
    assert_string_equal(error->message, "past the base limit of 8192 bytes");
}

TEST(a_call_can_be_stopped)
{
    g_autoptr(GBytes) input = new_message();
    g_autoptr(BasemailOptions) options = basemail_options_new();
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    Stopper stopper = {cancellable, 0};
    GError *error = NULL;

    basemail_options_set_cancellable(options, cancellable);
    assert_false(basemail_visit(options, input, NULL, NULL, stop, &stopper, &error));
    assert_int_equal(stopper.calls, 1);
    assert_true(g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
    g_clear_error(&error);

    assert_null(basemail_list_entities(options, input, &error));
    assert_true(g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
    g_clear_error(&error);
    assert_null(basemail_rewrite(options, input, NULL, NULL, NULL));

    basemail_options_set_cancellable(options, NULL);
    assert_true(basemail_visit(options, input, NULL, NULL, NULL, NULL, NULL));
}

TEST(a_header_is_read_as_text)
{
    g_autoptr(GBytes) input = new_message();
    g_autofree char *subject = basemail_read_header(input, "SUBJECT");

    assert_string_equal(subject, "caf\303\251 au l\303\240it\tnow");
    assert_null(basemail_read_header(input, "Content-ID"));
}

TEST(enumerations_have_types)
{
    const GType types[] = {BASEMAIL_TYPE_SOURCE, BASEMAIL_TYPE_ACTION, BASEMAIL_TYPE_REASON,
                           BASEMAIL_TYPE_KIND};

    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        GEnumClass *class = g_type_class_ref(types[i]);
        guint last = (guint) class->maximum;
        const char *names[] = {basemail_source_name(last), basemail_action_name(last),
                               basemail_reason_name(last), basemail_kind_name(last)};

        assert_string_equal(g_enum_get_value(class, class->maximum)->value_nick, names[i]);
        assert_true(types[i] != BASEMAIL_TYPE_REASON || class->n_values == BASEMAIL_N_REASONS);
        g_type_class_unref(class);
    }
}

TEST(versions_can_be_checked)
{
    assert_true(BASEMAIL_CHECK_VERSION(0, 1, 7) && basemail_check_version(0, 1, 7));
    assert_true(basemail_check_version(BASEMAIL_MAJOR_VERSION, BASEMAIL_MINOR_VERSION,
                                       BASEMAIL_MICRO_VERSION));
    assert_false(basemail_check_version(BASEMAIL_MAJOR_VERSION, BASEMAIL_MINOR_VERSION,
                                        BASEMAIL_MICRO_VERSION + 1));
    assert_false(BASEMAIL_CHECK_VERSION(BASEMAIL_MAJOR_VERSION + 1, 0, 0) ||
                 basemail_check_version(BASEMAIL_MAJOR_VERSION + 1, 0, 0));
}

static void count_warning(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                          G_GNUC_UNUSED const char *text, void *count)
{
    ++*(int *)count;
}

TEST(a_wrong_argument_is_warned_of)
{
    int count = 0;
    guint handler = g_log_set_handler("basemail", G_LOG_LEVEL_CRITICAL, count_warning, &count);

    assert_null(basemail_rewrite(NULL, NULL, NULL, NULL, NULL));
    assert_null(basemail_url_new(NULL, BASEMAIL_RULES_AUTO));
    assert_false(basemail_options_set_base(NULL, "http://a/", NULL));
    assert_int_equal(count, 3);
    g_log_remove_handler("basemail", handler);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(listed_entities_outlast_their_input),
        cmocka_unit_test(a_reference_says_whether_a_replacement_counts),
        cmocka_unit_test(a_replacement_never_joins_lines_of_different_quotations),
        cmocka_unit_test(a_replacement_never_opens_or_closes_a_block),
        cmocka_unit_test(the_host_of_a_bare_part_may_replace_a_cid),
        cmocka_unit_test(a_field_that_is_no_base_makes_no_link_count),
        cmocka_unit_test(a_long_base_is_refused_even_without_a_link),
        cmocka_unit_test(a_call_can_be_stopped),
        cmocka_unit_test(a_header_is_read_as_text),
        cmocka_unit_test(enumerations_have_types),
        cmocka_unit_test(versions_can_be_checked),
        cmocka_unit_test(a_wrong_argument_is_warned_of),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
