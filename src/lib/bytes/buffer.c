#include "bytes/buffer.h"

/* The largest size that glibc serves from its per-thread cache. */
#define FIRST_CAPACITY 1024
/* A buffer this large grows without a copy, so it can grow in small steps. */
#define LARGE_CAPACITY ((size_t)4 << 20)

static void *exhaust(Memory *memory, bool past_limit)
{
    if (!memory->exhausted)
        memory->past_limit = past_limit;
    memory->exhausted = true;
    return NULL;
}

static void *reallocate(Memory *memory, void *data, size_t old_size, size_t size)
{
    if (memory->limit > 0 && size - old_size > memory->limit - memory->used)
        return exhaust(memory, true);
    if ((data = data != NULL ? g_try_realloc(data, size) : g_try_malloc(size)) == NULL)
        return exhaust(memory, false);
    if (memory->limit > 0)
        memory->used += size - old_size;
    return data;
}

void *memory_allocate(Memory *memory, size_t size)
{
    return reallocate(memory, NULL, 0, size);
}

G_GNUC_NO_INLINE bool buffer_grow(Buffer *buffer, size_t extra)
{
    size_t step = buffer->capacity < LARGE_CAPACITY ? buffer->capacity : buffer->capacity / 16;
    size_t capacity = MAX(MAX(buffer->length + extra + 1, buffer->capacity + step), FIRST_CAPACITY);
    char *data = extra < G_MAXSSIZE - buffer->length
                     ? reallocate(buffer->memory, buffer->data, buffer->capacity, capacity)
                     : exhaust(buffer->memory, false);

    if (data == NULL)
        return false;
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void buffer_append_hex(Buffer *buffer, const char *prefix, char byte)
{
    static const char digits[] = "0123456789ABCDEF";
    const char pair[] = {digits[(unsigned char)byte >> 4], digits[byte & 0xF]};

    buffer_append(buffer, span_of_string(prefix));
    buffer_append(buffer, (Span){pair, sizeof pair});
}

void buffer_append_character(Buffer *buffer, gunichar character)
{
    char bytes[6];

    buffer_append(buffer, (Span){bytes, (size_t)g_unichar_to_utf8(character, bytes)});
}

void buffer_append_number(Buffer *buffer, guint64 number)
{
    char digits[sizeof "18446744073709551615"];
    char *end = digits + sizeof digits;
    char *at = end;

    do
        *--at = (char)('0' + number % 10);
    while ((number /= 10) > 0);
    buffer_append(buffer, span_between(at, end));
}

const char *buffer_string(Buffer *buffer)
{
    char *end = buffer_reserve(buffer, 0);

    if (end == NULL)
        return "";
    *end = '\0';
    return buffer->data;
}
