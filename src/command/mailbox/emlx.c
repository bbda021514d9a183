#include "mailbox/emlx.h"

#include "mime/field.h"

#define MOST_DIGITS 10
#define PROPERTIES_OPENING 16

bool emlx_read_frame(Span opening, EmlxFrame *frame)
{
    const char *end = span_end(opening);
    const char *at = opening.data;
    guint64 count = 0;

    for (; at < end && at - opening.data < MOST_DIGITS && g_ascii_isdigit(*at); at++)
        count = count * 10 + (guint64)(*at - '0');

    const char *line_feed = skip_blanks(at, end);
    if (at == opening.data || line_feed == end || *line_feed != '\n' || count > G_MAXINT)
        return false;

    size_t width = (size_t)(line_feed - opening.data);
    *frame = (EmlxFrame){width + 1, line_feed > at ? width : 0, (size_t)count};

    Span message = span_skip(opening, frame->line_length);
    return count > 0 && (field_name(message).length > 0 || span_starts(message, SPAN("From ")));
}

bool emlx_check_frame(const EmlxFrame *frame, Input *input, bool *fits, GError **error)
{
    size_t end = frame->line_length + frame->count;

    if (!input_fill(input, end + PROPERTIES_OPENING, error))
        return false;

    Span rest = span_trim(span_skip(input_peek(input), end));
    *fits =
        input_peek(input).length >= end && (rest.length == 0 || span_starts(rest, SPAN("<?xml")));
    return true;
}

char *emlx_make_count_line(const EmlxFrame *frame, size_t length)
{
    return g_strdup_printf("%-*zu\n", (int)frame->width, length);
}
