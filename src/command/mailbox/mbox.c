#include "mailbox/mbox.h"

#include "bytes/search.h"
#include "mime/field.h"
#include "mime/header-lines.h"
#include "mime/header.h"

#define LINE_FEED_FROM SPAN("\nFrom ")

/* A sender chooses the Content-Length, so it is followed only this far past a separator. */
#define MOST_LOOKAHEAD ((size_t)16 << 20)

static Span skip_preamble(Span text)
{
    if (span_starts(text, SPAN("From ")))
        return text;
    return span_between(header_skip_blank_lines(span_head(text, SEPARATOR_WINDOW / 2)).data,
                        span_end(text));
}

bool mbox_opens(Span text)
{
    return separator_opens(skip_preamble(text));
}

Span mbox_find_field(Span message, Span name)
{
    Span rest = skip_preamble(message);
    const char *end = header_find_blank_line(rest);
    const char *found = search_text_nocase(rest.data, end, name);

    return found < end ? span_between(found + 1, search_next_line(found + 1, end)) : SPAN("");
}

Span mbox_find_body(Span message)
{
    Span rest = skip_preamble(message);

    rest = span_between(header_find_blank_line(rest), span_end(rest));
    span_take_line(&rest);
    return rest;
}

/* The offset in @message at which its Content-Length says that it ends, or 0. */
static guint64 declared_end(Span message)
{
    Span field = mbox_find_field(message, MBOX_LENGTH_FIELD);
    guint64 length = 0;

    if (field.length == 0 || !field_number(field, &length))
        return 0;
    return (guint64)(mbox_find_body(message).data - message.data) + length;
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
    guint64 declared =
        search->has_length && !search->headless ? declared_end(span_head(text, separator)) : 0;

    search->length_overshoots = declared > separator;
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
    for (; (at = search_either_line(at, end, LINE_FEED_FROM, MBOX_LENGTH_FIELD)) < end; at++) {
        size_t start = (size_t)(at + 1 - text.data);

        if (at[1] != 'F') {
            search->has_length = true;
            continue;
        }
        if (!at_end && text.length - start < SEPARATOR_WINDOW)
            return want(search, start - 1, start + SEPARATOR_WINDOW);
        if (separator_opens(span_skip(text, start)))
            return apply_content_length(text, start, at_end, search);
    }
    if (at_end)
        return text.length;

    /* The name of that field may be cut in two. */
    search->has_length |= span_has(span_skip(text, text.length - MBOX_LENGTH_FIELD.length), '\n');
    return want(search, text.length - LINE_FEED_FROM.length, text.length + 1);
}

Span mbox_find_uid_validity(Span message)
{
    Span field = mbox_find_field(message, SPAN("\nx-imapbase:"));

    if (field.length == 0)
        field = mbox_find_field(message, SPAN("\nx-imap:"));
    if (field.length == 0)
        return field;

    Span value = field_value(field);
    size_t digits = 0;

    while (digits < value.length && g_ascii_isdigit(value.data[digits]))
        digits++;
    return span_head(value, digits <= strlen("4294967295") ? digits : 0);
}
