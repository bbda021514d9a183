/* Reading a file or pipe, perhaps through gzip, in memory that does not grow with its size. */
#pragma once

#include "archive/error.h"
#include "bytes/buffer.h"

#include <sys/stat.h>
#include <zlib.h>

typedef struct {
    int fd; /* not owned */
    const char *path;
    struct stat status;
    guint64 offset; /* in the file, of the next read */
    bool at_end;
    Buffer pending; /* read and not yet used */
    Memory memory;

    Span mapping; /* if it has data, what is pending is in here and not in the buffer */
    size_t mapping_used;

    z_stream *inflater; /* or NULL */
    Buffer compressed;
    bool in_member;
} Source;

/* A Source must be cleared even if this fails. */
bool source_init(Source *source, int fd, const char *path, GError **error);
void source_clear(Source *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Source, source_clear)

/* Reads until @length bytes are pending or the input ends. */
bool source_fill(Source *source, size_t length, GError **error);

Span source_pending(const Source *source);

/*
 * Takes the first @length pending bytes without copying them. They last until @storage is used
 * again, and @previous is what it was used for last.
 */
Span source_take(Source *source, size_t length, Buffer *storage, Span previous);

/*
 * Spares a large file the copy that reading makes. If the file then shrinks or the disk fails,
 * the process gets SIGBUS, so this is only for a command that has nothing else to go on with.
 */
void source_try_mapping(Source *source);

/* Fails if the file is now shorter than what was taken from it. */
bool source_check_size(const Source *source, GError **error);

/* Drops the first @length pending bytes. */
void source_consume(Source *source, size_t length);

/* Treats the input, from the pending bytes on, as gzip. */
bool source_start_inflating(Source *source, GError **error);

/* Goes to @offset in the file as it is now, and stops inflating. */
bool source_seek(Source *source, guint64 offset, GError **error);

/* How many bytes a regular, uncompressed file has left to read; otherwise 0. */
size_t source_remaining(const Source *source);
