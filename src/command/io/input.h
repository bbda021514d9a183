/*
 * A stream of bytes from a file or a pipe, in memory that does not grow with its size. Whether
 * they are read, mapped or decompressed does not show.
 */
#pragma once

#include "bytes/buffer.h"
#include "io/compression.h"

#include <sys/stat.h>

typedef struct Input Input;

/* Reads @fd, which stays the caller's, from where it stands. @path is for error messages. */
Input *input_new(int fd, const char *path, GError **error);
void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

/* Waits until input_peek() has @length bytes or all that are left. */
bool input_fill(Input *input, size_t length, GError **error);

/* The bytes that have come and are not yet taken. */
Span input_peek(const Input *input);

/* Whether those are all that are left. */
bool input_is_complete(const Input *input);

void input_skip(Input *input, size_t length);

/* Bytes that are taken from an Input, and last until the Chunk is used again. */
typedef struct {
    Span bytes;
    Buffer storage;
} Chunk;

/* Takes the first @length bytes without copying them. */
bool input_take(Input *input, size_t length, Chunk *chunk, GError **error);

/* Decompresses the stream from here on. */
bool input_decompress(Input *input, const Compression *compression, GError **error);

/* Bytes after the end of a compressed stream. */
typedef enum {
    TRAILER_NONE,
    TRAILER_HARMLESS, /* some text, such as what a web server adds */
    TRAILER_MAY_BE_MAIL,
} Trailer;

/* What has been found after the stream, once its end has been reached. A rewind keeps this. */
Trailer input_trailer(const Input *input);

/* After all of a compressed stream has been taken, goes on with its trailer. False if there is
 * none. */
bool input_go_to_trailer(Input *input);

/* Starts again, with the bytes of a regular file as it is now and without decompressing them. */
bool input_rewind(Input *input, GError **error);

/*
 * Spares a large file the copy that reading makes. If the file then shrinks or the disk fails,
 * the process gets SIGBUS, so this is only for a command that has nothing else to go on with.
 */
void input_allow_mapping(Input *input);

/* Fails if the file is now shorter than what was taken from it. */
bool input_check_size(const Input *input, GError **error);

/* The file as it was when reading began. */
const struct stat *input_status(const Input *input);

/* How many bytes of the file have been read, and how many a regular file has left. */
guint64 input_position(const Input *input);
size_t input_remaining(const Input *input);
