#include "scan/text/uuencode.h"

#include "bytes/search.h"
#include "mime/uuencode.h"

/* An "M", which counts 45 bytes, and 60 characters. Some encoders add a checksum character. */
#define FULL_LINE_LENGTH 61

/* The later messages of a file that was posted in pieces have no "begin". */
static bool is_in_full_line(Span text, const char *at)
{
    const char *earliest = at - MIN(at - text.data, FULL_LINE_LENGTH + 1);
    const char *start = search_line_start(earliest, at);

    if (*start != 'M' || (start > text.data && start[-1] != '\n'))
        return false;

    Span rest = span_head(span_between(start, span_end(text)), FULL_LINE_LENGTH + 3);
    Span line = span_chomp(span_take_line(&rest));

    for (size_t i = 0; i < line.length; i++) {
        if (line.data[i] < ' ' || line.data[i] > '`')
            return false;
    }
    return line.length == FULL_LINE_LENGTH || line.length == FULL_LINE_LENGTH + 1;
}

bool uuencoded_blocks_touch(UuencodedBlocks *blocks, Span url)
{
    const char *last = url.length > 0 ? span_end(url) - 1 : url.data;

    if (blocks->block.data == NULL)
        blocks->block = uuencode_find_block(blocks->text, blocks->text.data);
    while (blocks->block.length > 0 && span_end(blocks->block) <= url.data)
        blocks->block = uuencode_find_block(blocks->text, span_end(blocks->block));
    if (blocks->block.data <= last)
        return true;
    for (const char *at = url.data; !is_in_full_line(blocks->text, at); at++) {
        if ((at = search_byte(at, last, '\n')) == last)
            return false;
    }
    return true;
}
