/* Writing many small pieces and some large ones, perhaps through gzip. Every write is checked. */
#pragma once

#include "archive/error.h"
#include "bytes/buffer.h"

#include <zlib.h>

typedef struct {
    int fd; /* not owned; -1 keeps everything in the buffer */
    const char *path;
    Buffer buffer;
    Memory memory;
    int failure; /* the errno of the first write that failed */
    gzFile deflater;

    guint64 size;
    bool counts_lines;
    guint64 bare_line_feeds; /* those without a CR, if counted */
    char last_byte;
} Output;

void output_init(Output *output, int fd, const char *path);
void output_clear(Output *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Output, output_clear)

void output_start_deflating(Output *output);

/* Says that about @size more bytes are coming, and no fewer. */
void output_expect(const Output *output, size_t size);

/* After a failure, writes are dropped and the next check reports it. */
void output_write(Output *output, Span bytes);
bool output_check(const Output *output, GError **error);

/* Writes all that is held back, and ends any gzip stream. */
bool output_flush(Output *output, GError **error);
