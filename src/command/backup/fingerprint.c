#include "backup/fingerprint.h"

#include "mime/field.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

Digest digest_of(Span bytes)
{
    XXH128_hash_t hash = XXH3_128bits(bytes.data, bytes.length);

    return (Digest){hash.high64, hash.low64};
}

Span layout_take_field(Span *header)
{
    Span field = span_take_line(header);

    while (header->length > 0 && byte_is_blank(*header->data))
        field.length += span_take_line(header).length;
    return field;
}

Layout layout_of(Span message)
{
    Span rest = span_skip_bom(message);
    Layout layout;

    while (span_starts_with_line_end(rest) || span_starts(rest, SPAN("From ")) ||
           span_starts(rest, SPAN(">From ")))
        span_take_line(&rest);
    layout.preamble = span_between(message.data, rest.data);
    while (rest.length > 0 && !span_starts_with_line_end(rest))
        span_take_line(&rest);
    layout.header = span_between(span_end(layout.preamble), rest.data);
    layout.gap = span_take_line(&rest);
    layout.body = rest;
    return layout;
}

Span layout_trim_body(Span body)
{
    while (body.length > 0 && byte_is_one_of(body.data[body.length - 1], "\r\n"))
        body.length--;
    return body;
}

const char *layout_find_from_line(Span body, const char *at, const char **line)
{
    const char *end = span_end(body);

    for (; (at = search_text(at, end, SPAN("From "))) < end; at++) {
        for (*line = at; *line > body.data && (*line)[-1] == '>';)
            --*line;
        if (*line == body.data || (*line)[-1] == '\n')
            return at;
    }
    return *line = end;
}

void layout_feed_field(Span field, Feed feed, void *state)
{
    while (field.length > 0) {
        Span word = span_between(field.data, search_any(field.data, span_end(field), " \t\r\n"));

        feed(state, word);
        field = span_skip(field, word.length + 1);
    }
}

static void feed_without_carriage_returns(Span text, Feed feed, void *state)
{
    while (text.length > 0) {
        Span run = span_between(text.data, search_byte(text.data, span_end(text), '\r'));

        feed(state, run);
        text = span_skip(text, run.length + 1);
    }
}

void layout_feed_body(Span body, Feed feed, void *state)
{
    body = layout_trim_body(body);
    for (const char *at = body.data, *from = at; at < span_end(body); at = from++) {
        const char *line = NULL;

        from = layout_find_from_line(body, from, &line);
        feed_without_carriage_returns(span_between(at, line), feed, state);
        if (from == span_end(body))
            break;
    }
}

static void update(void *state, Span bytes)
{
    XXH3_128bits_update(state, bytes.data, bytes.length);
}

Digest fingerprint_of(const Layout *message)
{
    static const Span identifying[] = {SPAN_INIT("message-id"), SPAN_INIT("date"),
                                       SPAN_INIT("from"), SPAN_INIT("subject")};
    XXH3_state_t state;

    XXH3_INITSTATE(&state);
    XXH3_128bits_reset(&state);
    for (Span rest = message->header; rest.length > 0;) {
        Span field = layout_take_field(&rest);

        if (field_find_name(field, identifying, G_N_ELEMENTS(identifying)) <
            G_N_ELEMENTS(identifying))
            layout_feed_field(field, update, &state);
    }
    layout_feed_body(message->body, update, &state);

    XXH128_hash_t hash = XXH3_128bits_digest(&state);
    return (Digest){hash.high64, hash.low64};
}
