#include "mime/base64.h"

#include "bytes/search.h"
#include "mime/base64-digits.h"

#define USUAL_WIDTH 76
/* A line with this many digits is data, even if it has a stray byte or two. */
#define SURELY_DATA 56
#define MOST_STRAY_BYTES 2
/* The codec works on this many groups of four digits at a time. */
#define BATCH_GROUPS ((size_t)1024)

/* Digits that have been taken out of their lines. */
typedef struct {
    Buffer *out;
    size_t count;
    char digits[4 * BATCH_GROUPS + BASE64_SLACK];
} Decoder;

/* Decodes the digits so far, whose padding may be missing. False if one digit is left over. */
static bool finish_group(Decoder *decoder)
{
    char *room = buffer_reserve(decoder->out, decoder->count + BASE64_SLACK);
    size_t loose = decoder->count % 4;

    memset(decoder->digits + decoder->count, 'A', BASE64_SLACK);
    if (room != NULL)
        decoder->out->length += base64_decode_digits((Span){decoder->digits, decoder->count}, room);
    decoder->count = 0;
    return loose != 1;
}

static void decode_digits(Decoder *decoder, Span digits)
{
    while (digits.length > 0) {
        Span fitting = span_head(digits, 4 * BATCH_GROUPS - decoder->count);

        memcpy(decoder->digits + decoder->count, fitting.data, fitting.length);
        decoder->count += fitting.length;
        digits = span_skip(digits, fitting.length);
        if (decoder->count == 4 * BATCH_GROUPS)
            finish_group(decoder);
    }
}

/* Takes a line of digits and pads off @rest. If the line holds anything else, returns false. */
static bool take_data_line(Span *rest, Span *digits, Span *data)
{
    const char *end = span_end(*rest);
    const char *start = skip_blanks(rest->data, end);
    const char *at = base64_skip_digits(start, end);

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

/* Decodes the first line of @rest and takes it off, if it is data that was damaged on its way. */
static bool take_damaged_line(Span *rest, Decoder *decoder)
{
    Span after = *rest;
    Span line = span_trim(span_take_line(&after));
    const char *end = span_end(line);
    Span runs[MOST_STRAY_BYTES + 1];
    size_t count = 0;

    while (end > line.data && end[-1] == '=')
        end--;
    for (Span left = span_between(line.data, end); left.length > 0; count++) {
        if (count == G_N_ELEMENTS(runs) || line.length < SURELY_DATA)
            return false;
        runs[count] = span_between(left.data, base64_skip_digits(left.data, end));
        left = span_skip(left, runs[count].length + 1);
    }
    for (size_t i = 0; i < count; i++)
        decode_digits(decoder, runs[i]);
    *rest = count > 0 ? after : *rest;
    return count > 0;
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
    Decoder decoder;
    bool ended = false;     /* by a pad or a blank line */
    bool irregular = false; /* a short line is followed by another */
    size_t previous_width = 0;
    Span digits = SPAN("");
    Span data;

    decoder.out = out;
    decoder.count = 0;
    buffer_reserve(out, body.length / 4 * 3 + MIN(body.length, 4 * BATCH_GROUPS) + BASE64_SLACK);
    while (body.length > 0) {
        if (!take_data_line(&body, &digits, &data)) {
            if (ended || !take_damaged_line(&body, &decoder))
                break;
            layout.doubtful = true;
            continue;
        }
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
    layout.doubtful |= irregular && decoder.count % 4 != 0;
    layout.doubtful |= !finish_group(&decoder);
    layout.footer = body;
    layout.doubtful |= body.length > 0 && !ended && digits.length > 0;
    if (layout.width == layout.data.length)
        layout.width = MAX(layout.width, USUAL_WIDTH);
    return layout;
}

/* Bytes on their way to becoming lines of digits. */
typedef struct {
    const Base64Layout *layout;
    Buffer *out;
    size_t column;
    size_t count;
    char bytes[3 * BATCH_GROUPS + BASE64_SLACK];
} Encoder;

static void encode_batch(Encoder *encoder)
{
    const Base64Layout *layout = encoder->layout;
    char text[4 * BATCH_GROUPS + BASE64_SLACK];

    memset(encoder->bytes + encoder->count, 0, BASE64_SLACK);

    Span digits = {text, base64_encode_digits((Span){encoder->bytes, encoder->count}, text)};
    char *room =
        buffer_reserve(encoder->out, digits.length + 2 * (digits.length / layout->width + 1));

    encoder->count = 0;
    if (room == NULL)
        return;
    while (digits.length > 0) {
        if (encoder->column == layout->width) {
            *room = '\r';
            room += layout->line_end.length - 1;
            *room++ = '\n';
            encoder->column = 0;
        }

        Span fitting = span_head(digits, layout->width - encoder->column);
        room = mempcpy(room, fitting.data, fitting.length);
        encoder->column += fitting.length;
        digits = span_skip(digits, fitting.length);
    }
    encoder->out->length = (size_t)(room - encoder->out->data);
}

static void encode(const Splice *content, const Base64Layout *layout, Buffer *out)
{
    Encoder encoder;

    encoder.layout = layout;
    encoder.out = out;
    encoder.column = encoder.count = 0;
    for (size_t i = 0; i < splice_piece_count(content); i++) {
        for (Span rest = splice_piece(content, i); rest.length > 0;) {
            Span fitting = span_head(rest, 3 * BATCH_GROUPS - encoder.count);

            memcpy(encoder.bytes + encoder.count, fitting.data, fitting.length);
            encoder.count += fitting.length;
            rest = span_skip(rest, fitting.length);
            if (encoder.count == 3 * BATCH_GROUPS)
                encode_batch(&encoder);
        }
    }
    encode_batch(&encoder);
}

void base64_append(Buffer *out, Span bytes)
{
    encode(&(Splice){.source = bytes}, &(Base64Layout){.width = SIZE_MAX}, out);
}

bool base64_apply_edits(const Base64Layout *layout, const Splice *content, Edits *out)
{
    size_t length = splice_length(content);
    size_t digits = length / 3 * 4 + 4;

    /* Without a pad to stop at, readers would decode the footer as data. */
    if (layout->footer.length > 0 && layout->padded && length % 3 == 0)
        return false;
    buffer_reserve(&out->text, digits + 2 * (digits / layout->width + 2));
    encode(content, layout, &out->text);
    edits_commit(out, layout->data);
    return true;
}
