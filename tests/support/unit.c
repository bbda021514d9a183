#include "support/unit.h"

GBytes *unit_rewrite(const BasemailOptions *options, Span text)
{
    g_autoptr(GBytes) input = g_bytes_new(text.data, text.length);
    g_autoptr(GError) error = NULL;
    g_autoptr(BasemailResult) result = basemail_rewrite(options, input, NULL, NULL, &error);

    if (result == NULL)
        fail_msg("refused: %s", error->message);
    return basemail_result_get_bytes(result, NULL);
}

char *unit_rewrite_string(const BasemailOptions *options, const char *text)
{
    g_autoptr(GBytes) output = unit_rewrite(options, span_of_string(text));
    gsize size = 0;
    const char *data = g_bytes_get_data(output, &size);

    return g_strndup(size > 0 ? data : "", size);
}

static void apply(BasemailOptions *options, const char *name, const char *value)
{
    if (strcmp(name, "base") == 0)
        assert_true(basemail_options_set_base(options, value, NULL));
    else if (strcmp(name, "base-header") == 0)
        assert_true(basemail_options_add_base_header(options, value, NULL));
    else if (strcmp(name, "header") == 0)
        assert_true(basemail_options_add_url_header(options, value, NULL));
    else if (strcmp(name, "scheme") == 0)
        assert_true(basemail_options_allow_scheme(options, value, NULL));
    else if (strcmp(name, "default-scheme") == 0)
        assert_true(basemail_options_set_default_scheme(options, value, NULL));
    else if (strcmp(name, "type") == 0)
        basemail_options_set_content_type(options, value);
    else if (strcmp(name, "rfc1808") == 0)
        basemail_options_set_rules(options, BASEMAIL_RULES_RFC1808);
    else if (strcmp(name, "rfc3986") == 0)
        basemail_options_set_rules(options, BASEMAIL_RULES_RFC3986);
    else if (strcmp(name, "attachments") == 0)
        basemail_options_set_attachments(options, TRUE);
    else if (strcmp(name, "no-keep-dkim") == 0)
        basemail_options_set_keep_dkim(options, FALSE);
    else if (strcmp(name, "strip-base") == 0)
        basemail_options_set_strip_base(options, TRUE);
    else if (strcmp(name, "strip-tracking") == 0)
        basemail_options_set_strip_tracking(options, TRUE);
    else
        fail_msg("no option %s", name);
}

BasemailOptions *unit_options(const char *words)
{
    BasemailOptions *options = basemail_options_new();
    g_auto(GStrv) list = g_strsplit(words != NULL ? words : "", " ", -1);

    for (char **word = list; *word != NULL; word++) {
        g_auto(GStrv) pair = g_strsplit(*word, "=", 2);

        apply(options, pair[0], pair[1]);
    }
    return options;
}

char *unit_repeat(const char *text, size_t count)
{
    GString *repeated = g_string_new(NULL);

    while (count-- > 0)
        g_string_append(repeated, text);
    return g_string_free(repeated, FALSE);
}

GMimeMessage *unit_parse(Span text)
{
    GMimeStream *stream = g_mime_stream_mem_new_with_buffer(text.data, text.length);
    GMimeParser *parser = g_mime_parser_new_with_stream(stream);
    GMimeMessage *message = g_mime_parser_construct_message(parser, NULL);

    g_object_unref(parser);
    g_object_unref(stream);
    return message;
}

GByteArray *unit_body(GMimeObject *object, bool decoded)
{
    GByteArray *bytes = g_byte_array_sized_new(1);
    GMimeStream *stream = g_mime_stream_mem_new_with_byte_array(bytes);
    GMimeDataWrapper *content = GMIME_IS_PART(object) ? GMIME_PART(object)->content : NULL;

    g_mime_stream_mem_set_owner(GMIME_STREAM_MEM(stream), FALSE);
    if (content != NULL && decoded)
        g_mime_data_wrapper_write_to_stream(content, stream);
    else if (content != NULL)
        g_mime_stream_write_to_stream(content->stream, stream);
    g_object_unref(stream);
    return bytes;
}
