/*
 * Growable bytes, also used as an array of structures.
 *
 * GLib's containers abort when memory runs out, which a library must not do over the size of a
 * message. A Buffer that cannot grow drops the write and marks its Memory as exhausted. All the
 * buffers of one task share a Memory, and their owner checks it once before using any result.
 */
#pragma once

#include "bytes/span.h"

typedef struct {
    size_t limit; /* on the capacity of all the buffers together; 0 for none */
    size_t used;  /* counted only if there is a limit */
    bool exhausted;
    bool past_limit; /* it was the limit that ran out, and not the system's memory */
} Memory;

typedef struct {
    char *data;
    size_t length;
    size_t capacity;
    Memory *memory;
} Buffer;

/* Allocates what the caller frees with g_free(). It counts against the limit even after that. */
void *memory_allocate(Memory *memory, size_t size);

#define BUFFER_ITEMS(buffer, Type) ((Type *)(void *)(buffer)->data)
#define BUFFER_COUNT(buffer, Type) ((buffer)->length / sizeof(Type))
#define BUFFER_PUSH(buffer, item)                                                                  \
    buffer_append((buffer), (Span){(const char *)&(item), sizeof(item)})

/* With a member left out, GCC would build it on the stack and stall on copying it from there. */
static inline Buffer buffer_new(Memory *memory)
{
    return (Buffer){NULL, 0, 0, memory};
}

/* Frees the bytes. The buffer can be used again. */
static inline void buffer_clear(Buffer *buffer)
{
    if (buffer->data != NULL) {
        if (buffer->memory->limit > 0)
            buffer->memory->used -= buffer->capacity;
        g_free(buffer->data);
        *buffer = buffer_new(buffer->memory);
    }
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Buffer, buffer_clear)

bool buffer_grow(Buffer *buffer, size_t extra);

/* Returns room for @extra more bytes without counting them, or NULL. */
static inline char *buffer_reserve(Buffer *buffer, size_t extra)
{
    if (UNLIKELY(buffer->capacity - buffer->length <= extra) && !buffer_grow(buffer, extra))
        return NULL;
    return buffer->data + buffer->length;
}

static inline void buffer_append(Buffer *buffer, Span bytes)
{
    char *room = buffer_reserve(buffer, bytes.length);

    if (room != NULL) {
        memcpy(room, bytes.data, bytes.length);
        buffer->length += bytes.length;
    }
}

static inline void buffer_append_byte(Buffer *buffer, char byte)
{
    buffer_append(buffer, (Span){&byte, 1});
}

/* Appends @prefix and then @byte as two upper-case hexadecimal digits. */
void buffer_append_hex(Buffer *buffer, const char *prefix, char byte);

/* Appends @character in UTF-8. */
void buffer_append_character(Buffer *buffer, gunichar character);

void buffer_append_number(Buffer *buffer, guint64 number);

static inline Span buffer_span(const Buffer *buffer)
{
    return (Span){buffer->data != NULL ? buffer->data : "", buffer->length};
}

/* The bytes as a NUL-terminated string, valid until the buffer changes. */
const char *buffer_string(Buffer *buffer);
