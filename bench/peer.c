#include "peer.h"

#include <libxml/HTMLparser.h>
#include <libxml/HTMLtree.h>
#include <libxml/uri.h>

static const char *const url_attributes[] = {"href", "src", "background", "action", NULL};

static char *read_base(GMimeObject *object, const char *outer)
{
    const char *value = g_mime_object_get_header(object, "Base");

    if (value == NULL)
        return g_strdup(outer);
    if (g_ascii_strncasecmp(value, "<URL:", 5) == 0)
        value += 5;
    return g_strndup(value, strcspn(value, ">"));
}

static void resolve_attributes(xmlNode *node, const char *base)
{
    for (xmlAttr *attribute = node->properties; attribute != NULL; attribute = attribute->next) {
        if (attribute->children == NULL ||
            !g_strv_contains(url_attributes, (const char *)attribute->name))
            continue;

        xmlChar *url = xmlBuildURI(attribute->children->content, (const xmlChar *)base);
        if (url != NULL)
            xmlSetProp(node, attribute->name, url);
        xmlFree(url);
    }
}

static void resolve_nodes(xmlNode *node, const char *base)
{
    for (; node != NULL; node = node->next) {
        if (node->type == XML_ELEMENT_NODE) {
            resolve_attributes(node, base);
            resolve_nodes(node->children, base);
        }
    }
}

static void replace_content(GMimePart *part, htmlDocPtr document)
{
    xmlChar *text = NULL;
    int length = 0;

    htmlDocDumpMemoryFormat(document, &text, &length, 0);

    GMimeStream *stream = g_mime_stream_mem_new_with_buffer((const char *)text, (size_t)length);
    GMimeDataWrapper *content =
        g_mime_data_wrapper_new_with_stream(stream, GMIME_CONTENT_ENCODING_DEFAULT);

    g_mime_part_set_content(part, content);
    g_object_unref(content);
    g_object_unref(stream);
    xmlFree(text);
}

static void rewrite_html(GMimePart *part, const char *base)
{
    GMimeStream *stream = g_mime_stream_mem_new();

    g_mime_data_wrapper_write_to_stream(g_mime_part_get_content(part), stream);

    GByteArray *bytes = g_mime_stream_mem_get_byte_array(GMIME_STREAM_MEM(stream));
    htmlDocPtr document =
        htmlReadMemory((const char *)bytes->data, (int)bytes->len, NULL,
                       g_mime_object_get_content_type_parameter(GMIME_OBJECT(part), "charset"),
                       HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET);

    if (document != NULL) {
        resolve_nodes(document->children, base);
        replace_content(part, document);
        xmlFreeDoc(document);
    }
    g_object_unref(stream);
}

static void rewrite_object(GMimeObject *object, const char *outer)
{
    if (object == NULL)
        return;

    g_autofree char *base = read_base(object, outer);

    if (GMIME_IS_MESSAGE(object)) {
        rewrite_object(g_mime_message_get_mime_part(GMIME_MESSAGE(object)), base);
    } else if (GMIME_IS_MESSAGE_PART(object)) {
        rewrite_object(GMIME_OBJECT(g_mime_message_part_get_message(GMIME_MESSAGE_PART(object))),
                       base);
    } else if (GMIME_IS_MULTIPART(object)) {
        for (int i = 0; i < g_mime_multipart_get_count(GMIME_MULTIPART(object)); i++)
            rewrite_object(g_mime_multipart_get_part(GMIME_MULTIPART(object), i), base);
    } else if (base != NULL && GMIME_IS_PART(object) &&
               g_mime_part_get_content(GMIME_PART(object)) != NULL &&
               g_mime_content_type_is_type(g_mime_object_get_content_type(object), "text",
                                           "html")) {
        rewrite_html(GMIME_PART(object), base);
    }
}

static void ignore_error(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *format, ...)
{
}

void peer_start(void)
{
    g_mime_init();
    xmlSetGenericErrorFunc(NULL, ignore_error);
}

gboolean peer_rewrite(GMimeParser *parser, GMimeStream *out)
{
    GMimeMessage *message = g_mime_parser_construct_message(parser, NULL);

    if (message == NULL)
        return FALSE;

    g_autofree char *separator = g_mime_parser_get_mbox_marker(parser);
    if (separator != NULL)
        g_mime_stream_printf(out, "%s\n", separator);
    rewrite_object(GMIME_OBJECT(message), NULL);
    g_mime_object_write_to_stream(GMIME_OBJECT(message), NULL, out);
    g_object_unref(message);
    return TRUE;
}
