/* For hosts that hold a GMimeMessage, and so have started GMime themselves. */
#include <basemail.h>

static GBytes *write_message(GMimeMessage *message, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    GMimeStream *stream = g_mime_stream_mem_new_with_byte_array(bytes);

    g_mime_stream_mem_set_owner(GMIME_STREAM_MEM(stream), FALSE);

    ssize_t written = g_mime_object_write_to_stream(GMIME_OBJECT(message), NULL, stream);
    g_object_unref(stream);
    if (written >= 0)
        return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
    g_set_error_literal(error, BASEMAIL_ERROR, BASEMAIL_ERROR_UNSUPPORTED,
                        "GMime cannot write the message");
    return NULL;
}

static GMimeMessage *parse_message(GBytes *bytes, GError **error)
{
    GMimeStream *stream =
        g_mime_stream_mem_new_with_buffer(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    GMimeParser *parser = g_mime_parser_new_with_stream(stream);
    GMimeMessage *message = g_mime_parser_construct_message(parser, NULL);

    g_object_unref(parser);
    g_object_unref(stream);
    if (message == NULL)
        g_set_error_literal(error, BASEMAIL_ERROR, BASEMAIL_ERROR_UNSUPPORTED,
                            "GMime cannot parse the rewritten message");
    return message;
}

GMimeMessage *basemail_rewrite_gmime(const BasemailOptions *options, GMimeMessage *message,
                                     GError **error)
{
    g_return_val_if_fail(GMIME_IS_MESSAGE(message), NULL);

    g_autoptr(GBytes) input = write_message(message, error);
    g_autoptr(BasemailResult) result =
        input != NULL ? basemail_rewrite(options, input, NULL, NULL, error) : NULL;

    if (result == NULL)
        return NULL;
    if (!basemail_result_is_changed(result))
        return g_object_ref(message);

    g_autoptr(GBytes) output = basemail_result_get_bytes(result, error);
    return output != NULL ? parse_message(output, error) : NULL;
}
