#include "archive/source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#define READ_SIZE ((size_t)64 << 10)
#define PIPE_SIZE (1 << 20)
#define LEAST_MAPPED ((size_t)1 << 20)
#define MOST_KEPT ((size_t)2 << 20)
#define GZIP_WINDOW (MAX_WBITS + 16)

bool source_init(Source *source, int fd, const char *path, GError **error)
{
    *source = (Source){
        .fd = fd,
        .path = path,
        .pending = buffer_new(&source->memory),
        .compressed = buffer_new(&source->memory),
    };
    if (fstat(fd, &source->status) != 0)
        return fail_errno(error, ARCHIVE_ERROR_READ, path);
    /* The usual 64 KiB makes the two ends take turns instead of running at once. */
    if (S_ISFIFO(source->status.st_mode))
        fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE);
    /* A shell may hand over a file that is partly read. */
    if (fd == STDIN_FILENO)
        source->offset = (guint64)MAX(lseek(fd, 0, SEEK_CUR), 0);
    return true;
}

static void stop_inflating(Source *source)
{
    if (source->inflater != NULL)
        inflateEnd(source->inflater);
    g_clear_pointer(&source->inflater, g_free);
    buffer_clear(&source->compressed);
}

void source_clear(Source *source)
{
    stop_inflating(source);
    buffer_clear(&source->pending);
    if (source->mapping.data != NULL)
        munmap((void *)source->mapping.data, source->mapping.length);
}

static size_t unread(const Source *source)
{
    guint64 size = S_ISREG(source->status.st_mode) ? (guint64)source->status.st_size : 0;

    return size > source->offset ? (size_t)MIN(size - source->offset, G_MAXSSIZE) : 0;
}

size_t source_remaining(const Source *source)
{
    return source->inflater == NULL ? unread(source) : 0;
}

static bool fail_shrank(const Source *source, GError **error)
{
    return fail(error, ARCHIVE_ERROR_READ, source->path, "shrank while it was being read");
}

/* One read of up to @size bytes onto the end of @buffer. Sets *@ended if there are none. */
static bool read_more(Source *source, Buffer *buffer, size_t size, bool *ended, GError **error)
{
    /* Small files get small buffers. The spare byte finds the end. */
    if (source->status.st_size > 0 && source->offset <= (guint64)source->status.st_size)
        size = MIN(size, unread(source) + 1);

    char *room = buffer_reserve(buffer, size);
    ssize_t count;

    if (room == NULL)
        return fail_memory(error, source->path);
    while ((count = read(source->fd, room, size)) < 0) {
        if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = source->fd, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            return fail_errno(error, ARCHIVE_ERROR_READ, source->path);
    }
    if (count == 0 && unread(source) > 0)
        return fail_shrank(source, error);
    buffer->length += (size_t)count;
    source->offset += (guint64)count;
    *ended = count == 0;
    return true;
}

static void feed_inflater(Source *source)
{
    source->inflater->next_in = (Bytef *)source->compressed.data;
    source->inflater->avail_in = (uInt)source->compressed.length;
}

/* gzread() would silently drop whatever follows the last member, and that may be mail. */
static bool inflate_more(Source *source, GError **error)
{
    z_stream *stream = source->inflater;

    if (stream->avail_in == 0) {
        bool ended = false;

        source->compressed.length = 0;
        if (!read_more(source, &source->compressed, READ_SIZE, &ended, error))
            return false;
        feed_inflater(source);
        source->at_end = ended && !source->in_member;
        if (source->at_end)
            return true;
    }
    stream->next_out = (Bytef *)buffer_reserve(&source->pending, READ_SIZE);
    stream->avail_out = READ_SIZE;
    if (stream->next_out == NULL)
        return fail_memory(error, source->path);

    int status = inflate(stream, Z_NO_FLUSH);
    source->pending.length += READ_SIZE - stream->avail_out;
    source->in_member = status != Z_STREAM_END;
    if (status == Z_STREAM_END)
        status = inflateReset(stream);
    return status == Z_OK ||
           fail(error, ARCHIVE_ERROR_DATA, source->path, "the gzip data is damaged or cut short");
}

bool source_fill(Source *source, size_t length, GError **error)
{
    if (source->mapping.data != NULL) {
        source->offset =
            MAX(source->offset, MIN(source->mapping_used + length, source->mapping.length));
        source->at_end = source->offset == source->mapping.length;
        return true;
    }
    while (source->pending.length < length && !source->at_end) {
        size_t size = MAX(length - source->pending.length, READ_SIZE);

        if (source->inflater != NULL
                ? !inflate_more(source, error)
                : !read_more(source, &source->pending, size, &source->at_end, error))
            return false;
    }
    return true;
}

Span source_pending(const Source *source)
{
    if (source->mapping.data == NULL)
        return buffer_span(&source->pending);
    return span_skip(span_head(source->mapping, (size_t)source->offset), source->mapping_used);
}

/* Pages that another batch shares are simply mapped again when it touches them. */
static void release_pages(const Source *source, Span used)
{
    size_t lead = (size_t)(used.data - source->mapping.data) % MOST_KEPT;
    size_t length = lead + used.length;

    if (used.length > 0 && length >= MOST_KEPT)
        madvise((void *)(used.data - lead), length - length % MOST_KEPT, MADV_DONTNEED);
}

Span source_take(Source *source, size_t length, Buffer *storage, Span previous)
{
    Span pending = source_pending(source);
    Buffer spare = {storage->data, 0, storage->capacity, &source->memory};

    if (source->mapping.data != NULL) {
        release_pages(source, previous);
        source->mapping_used += length;
        return span_head(pending, length);
    }
    if (spare.capacity > MOST_KEPT)
        buffer_clear(&spare);
    *storage = (Buffer){source->pending.data, length, source->pending.capacity, storage->memory};
    source->pending = spare;
    if (pending.length > length)
        buffer_append(&source->pending, span_skip(pending, length));
    return span_head(pending, length);
}

void source_try_mapping(Source *source)
{
    size_t size = (size_t)source->status.st_size;
    void *data = unread(source) >= LEAST_MAPPED && (off_t)size == source->status.st_size
                     ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, source->fd, 0)
                     : MAP_FAILED;

    if (data != MAP_FAILED) {
        source->mapping = (Span){data, size};
        source->mapping_used = (size_t)source->offset - source->pending.length;
    }
}

bool source_check_size(const Source *source, GError **error)
{
    struct stat now;

    return source->mapping.data == NULL ||
           (fstat(source->fd, &now) == 0 && now.st_size >= source->status.st_size) ||
           fail_shrank(source, error);
}

void source_consume(Source *source, size_t length)
{
    Buffer *pending = &source->pending;

    pending->length -= length;
    if (length > 0)
        memmove(pending->data, pending->data + length, pending->length);
}

bool source_start_inflating(Source *source, GError **error)
{
    source->inflater = g_new0(z_stream, 1);
    if (inflateInit2(source->inflater, GZIP_WINDOW) != Z_OK)
        return fail_memory(error, source->path);
    source->compressed = source->pending;
    source->pending = buffer_new(&source->memory);
    source->at_end = false;
    feed_inflater(source);
    return true;
}

bool source_seek(Source *source, guint64 offset, GError **error)
{
    stop_inflating(source);
    source->pending.length = 0;
    source->at_end = false;
    source->offset = offset;
    if (fstat(source->fd, &source->status) != 0 || lseek(source->fd, (off_t)offset, SEEK_SET) < 0)
        return fail_errno(error, ARCHIVE_ERROR_READ, source->path);
    return true;
}
