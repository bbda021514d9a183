#include "io/output.h"

#include "io/metadata.h"

#include <errno.h>
#include <poll.h>
#include <sys/uio.h>
#include <unistd.h>

#define WRITE_SIZE ((size_t)512 << 10)
#define COMPRESSED_SIZE ((size_t)32 << 10)

/* Below this, a copy costs less than one more piece does in the kernel. */
#define LEAST_LENT 512
#define MOST_LOANS 256

typedef struct {
    size_t position; /* in the buffer */
    Span bytes;
} Loan;

void output_init(Output *output, int fd, const char *path)
{
    *output = (Output){.fd = fd, .path = path};
    output->buffer = output->loans = buffer_new(&output->memory);
}

void output_clear(Output *output)
{
    g_clear_pointer(&output->codec, codec_free);
    g_clear_error(&output->failure);
    buffer_clear(&output->buffer);
    buffer_clear(&output->loans);
}

bool output_compress(Output *output, const Compression *compression, GError **error)
{
    output->codec = codec_new(compression, CODEC_COMPRESS, output->path, error);
    return output->codec != NULL;
}

static struct iovec piece_of(Span bytes)
{
    return (struct iovec){(void *)bytes.data, bytes.length};
}

/* Writes the pieces from @at up to @end, and uses them up. */
static void write_pieces(Output *output, struct iovec *at, const struct iovec *end)
{
    for (size_t written = 0; output->failure == NULL;) {
        for (; at < end && at->iov_len <= written; at++)
            written -= at->iov_len;
        if (at == end)
            return;
        *at = piece_of(span_skip((Span){at->iov_base, at->iov_len}, written));

        ssize_t count = end - at == 1 ? write(output->fd, at->iov_base, at->iov_len)
                                      : writev(output->fd, at, (int)(end - at));
        written = (size_t)MAX(count, 0);
        if (count < 0 && errno == EAGAIN)
            poll(&(struct pollfd){.fd = output->fd, .events = POLLOUT}, 1, -1);
        else if (count == 0 || (count < 0 && errno != EINTR))
            fail_errno(&output->failure, IO_ERROR_WRITE, output->path);
    }
}

static void write_plain(Output *output, Span bytes)
{
    for (; bytes.length > 0; bytes = span_skip(bytes, WRITE_SIZE)) {
        struct iovec piece = piece_of(span_head(bytes, WRITE_SIZE));

        write_pieces(output, &piece, &piece + 1);
    }
}

static void write_compressed(Output *output, Span bytes, bool is_last)
{
    char compressed[COMPRESSED_SIZE];
    CodecStep step = {.from = bytes, .is_last = is_last};

    while ((is_last ? !step.is_done : step.from.length > 0) && output->failure == NULL) {
        step.to = compressed;
        step.room = sizeof compressed;
        if (codec_step(output->codec, &step, &output->failure))
            write_plain(output, span_between(compressed, step.to));
    }
}

static void write_out(Output *output, Span bytes)
{
    /* The buffer has a gap. */
    if (output->memory.exhausted)
        return;
    if (output->codec != NULL)
        write_compressed(output, bytes, false);
    else
        write_plain(output, bytes);
}

void output_end_loans(Output *output)
{
    const Loan *loans = BUFFER_ITEMS(&output->loans, Loan);
    Span copied = buffer_span(&output->buffer);
    struct iovec pieces[2 * MOST_LOANS + 1];
    struct iovec *end = pieces;
    size_t position = 0;

    if (output->loans.length == 0)
        return;
    for (size_t i = 0; i < BUFFER_COUNT(&output->loans, Loan); position = loans[i++].position) {
        *end++ = piece_of(span_skip(span_head(copied, loans[i].position), position));
        *end++ = piece_of(loans[i].bytes);
    }
    *end++ = piece_of(span_skip(copied, position));
    if (!output->memory.exhausted)
        write_pieces(output, pieces, end);
    output->buffer.length = output->loans.length = 0;
}

static void write_buffer(Output *output)
{
    output_end_loans(output);
    write_out(output, buffer_span(&output->buffer));
    output->buffer.length = 0;
}

/* Writes the buffer and the start of @bytes, and returns the rest. */
NEVER_INLINE Span write_blocks(Output *output, Span bytes)
{
    /* Whole, aligned blocks are what the page cache takes fastest. */
    size_t held = output->buffer.length;
    Span filling = span_head(bytes, held > 0 ? WRITE_SIZE - MIN(held, WRITE_SIZE) : 0);

    buffer_append(&output->buffer, filling);
    write_buffer(output);
    bytes = span_skip(bytes, filling.length);

    Span blocks = span_head(bytes, bytes.length - bytes.length % WRITE_SIZE);
    write_out(output, blocks);
    return span_skip(bytes, blocks.length);
}

void output_write(Output *output, Span bytes)
{
    output->size += bytes.length;
    if (UNLIKELY(output->buffer.length + bytes.length >= WRITE_SIZE) && output->fd >= 0)
        bytes = write_blocks(output, bytes);
    buffer_append(&output->buffer, bytes);
}

NEVER_INLINE void add_loan(Output *output, Span bytes)
{
    Loan loan = {output->buffer.length, bytes};

    output->size += bytes.length;
    BUFFER_PUSH(&output->loans, loan);
    if (BUFFER_COUNT(&output->loans, Loan) == MOST_LOANS)
        output_end_loans(output);
}

/* A short output is still held back whole, until output_flush(). */
void output_lend(Output *output, Span bytes)
{
    if (bytes.length < LEAST_LENT || bytes.length > 2 * WRITE_SIZE || output->size < WRITE_SIZE ||
        output->fd < 0 || output->codec != NULL)
        output_write(output, bytes);
    else
        add_loan(output, bytes);
}

bool output_check(const Output *output, GError **error)
{
    if (output->memory.exhausted)
        return fail_memory(error, output->path);
    if (output->failure != NULL)
        g_propagate_error(error, g_error_copy(output->failure));
    return output->failure == NULL;
}

bool output_copy(Output *output, Input *input, GError **error)
{
    do {
        if (!input_fill(input, WRITE_SIZE, error))
            return false;
        output_write(output, input_peek(input));
        input_skip(input, input_peek(input).length);
        if (!output_check(output, error))
            return false;
    } while (!input_is_complete(input));
    return true;
}

bool output_flush(Output *output, GError **error)
{
    if (output->fd >= 0)
        write_buffer(output);
    if (output->codec != NULL && !output->memory.exhausted)
        write_compressed(output, SPAN(""), true);
    g_clear_pointer(&output->codec, codec_free);
    return output_check(output, error);
}

bool output_check_input(const Output *output, const Input *input, GError **error)
{
    const struct stat *source = input_status(input);
    struct stat own;

    return !S_ISREG(source->st_mode) || fstat(output->fd, &own) != 0 ||
           !is_same_file(&own, source) ||
           fail(error, IO_ERROR_CANNOT_CREATE, output->path,
                "is the input file; to replace that, use -o or convert --in-place");
}
