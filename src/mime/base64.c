#include "mime/base64.h"

#include "bytes/search.h"

#define USUAL_WIDTH 76
#define ENCODE_STEP 3072

typedef struct {
    Buffer *out;
    int state;
    guint save;
    size_t digits; /* since the last pad */
} Decoder;

static void decode_digits(Decoder *decoder, Span digits)
{
    char *room = buffer_reserve(decoder->out, digits.length + 3);

    if (room != NULL)
        decoder->out->length += g_base64_decode_step(digits.data, digits.length, (guchar *)room,
                                                     &decoder->state, &decoder->save);
    decoder->digits += digits.length;
}

/* Completes the last group, whose padding may be missing. False if it is one stray digit. */
static bool finish_group(Decoder *decoder)
{
    size_t loose = decoder->digits % 4;

    if (loose > 1)
        decode_digits(decoder, span_head(SPAN("=="), 4 - loose));
    *decoder = (Decoder){.out = decoder->out};
    return loose != 1;
}

/* Takes a line of digits and pads off @rest. If the line holds anything else, returns false. */
static bool take_data_line(Span *rest, Span *digits, Span *data)
{
    const char *end = span_end(*rest);
    const char *start = skip_blanks(rest->data, end);
    const char *at = search_not_base64(start, end);

    *digits = span_between(start, at);
    while (at < end && *at == '=' && at > start)
        at++;
    *data = span_between(start, at);
    while (at < end && (byte_is_blank(*at) || *at == '\r'))
        at++;
    if (at < end && *at != '\n')
        return false;
    *rest = span_skip(span_between(at, end), 1);
    return true;
}

static void add_line(Base64Layout *layout, Span data)
{
    if (layout->data.length == 0)
        layout->data = data;
    else if (data.data[-1] == '\n')
        layout->line_end = data.data[-2] == '\r' ? SPAN("\r\n") : SPAN("\n");
    layout->data = span_between(layout->data.data, span_end(data));
    layout->width = MAX(layout->width, data.length);
}

Base64Layout base64_decode(Span body, Span line_end, Buffer *out)
{
    Base64Layout layout = {.data = span_head(body, 0), .line_end = line_end};
    Decoder decoder = {.out = out};
    bool ended = false;     /* by a pad or a blank line */
    bool irregular = false; /* a short line is followed by another */
    size_t previous_width = 0;
    Span digits;
    Span data;

    buffer_reserve(out, body.length / 4 * 3 + USUAL_WIDTH);
    while (body.length > 0 && take_data_line(&body, &digits, &data)) {
        if (data.length == 0) {
            ended = layout.data.length > 0;
            continue;
        }
        layout.doubtful |= ended;
        irregular |= previous_width < layout.width;
        previous_width = data.length;
        add_line(&layout, data);
        decode_digits(&decoder, digits);
        ended = layout.padded = data.length > digits.length;
        if (ended)
            layout.doubtful |= !finish_group(&decoder);
    }
    /* A last line of one word, or one with a stray byte in it, may be footer or data. */
    layout.doubtful |= irregular && decoder.digits % 4 != 0;
    layout.doubtful |= !finish_group(&decoder);
    layout.has_footer = body.length > 0;
    layout.doubtful |= layout.has_footer && !ended && digits.length > 0;
    if (layout.width == layout.data.length)
        layout.width = MAX(layout.width, USUAL_WIDTH);
    return layout;
}

void base64_append(Buffer *out, Span content)
{
    char *room = buffer_reserve(out, content.length / 3 * 4 + 8);
    int state = 0;
    int save = 0;

    if (room == NULL)
        return;
    room += g_base64_encode_step((const guchar *)content.data, content.length, FALSE, room, &state,
                                 &save);
    out->length = (size_t)(room - out->data) + g_base64_encode_close(FALSE, room, &state, &save);
}

static void append_in_lines(Buffer *out, const Base64Layout *layout, Span digits, size_t *column)
{
    while (digits.length > 0) {
        if (*column == layout->width) {
            buffer_append(out, layout->line_end);
            *column = 0;
        }

        Span fitting = span_head(digits, layout->width - *column);
        buffer_append(out, fitting);
        *column += fitting.length;
        digits = span_skip(digits, fitting.length);
    }
}

bool base64_apply_edits(const Base64Layout *layout, const Splice *content, Edits *out)
{
    size_t length = splice_length(content);
    char digits[ENCODE_STEP / 3 * 4 + 8];
    size_t column = 0;
    int state = 0;
    int save = 0;

    /* Without a pad to stop at, readers would decode the footer as data. */
    if (layout->has_footer && layout->padded && length % 3 == 0)
        return false;
    for (size_t i = 0; i < splice_piece_count(content); i++) {
        for (Span rest = splice_piece(content, i); rest.length > 0;
             rest = span_skip(rest, ENCODE_STEP)) {
            size_t count =
                g_base64_encode_step((const guchar *)rest.data, MIN(rest.length, ENCODE_STEP),
                                     FALSE, digits, &state, &save);

            append_in_lines(&out->text, layout, (Span){digits, count}, &column);
        }
    }
    append_in_lines(&out->text, layout,
                    (Span){digits, g_base64_encode_close(FALSE, digits, &state, &save)}, &column);
    edits_commit(out, layout->data);
    return true;
}
