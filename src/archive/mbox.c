#include "archive/mbox.h"

#include "bytes/search.h"
#include "mime/field.h"

#define LINE_FEED_FROM SPAN("\nFrom ")

/* A sender chooses the Content-Length, so it is followed only this far past a separator. */
#define MOST_LOOKAHEAD ((size_t)16 << 20)

static Span skip_preamble(Span text)
{
    text = span_skip_bom(text);

    const char *first = skip_spaces(text.data, span_end(span_head(text, SEPARATOR_WINDOW / 2)));
    return span_between(search_line_start(text.data, first), span_end(text));
}

bool mbox_opens(Span text)
{
    return separator_opens(skip_preamble(text));
}

/* The offset in @message at which its Content-Length says that it ends, or 0. */
static guint64 declared_end(Span message)
{
    Span rest = skip_preamble(message);
    const char *limit = search_text(rest.data, span_end(rest), SPAN("\n\n"));
    const char *found = search_text_nocase(rest.data, limit, SPAN("\ncontent-length:"));
    guint64 length = 0;

    if (found == limit ||
        !field_number(span_between(found + 1, search_next_line(found + 1, limit)), &length))
        return 0;
    while (rest.length > 0 && !span_starts_with_line_end(span_take_line(&rest)))
        continue;
    return rest.data > found + 1 ? (guint64)(rest.data - message.data) + length : 0;
}

static size_t want(MboxSearch *search, size_t searched, size_t wanted)
{
    search->searched = searched;
    search->wanted = wanted;
    return 0;
}

/* In mboxcl2 a body may hold whole separators. Only a length that lands on one is believed. */
static size_t apply_content_length(Span text, size_t separator, bool at_end, MboxSearch *search)
{
    guint64 declared = search->headless ? 0 : declared_end(span_head(text, separator));

    if (declared <= separator || declared - separator > MOST_LOOKAHEAD)
        return separator;

    size_t wanted = (size_t)declared + MBOX_OPENING_SIZE;
    if (!at_end && text.length < wanted)
        return want(search, separator - 1, wanted);
    if (declared > text.length)
        return separator;

    Span rest = span_skip(text, (size_t)declared);
    for (int blank = 0; blank < 2 && span_starts_with_line_end(rest); blank++)
        span_take_line(&rest);
    if (rest.length == 0 || (rest.data[-1] == '\n' && separator_opens(rest)))
        return text.length - rest.length;
    return separator;
}

size_t mbox_find_end(Span text, bool at_end, MboxSearch *search)
{
    const char *end = span_end(text);
    const char *at = text.data + search->searched;

    if (!at_end && text.length < MBOX_OPENING_SIZE)
        return want(search, search->searched, MBOX_OPENING_SIZE);
    if (search->searched == 0 && !search->headless)
        at = skip_preamble(text).data;
    for (; (at = search_text(at, end, LINE_FEED_FROM)) < end; at++) {
        size_t start = (size_t)(at + 1 - text.data);

        if (!at_end && text.length - start < SEPARATOR_WINDOW)
            return want(search, start - 1, start + SEPARATOR_WINDOW);
        if (separator_opens(span_skip(text, start)))
            return apply_content_length(text, start, at_end, search);
    }
    return at_end ? text.length
                  : want(search, text.length - LINE_FEED_FROM.length, text.length + 1);
}
