/* library basemail|peer MBOX: times one library over messages that are already in memory. */
#include "peer.h"
#include "timing.h"

#include <basemail.h>

/* The driver quotes every other line that starts with "From ". */
static GPtrArray *split(GBytes *mbox)
{
    GPtrArray *messages = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    gsize size = 0;
    const char *text = g_bytes_get_data(mbox, &size);

    for (gsize start = 0, end = 0; start < size; start = end) {
        const char *next = memmem(text + start, size - start, "\nFrom ", 6);
        gsize header = start + strcspn(text + start, "\n") + 1;

        end = next != NULL ? (gsize)(next + 1 - text) : size;
        g_ptr_array_add(messages, g_bytes_new_from_bytes(mbox, header, end - header));
    }
    return messages;
}

static void run_basemail(void *message, G_GNUC_UNUSED void *data)
{
    g_autoptr(BasemailResult) result = basemail_rewrite(NULL, message, NULL, NULL, NULL);

    if (result != NULL)
        g_bytes_unref(basemail_result_get_bytes(result, NULL));
}

static void run_peer(void *message, G_GNUC_UNUSED void *data)
{
    GMimeStream *in = g_mime_stream_mem_new_with_buffer(g_bytes_get_data(message, NULL),
                                                        g_bytes_get_size(message));
    GMimeParser *parser = g_mime_parser_new_with_stream(in);
    GMimeStream *out = g_mime_stream_mem_new();

    peer_rewrite(parser, out);
    g_object_unref(out);
    g_object_unref(parser);
    g_object_unref(in);
}

int main(int argc, char **argv)
{
    char *text = NULL;
    gsize size = 0;

    if (argc != 3 || !g_file_get_contents(argv[2], &text, &size, NULL))
        return 1;
    peer_start();

    g_autoptr(GBytes) mbox = g_bytes_new_take(text, size);
    g_autoptr(GPtrArray) messages = split(mbox);
    gint64 started = g_get_monotonic_time();

    g_ptr_array_foreach(messages, strcmp(argv[1], "peer") == 0 ? run_peer : run_basemail, NULL);
    return report_seconds(started);
}
