/* peer-filter MBOX: the C peer, from a file to standard output. */
#include "peer.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    g_autoptr(GMappedFile) file = argc == 2 ? g_mapped_file_new(argv[1], FALSE, NULL) : NULL;

    if (file == NULL)
        return 1;
    peer_start();

    /* Parts then stay in the mapping, which is the fastest way to use GMime's parser. */
    GByteArray bytes = {(guint8 *)g_mapped_file_get_contents(file),
                        (guint)g_mapped_file_get_length(file)};
    GMimeStream *in = g_mime_stream_mem_new_with_byte_array(&bytes);
    GMimeParser *parser = g_mime_parser_new_with_stream(in);

    g_mime_stream_mem_set_owner(GMIME_STREAM_MEM(in), FALSE);
    g_mime_parser_set_format(parser, GMIME_FORMAT_MBOX);

    static char buffer[128 << 10];
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);

    GByteArray *written = g_byte_array_new();
    GMimeStream *out = g_mime_stream_mem_new_with_byte_array(written);

    /* GMime's file streams seek or flush at every write; this way it writes in large blocks. */
    while (!g_mime_parser_eos(parser) && peer_rewrite(parser, out)) {
        fwrite(written->data, 1, written->len, stdout);
        g_byte_array_set_size(written, 0);
        g_mime_stream_reset(out);
    }
    return !g_mime_parser_eos(parser) || fclose(stdout) != 0;
}
