/*
 * Calls every function that release 0.2.0 added, as its manual describes, and asserts each answer.
 * It stands for programs that users have written, so it changes only as they would have to.
 */
#include <basemail.h>

static const char message[] = "Message-ID: <one@example.org>\n"
                              "Subject: =?utf-8?q?caf=C3=A9?=\n"
                              "Content-Type: multipart/related; boundary=x\n"
                              "\n"
                              "--x\n"
                              "Content-Type: text/html; charset=utf-8\n"
                              "\n"
                              "<a href=//a/g>Go  on</a><img src=cid:logo alt=Logo>\n"
                              "--x\n"
                              "Content-Type: image/png; name=logo.png\n"
                              "Content-ID: <logo>\n"
                              "Content-Transfer-Encoding: base64\n"
                              "\n"
                              "AAEC\n"
                              "--x--\n";

static void check_references(GBytes *input)
{
    g_autolist(BasemailReference) references = basemail_list_references(NULL, input, NULL);
    g_autoptr(BasemailReference) link = basemail_reference_copy(references->data);
    const BasemailReference *image = references->next->data;

    g_assert_cmpstr(link->url, ==, "https://a/g");
    g_assert_cmpstr(link->text, ==, "Go on");
    g_assert_cmpstr(link->message_id, ==, "one@example.org");
    g_assert_cmpstr(basemail_kind_name(link->kind), ==, "link");
    g_assert_true(link->reason == BASEMAIL_REASON_NO_BASE && link->replaceable);
    g_assert_cmpstr(image->target, ==, "2");
    g_assert_true(image->kind == BASEMAIL_KIND_IMAGE && !image->replaceable);
}

static void check_entities(GBytes *input)
{
    g_autolist(BasemailEntity) entities = basemail_list_entities(NULL, input, NULL);
    g_autoptr(BasemailEntity) image = basemail_entity_copy(g_list_nth_data(entities, 2));
    g_autoptr(GBytes) content = basemail_entity_get_content(image, NULL);
    g_autofree char *subject = basemail_read_header(input, "SUBJECT");

    g_assert_cmpuint(g_list_length(entities), ==, 3);
    g_assert_cmpstr(image->filename, ==, "logo.png");
    g_assert_cmpstr(image->content_id, ==, "logo");
    g_assert_cmpmem(g_bytes_get_data(content, NULL), g_bytes_get_size(content), "\0\1\2", 3);
    g_assert_cmpstr(subject, ==, "caf\303\251");
}

static void check_edits(GBytes *input)
{
    g_autoptr(BasemailOptions) options = basemail_options_new();
    BasemailEdit edit;

    basemail_options_set_count_all(options, TRUE);
    basemail_options_set_cancellable(options, NULL);
    g_assert_true(basemail_options_set_default_scheme(options, "http", NULL));

    g_autoptr(BasemailResult) result = basemail_rewrite(options, input, NULL, NULL, NULL);
    g_assert_true(basemail_result_get_edit(result, 0, &edit));
    g_assert_true(g_str_has_prefix(message + edit.offset + edit.length, "//a/g"));
    g_assert_cmpmem(edit.text, edit.text_length, "http:", 5);
    g_assert_false(basemail_result_get_edit(result, 1, &edit));
    for (int reason = 0; reason < BASEMAIL_N_REASONS; reason++)
        g_assert_cmpuint(basemail_result_count(result, (BasemailReason)reason), ==, reason == 0);
}

static void check_page(GBytes *input)
{
    char *omissions = NULL;
    g_autoptr(GBytes) page =
        basemail_render_page(NULL, input, BASEMAIL_PAGE_NO_HEADERS, &omissions, NULL);
    gsize size = 0;
    const char *html = g_bytes_get_data(page, &size);

    g_assert_null(omissions);
    g_assert_nonnull(g_strstr_len(html, (gssize)size, "data:image/png;base64,AAEC"));
}

static void check_types(void)
{
    const GType enumerations[] = {
        BASEMAIL_TYPE_ERROR,  BASEMAIL_TYPE_RULES,  BASEMAIL_TYPE_COMPONENT, BASEMAIL_TYPE_SOURCE,
        BASEMAIL_TYPE_ACTION, BASEMAIL_TYPE_REASON, BASEMAIL_TYPE_KIND};

    for (size_t i = 0; i < G_N_ELEMENTS(enumerations); i++)
        g_assert_true(G_TYPE_IS_ENUM(enumerations[i]));
    g_assert_true(G_TYPE_IS_FLAGS(BASEMAIL_TYPE_PAGE_FLAGS));
    g_assert_true(G_TYPE_IS_BOXED(BASEMAIL_TYPE_ENTITY));
    g_assert_true(G_TYPE_IS_BOXED(BASEMAIL_TYPE_REFERENCE));
}

int main(void)
{
    g_autoptr(GBytes) input = g_bytes_new_static(message, sizeof message - 1);

    G_STATIC_ASSERT(BASEMAIL_CHECK_VERSION(0, 2, 0));
    g_assert_true(basemail_check_version(0, 2, 0));
    check_references(input);
    check_entities(input);
    check_edits(input);
    check_page(input);
    check_types();
    return 0;
}
