/*
 * Reading a file or pipe, perhaps through gzip. Files are read rather than mapped: one that
 * shrinks is then an error and not a crash, and memory does not grow with the archive.
 */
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
    bool exhausted;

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

/* Drops the first @length pending bytes. */
void source_consume(Source *source, size_t length);

/* Treats the input, from the pending bytes on, as gzip. */
bool source_start_inflating(Source *source, GError **error);

/* Goes to @offset in the file as it is now, and stops inflating. */
bool source_seek(Source *source, guint64 offset, GError **error);

/* How many bytes a regular, uncompressed file has left to read; otherwise 0. */
size_t source_remaining(const Source *source);
