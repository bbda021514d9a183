#include "io/input.h"

#include "bytes/search.h"
#include "io/linux.h"

#include <errno.h>
#include <poll.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#define READ_SIZE ((size_t)64 << 10)
#define LEAST_MAPPED ((size_t)1 << 20)
/* No message, once compressed, fits in so few bytes. */
#define SHORTEST_STREAM 64
#define MOST_KEPT ((size_t)2 << 20)

struct Input {
    int fd;
    const char *path;
    struct stat status;
    guint64 start;  /* the offset in the file at which the stream starts */
    guint64 offset; /* of the next read */
    bool is_complete;
    bool is_widened;

    Span pending; /* in the mapping, or at the end of the buffer */
    Buffer buffer;
    Memory memory;

    bool may_map;
    Span mapping;

    Codec *codec;
    Buffer compressed;
    CodecStep step;
    Trailer trailer;
};

Input *input_new(int fd, const char *path, GError **error)
{
    g_autoptr(Input) input = g_new(Input, 1);

    *input = (Input){.fd = fd, .path = path, .pending = SPAN("")};
    input->buffer = input->compressed = buffer_new(&input->memory);
    if (fstat(fd, &input->status) != 0) {
        fail_errno(error, IO_ERROR_READ, path);
        return NULL;
    }
    /* A shell may hand over a file that is partly read. */
    if (S_ISREG(input->status.st_mode))
        input->start = input->offset = (guint64)MAX(lseek(fd, 0, SEEK_CUR), 0);
    return g_steal_pointer(&input);
}

static void forget_bytes(Input *input)
{
    g_clear_pointer(&input->codec, codec_free);
    buffer_clear(&input->compressed);
    if (input->mapping.data != NULL)
        munmap((void *)input->mapping.data, input->mapping.length);
    input->mapping = (Span){0};
    input->buffer.length = 0;
    input->pending = SPAN("");
    input->is_complete = false;
}

void input_free(Input *input)
{
    forget_bytes(input);
    buffer_clear(&input->buffer);
    g_free(input);
}

size_t input_remaining(const Input *input)
{
    guint64 size = S_ISREG(input->status.st_mode) ? (guint64)input->status.st_size : 0;

    return size > input->offset ? (size_t)MIN(size - input->offset, G_MAXSSIZE) : 0;
}

static bool fail_shrank(const Input *input, GError **error)
{
    return fail(error, IO_ERROR_READ, input->path, "shrank while it was being read");
}

/* One read of up to @size bytes onto the end of @buffer. Sets *@ended if there are none. */
static bool read_into(Input *input, Buffer *buffer, size_t size, bool *ended, GError **error)
{
    /* Small files get small buffers. The spare byte finds the end. */
    if (input->status.st_size > 0 && input->offset <= (guint64)input->status.st_size)
        size = MIN(size, input_remaining(input) + 1);
    if (S_ISFIFO(input->status.st_mode) && input->offset >= READ_SIZE && !input->is_widened) {
        linux_widen_pipe(input->fd);
        input->is_widened = true;
    }

    char *room = buffer_reserve(buffer, size);
    ssize_t count;

    if (room == NULL)
        return fail_memory(error, input->path);
    while ((count = read(input->fd, room, size)) < 0) {
        if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = input->fd, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            return fail_errno(error, IO_ERROR_READ, input->path);
    }
    if (count == 0 && input_remaining(input) > 0)
        return fail_shrank(input, error);
    buffer->length += (size_t)count;
    input->offset += (guint64)count;
    *ended = count == 0;
    return true;
}

static bool read_compressed(Input *input, GError **error)
{
    CodecStep *step = &input->step;

    if (step->is_last)
        return true;
    if (step->from.length > 0)
        memmove(input->compressed.data, step->from.data, step->from.length);
    input->compressed.length = step->from.length;

    bool is_read = read_into(input, &input->compressed, READ_SIZE, &step->is_last, error);
    step->from = buffer_span(&input->compressed);
    return is_read;
}

/* A damaged stream that lacks its first bytes is a trailer too, and is the likelier to be long. */
static bool examine_trailer(Input *input, GError **error)
{
    const CodecStep *step = &input->step;

    while (step->from.length < READ_SIZE && !step->is_last) {
        if (!read_compressed(input, error))
            return false;
    }
    input->trailer = step->from.length >= READ_SIZE || span_has_text(step->from, SPAN("From")) ||
                             compression_recognise(step->from) != NULL ||
                             (step->from.length > SHORTEST_STREAM && !span_is_ascii(step->from))
                         ? TRAILER_MAY_BE_MAIL
                         : TRAILER_HARMLESS;
    return true;
}

static bool decompress_more(Input *input, size_t size, GError **error)
{
    CodecStep *step = &input->step;

    if (step->from.length < CODEC_LOOKAHEAD && !read_compressed(input, error))
        return false;
    step->to = buffer_reserve(&input->buffer, size);
    step->room = size;
    if (step->to == NULL)
        return fail_memory(error, input->path);

    bool stepped = codec_step(input->codec, step, error);
    input->buffer.length += size - step->room;
    input->is_complete = step->is_done;
    return stepped && (!step->is_done || step->from.length == 0 || examine_trailer(input, error));
}

static bool fill_buffer(Input *input, size_t length, GError **error)
{
    Buffer *buffer = &input->buffer;
    size_t skipped = buffer->length - input->pending.length;
    bool filled = true;

    if (skipped > 0)
        memmove(buffer->data, buffer->data + skipped, input->pending.length);
    buffer->length = input->pending.length;
    while (filled && buffer->length < length && !input->is_complete) {
        size_t size = MAX(length - buffer->length, READ_SIZE);

        filled = input->codec != NULL ? decompress_more(input, size, error)
                                      : read_into(input, buffer, size, &input->is_complete, error);
    }
    input->pending = buffer_span(buffer);
    return filled;
}

static void try_mapping(Input *input)
{
    size_t size = (size_t)input->status.st_size;
    char *data = (off_t)size == input->status.st_size
                     ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, input->fd, 0)
                     : MAP_FAILED;

    input->may_map = data != MAP_FAILED;
    if (input->may_map) {
        input->mapping = (Span){data, size};
        input->pending.data = data + input->offset - input->pending.length;
        /* Whoever shares the descriptor finds it read. */
        lseek(input->fd, 0, SEEK_END);
    }
}

bool input_fill(Input *input, size_t length, GError **error)
{
    if (input->pending.length >= length || input->is_complete)
        return true;
    if (input->may_map && input->mapping.data == NULL && input->codec == NULL &&
        length > READ_SIZE && input_remaining(input) >= LEAST_MAPPED)
        try_mapping(input);
    if (input->mapping.data == NULL)
        return fill_buffer(input, length, error);
    input->pending = span_head(span_between(input->pending.data, span_end(input->mapping)), length);
    input->offset = (guint64)(span_end(input->pending) - input->mapping.data);
    input->is_complete = input->offset == input->mapping.length;
    return true;
}

Span input_peek(const Input *input)
{
    return input->pending;
}

bool input_is_complete(const Input *input)
{
    return input->is_complete;
}

void input_skip(Input *input, size_t length)
{
    input->pending = span_skip(input->pending, length);
}

/* Pages that another chunk shares are simply mapped again when it touches them. */
static void release_pages(const Input *input, Span used)
{
    size_t offset = (uintptr_t)used.data - (uintptr_t)input->mapping.data;
    size_t lead = offset % MOST_KEPT;
    size_t length = lead + used.length;

    if (offset < input->mapping.length && length >= MOST_KEPT)
        linux_release_pages((Span){used.data - lead, length - length % MOST_KEPT});
}

bool input_take(Input *input, size_t length, Chunk *chunk, GError **error)
{
    if (input->mapping.data != NULL)
        release_pages(input, chunk->bytes);
    chunk->bytes = span_head(input->pending, length);
    input_skip(input, length);
    if (input->mapping.data != NULL)
        return true;

    /* The chunk gets the buffer, and the bytes that are left move into the one that it had. */
    Buffer spare = chunk->storage.data != NULL ? chunk->storage : buffer_new(&input->memory);
    if (spare.capacity > MOST_KEPT)
        buffer_clear(&spare);
    chunk->storage = input->buffer;
    input->buffer = spare;
    input->buffer.length = 0;
    if (input->pending.length > 0)
        buffer_append(&input->buffer, input->pending);
    input->pending = buffer_span(&input->buffer);
    return !input->memory.exhausted || fail_memory(error, input->path);
}

bool input_decompress(Input *input, const Compression *compression, GError **error)
{
    input->codec = codec_new(compression, CODEC_DECOMPRESS, input->path, error);
    if (input->codec == NULL)
        return false;
    input->step = (CodecStep){.from = input->pending, .is_last = input->is_complete};
    input->compressed = input->buffer;
    input->buffer = buffer_new(&input->memory);
    input->pending = SPAN("");
    input->is_complete = false;
    return true;
}

Trailer input_trailer(const Input *input)
{
    return input->trailer;
}

bool input_go_to_trailer(Input *input)
{
    const CodecStep step = input->step;

    if (input->codec == NULL || !step.is_done || step.from.length == 0)
        return false;
    g_clear_pointer(&input->codec, codec_free);
    buffer_clear(&input->buffer);
    input->buffer = input->compressed;
    input->compressed = buffer_new(&input->memory);
    input->pending = step.from;
    input->is_complete = step.is_last;
    return true;
}

bool input_rewind(Input *input, GError **error)
{
    forget_bytes(input);
    input->offset = input->start;
    if (fstat(input->fd, &input->status) != 0 ||
        lseek(input->fd, (off_t)input->start, SEEK_SET) < 0)
        return fail_errno(error, IO_ERROR_READ, input->path);
    return true;
}

void input_allow_mapping(Input *input)
{
    input->may_map = true;
}

bool input_check_size(const Input *input, GError **error)
{
    struct stat now;

    return input->mapping.data == NULL ||
           (fstat(input->fd, &now) == 0 && now.st_size >= input->status.st_size) ||
           fail_shrank(input, error);
}

const struct stat *input_status(const Input *input)
{
    return &input->status;
}

guint64 input_position(const Input *input)
{
    return input->offset - input->start;
}
