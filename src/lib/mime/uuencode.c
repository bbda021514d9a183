#include "mime/uuencode.h"

#include "bytes/search.h"
#include "mime/gmime.h"

#define OPENING SPAN("begin ")
#define CLOSING SPAN("end")
/* A line's first character counts up to 63 bytes, which take four characters for each three. */
#define MOST_LINE_BYTES 63
#define MOST_LINE_CHARACTERS (1 + MOST_LINE_BYTES / 3 * 4)

/* The length of "begin MODE ", with the mode in octal; 0 if @line does not start so. */
static size_t measure_opening(Span line)
{
    Span rest = span_skip(line, OPENING.length);
    size_t digits = 0;

    while (digits < rest.length && rest.data[digits] >= '0' && rest.data[digits] <= '7')
        digits++;
    return digits >= 3 && digits <= 6 && span_starts(span_skip(rest, digits), SPAN(" "))
               ? OPENING.length + digits + 1
               : 0;
}

static Span take_line(Span *rest)
{
    return span_trim_end(span_take_line(rest));
}

/*
 * A block that was cut short has no "end", so a blank line ends one too. But the last line of a
 * whole block counts no bytes, and some encoders write that as a space.
 */
static const char *find_block_end(Span rest)
{
    while (rest.length > 0) {
        Span line = take_line(&rest);
        Span after = rest;

        if (line.length == 0)
            return span_equal(take_line(&after), CLOSING) ? after.data : rest.data;
        if (span_equal(line, CLOSING))
            break;
    }
    return rest.data;
}

Span uuencode_find_block(Span text, const char *from)
{
    const char *start = span_skip_bom(text).data;
    const char *end = span_end(text);

    for (const char *at = from; (at = search_text(at, end, OPENING)) < end; at++) {
        if ((at == start || at[-1] == '\n') && measure_opening(span_between(at, end)) > 0)
            return span_between(at, find_block_end(span_between(at, end)));
    }
    return (Span){end, 0};
}

Span uuencode_name(Span block)
{
    Span line = span_take_line(&block);

    return span_trim(span_skip(line, measure_opening(line)));
}

/* GMime takes any byte for a digit, so it gets only checked lines, with their lost spaces back. */
static bool decode_line(Span line, __typeof__(&g_mime_encoding_uudecode_step) step, Buffer *out)
{
    size_t count = (size_t)((*line.data - ' ') & MOST_LINE_BYTES);
    size_t length = 1 + (count + 2) / 3 * 4;
    guchar padded[MOST_LINE_CHARACTERS];
    guchar bytes[MOST_LINE_CHARACTERS];
    int state = GMIME_UUDECODE_STATE_BEGIN;
    guint32 saved = 0;

    /* Some encoders add a checksum character. */
    if (line.length > length + 1)
        return false;
    for (size_t i = 0; i < length; i++) {
        padded[i] = i < line.length ? (guchar)line.data[i] : ' ';
        if (padded[i] < ' ' || padded[i] > '`')
            return false;
    }
    buffer_append(out, (Span){(const char *)bytes, step(padded, length, bytes, &state, &saved)});
    return true;
}

bool uuencode_decode(Span block, Buffer *out)
{
    __auto_type step = GMIME(g_mime_encoding_uudecode_step);

    span_take_line(&block);
    while (block.length > 0) {
        Span line = take_line(&block);

        if (span_equal(line, CLOSING))
            return true;
        if (line.length > 0 && !decode_line(line, step, out))
            break;
    }
    return false;
}
