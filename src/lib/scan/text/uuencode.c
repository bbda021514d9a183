#include "scan/text/uuencode.h"

#include "bytes/search.h"

#define OPENING SPAN("begin ")

/* An "M", which counts 45 bytes, and 60 characters. Some encoders add a checksum character. */
#define FULL_LINE_LENGTH 61

/* "begin MODE NAME", with the mode in octal. */
static bool opens_block(Span line)
{
    Span rest = span_skip(line, OPENING.length);
    size_t digits = 0;

    while (digits < rest.length && rest.data[digits] >= '0' && rest.data[digits] <= '7')
        digits++;
    return digits >= 3 && digits <= 6 && span_starts(span_skip(rest, digits), SPAN(" "));
}

/* A block that was cut short has no "end", so a blank line ends one too. */
static const char *find_block_end(Span rest)
{
    while (rest.length > 0) {
        Span line = span_trim_end(span_take_line(&rest));

        if (line.length == 0 || span_equal(line, SPAN("end")))
            break;
    }
    return rest.data;
}

/* An empty span at the end of @text if there is no block from @from on. */
static Span find_block(Span text, const char *from)
{
    const char *start = span_skip_bom(text).data;
    const char *end = span_end(text);

    for (const char *at = from; (at = search_text(at, end, OPENING)) < end; at++) {
        if ((at == start || at[-1] == '\n') && opens_block(span_between(at, end)))
            return span_between(at, find_block_end(span_between(at, end)));
    }
    return (Span){end, 0};
}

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

static bool covers(UuencodedBlocks *blocks, const char *at)
{
    if (blocks->block.data == NULL)
        blocks->block = find_block(blocks->text, blocks->text.data);
    while (blocks->block.length > 0 && span_end(blocks->block) <= at)
        blocks->block = find_block(blocks->text, span_end(blocks->block));
    return blocks->block.data <= at || is_in_full_line(blocks->text, at);
}

bool uuencoded_blocks_touch(UuencodedBlocks *blocks, Span url)
{
    return covers(blocks, url.data) || (url.length > 0 && covers(blocks, span_end(url) - 1));
}
