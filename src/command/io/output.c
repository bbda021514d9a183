#include "io/output.h"

#include "io/metadata.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#define WRITE_SIZE ((size_t)512 << 10)
#define COMPRESSED_SIZE ((size_t)32 << 10)

void output_init(Output *output, int fd, const char *path)
{
    *output = (Output){.fd = fd, .path = path, .buffer = buffer_new(&output->memory)};
}

void output_clear(Output *output)
{
    g_clear_pointer(&output->codec, codec_free);
    g_clear_error(&output->failure);
    buffer_clear(&output->buffer);
}

bool output_compress(Output *output, const Compression *compression, GError **error)
{
    output->codec = codec_new(compression, CODEC_COMPRESS, output->path, error);
    return output->codec != NULL;
}

static void write_plain(Output *output, Span bytes)
{
    while (bytes.length > 0 && output->failure == NULL) {
        ssize_t count = write(output->fd, bytes.data, MIN(bytes.length, WRITE_SIZE));

        if (count > 0)
            bytes = span_skip(bytes, (size_t)count);
        else if (count < 0 && errno == EAGAIN)
            poll(&(struct pollfd){.fd = output->fd, .events = POLLOUT}, 1, -1);
        else if (count == 0 || errno != EINTR)
            fail_errno(&output->failure, IO_ERROR_WRITE, output->path);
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

static void write_buffer(Output *output)
{
    write_out(output, buffer_span(&output->buffer));
    output->buffer.length = 0;
}

void output_write(Output *output, Span bytes)
{
    output->size += bytes.length;

    /* Whole, aligned blocks are what the page cache takes fastest. */
    if (output->fd >= 0 && output->buffer.length + bytes.length >= WRITE_SIZE) {
        Span filling = span_head(bytes, WRITE_SIZE - MIN(output->buffer.length, WRITE_SIZE));

        buffer_append(&output->buffer, filling);
        write_buffer(output);
        bytes = span_skip(bytes, filling.length);

        Span blocks = span_head(bytes, bytes.length - bytes.length % WRITE_SIZE);
        write_out(output, blocks);
        bytes = span_skip(bytes, blocks.length);
    }
    buffer_append(&output->buffer, bytes);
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
