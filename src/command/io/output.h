/* Writing many small pieces and some large ones, perhaps compressed. Every write is checked. */
#pragma once

#include "io/input.h"

typedef struct {
    int fd; /* not owned; -1 keeps everything in the buffer */
    const char *path;
    Buffer buffer;
    Buffer loans; /* what goes between the bytes of the buffer, without having been copied */
    Memory memory;
    GError *failure; /* of the first write that failed */
    Codec *codec;
    guint64 size; /* of what output_write() was given */
} Output;

void output_init(Output *output, int fd, const char *path);
void output_clear(Output *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Output, output_clear)

/* Compresses all that is written from here to the next output_flush(). */
bool output_compress(Output *output, const Compression *compression, GError **error);

/* After a failure, writes are dropped and the next check reports it. */
void output_write(Output *output, Span bytes);
bool output_check(const Output *output, GError **error);

/* As output_write(), but it may spare the copy, so @bytes must last until output_end_loans(). */
void output_lend(Output *output, Span bytes);
void output_end_loans(Output *output);

/* Writes the rest of @input. */
bool output_copy(Output *output, Input *input, GError **error);

/* Writes all that is held back, and ends any compressed stream. */
bool output_flush(Output *output, GError **error);

/* Fails if the output goes into the file that @input reads, which would then never end. */
bool output_check_input(const Output *output, const Input *input, GError **error);
