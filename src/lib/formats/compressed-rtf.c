#include "formats/compressed-rtf.h"

#include "formats/little-endian.h"

#define WINDOW_SIZE 4096
#define SHORTEST_COPY 2

/* The format starts its window with this text. */
#define PRELOADED                                                                                  \
    "{\\rtf1\\ansi\\mac\\deff0\\deftab720{\\fonttbl;}{\\f0\\fnil \\froman \\fswiss \\fmodern "     \
    "\\fscript \\fdecor MS Sans SerifSymbolArialTimes New RomanCourier{\\colortbl\\red0\\green0"   \
    "\\blue0\r\n\\par \\pard\\plain\\f0\\fs20\\b\\i\\u\\tab\\tx"

typedef struct {
    char bytes[WINDOW_SIZE];
    size_t next;
} Window;

static void put(Window *window, char byte, Buffer *out)
{
    window->bytes[window->next] = byte;
    window->next = (window->next + 1) % WINDOW_SIZE;
    buffer_append_byte(out, byte);
}

/* Each bit of a control byte announces a byte as it is, or a copy from the window. */
static bool expand(ByteReader *reader, Buffer *out)
{
    Window window = {PRELOADED, sizeof PRELOADED - 1};

    for (guint32 control = 1; !out->memory->exhausted; control >>= 1) {
        if (control == 1)
            control = 0x100 | byte_reader_number(reader, 1);

        guint32 first = byte_reader_number(reader, 1);
        guint32 second = control & 1 ? byte_reader_number(reader, 1) : 0;
        size_t from = first << 4 | second >> 4;

        if (reader->is_damaged || (control & 1 && from == window.next))
            break;
        if (!(control & 1))
            put(&window, (char)first, out);
        for (size_t i = 0; control & 1 && i < (second & 0xF) + SHORTEST_COPY; i++)
            put(&window, window.bytes[(from + i) % WINDOW_SIZE], out);
    }
    return !reader->is_damaged;
}

bool compressed_rtf_read(Span compressed, Buffer *out)
{
    ByteReader reader = {compressed, false};

    /* The sizes before the method and the checksum after it repeat what TNEF has checked. */
    byte_reader_take(&reader, 8);

    Span method = byte_reader_take(&reader, 4);
    byte_reader_take(&reader, 4);
    if (!span_equal(method, SPAN("MELA")))
        return span_equal(method, SPAN("LZFu")) && expand(&reader, out);
    buffer_append(out, reader.rest);
    return !reader.is_damaged;
}
