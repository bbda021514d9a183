#include "archive/output.h"

#include "bytes/search.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <poll.h>
#include <sys/vfs.h>
#include <unistd.h>

#define WRITE_SIZE ((size_t)512 << 10)
#define LEAST_ALLOCATED ((size_t)1 << 20)

void output_init(Output *output, int fd, const char *path)
{
    *output = (Output){.fd = fd, .path = path, .buffer = buffer_new(&output->memory)};
}

static void stop_deflating(Output *output)
{
    errno = 0;
    if (output->deflater != NULL && gzclose(output->deflater) != Z_OK && output->failure == 0)
        output->failure = errno != 0 ? errno : EIO;
    output->deflater = NULL;
}

void output_clear(Output *output)
{
    stop_deflating(output);
    buffer_clear(&output->buffer);
}

void output_start_deflating(Output *output)
{
    int copy = fcntl(output->fd, F_DUPFD_CLOEXEC, 0);

    output->deflater = gzdopen(copy, "wb");
    if (output->deflater == NULL) {
        output->failure = copy < 0 ? errno : ENOMEM;
        descriptor_close(&copy);
    }
}

/* ext4 writes faster into blocks that it has allocated. Btrfs would stop compressing them. */
void output_expect(const Output *output, size_t size)
{
    struct statfs system;

    if (size >= LEAST_ALLOCATED && output->deflater == NULL && fstatfs(output->fd, &system) == 0 &&
        system.f_type == EXT4_SUPER_MAGIC)
        fallocate(output->fd, FALLOC_FL_KEEP_SIZE, lseek(output->fd, 0, SEEK_CUR), (off_t)size);
}

static ssize_t write_once(const Output *output, Span bytes)
{
    if (output->deflater == NULL)
        return write(output->fd, bytes.data, bytes.length);
    return gzwrite(output->deflater, bytes.data, (unsigned)bytes.length) > 0 ? (ssize_t)bytes.length
                                                                             : -1;
}

static void write_all(Output *output, Span bytes)
{
    while (bytes.length > 0 && output->failure == 0) {
        errno = 0;

        ssize_t count = write_once(output, span_head(bytes, WRITE_SIZE));
        if (count > 0)
            bytes = span_skip(bytes, (size_t)count);
        else if (output->deflater != NULL || (errno != EINTR && errno != EAGAIN))
            output->failure = errno != 0 ? errno : EIO;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = output->fd, .events = POLLOUT}, 1, -1);
    }
}

static void write_buffer(Output *output)
{
    if (!output->memory.exhausted)
        write_all(output, buffer_span(&output->buffer));
    output->buffer.length = 0;
}

static void count_lines(Output *output, Span bytes)
{
    const char *end = span_end(bytes);

    for (const char *at = bytes.data; (at = search_byte(at, end, '\n')) < end; at++) {
        if ((at > bytes.data ? at[-1] : output->last_byte) != '\r')
            output->bare_line_feeds++;
    }
    if (bytes.length > 0)
        output->last_byte = end[-1];
}

void output_write(Output *output, Span bytes)
{
    output->size += bytes.length;
    if (output->counts_lines)
        count_lines(output, bytes);

    /* Whole, aligned blocks are what the page cache takes fastest. */
    if (output->fd >= 0 && output->buffer.length + bytes.length >= WRITE_SIZE) {
        Span filling = span_head(bytes, WRITE_SIZE - output->buffer.length);

        buffer_append(&output->buffer, filling);
        write_buffer(output);
        bytes = span_skip(bytes, filling.length);

        Span blocks = span_head(bytes, bytes.length - bytes.length % WRITE_SIZE);
        write_all(output, blocks);
        bytes = span_skip(bytes, blocks.length);
    }
    buffer_append(&output->buffer, bytes);
}

bool output_check(const Output *output, GError **error)
{
    if (output->memory.exhausted)
        return fail_memory(error, output->path);
    return output->failure == 0 ||
           fail(error, ARCHIVE_ERROR_WRITE, output->path, g_strerror(output->failure));
}

bool output_flush(Output *output, GError **error)
{
    if (output->fd >= 0)
        write_buffer(output);
    stop_deflating(output);
    return output_check(output, error);
}
