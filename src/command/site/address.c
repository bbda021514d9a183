#include "site/address.h"

#include "mime/field.h"

#define LONGEST_FIELD 4000

/* Appends what is inside a quoted string or a comment, without its backslashes. */
static void append_inside(Span text, char closing, Buffer *out)
{
    text = span_skip(text, 1);
    text.length -= text.length > 0 && text.data[text.length - 1] == closing ? 1 : 0;
    for (size_t i = 0; i < text.length; i++) {
        i += text.data[i] == '\\' && i + 1 < text.length ? 1 : 0;
        buffer_append_byte(out, text.data[i]);
    }
}

/* Whether an address in angle brackets starts at @at. Its end is then in *@closing. */
static bool opens_address(const char *at, const char *end, const char **closing)
{
    *closing = *at == '<' ? search_any(at + 1, end, "<>") : end;
    return *at == '<' && (*closing == end || **closing == '>');
}

bool address_read_first(Span value, Buffer *name, Buffer *address)
{
    value = span_head(value, LONGEST_FIELD);

    const char *end = span_end(value);
    const char *at = value.data;
    const char *next = end;
    bool opens_group = span_has(value, ';');
    bool is_address = false; /* the words so far are one, as they have an "@" */
    size_t group_length = 0;
    Span comment = SPAN("");

    for (; at < end && *at != ';' && !opens_address(at, end, &next); at = next) {
        /* A comma before any address is part of a name that should have been quoted. */
        if (*at == ',' && is_address)
            break;
        next = *at == '"'   ? field_skip_quoted(at, end)
               : *at == '(' ? field_skip_comment(at, end)
                            : at + 1;
        if (*at == '"') {
            append_inside(span_between(at, next), '"', name);
        } else if (*at == '(') {
            comment = span_between(at, next);
        } else if (*at == ':' && opens_group) {
            opens_group = false;
            group_length = name->length;
        } else if (*at != ',' || span_trim(span_skip(buffer_span(name), group_length)).length > 0) {
            is_address |= *at == '@';
            buffer_append_byte(name, *at);
        }
    }

    Span words = span_trim(span_skip(buffer_span(name), group_length));
    if (at < end && *at == '<') {
        buffer_append(address, span_trim(span_between(at + 1, next)));
        comment = span_trim(span_skip(span_between(next, end), 1));
        comment = span_starts(comment, SPAN("("))
                      ? span_between(comment.data, field_skip_comment(comment.data, end))
                      : SPAN("");
        at = next;
    } else if (is_address) {
        buffer_append(address, words);
        words.length = 0;
    } else if (words.length == 0) {
        words = span_head(buffer_span(name), group_length);
    }
    if (words.length > 0)
        memmove(name->data, words.data, words.length);
    name->length = words.length;
    if (words.length == 0)
        append_inside(comment, ')', name);
    return span_has(span_between(search_byte(at, end, ','), end), '@');
}
