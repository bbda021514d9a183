#include "bytes/buffer.h"

/* The largest size that glibc serves from its per-thread cache. */
#define FIRST_CAPACITY 1024
/* A buffer this large grows without a copy, so it can grow in small steps. */
#define LARGE_CAPACITY ((size_t)4 << 20)

static bool exhaust(Memory *memory, bool past_limit)
{
    if (!memory->exhausted)
        memory->past_limit = past_limit;
    memory->exhausted = true;
    return false;
}

bool buffer_grow(Buffer *buffer, size_t extra)
{
    Memory *memory = buffer->memory;
    size_t step = buffer->capacity < LARGE_CAPACITY ? buffer->capacity : buffer->capacity / 16;

    if (extra >= G_MAXSSIZE - buffer->length)
        return exhaust(memory, false);

    size_t capacity = MAX(MAX(buffer->length + extra + 1, buffer->capacity + step), FIRST_CAPACITY);
    size_t added = capacity - buffer->capacity;

    if (memory->limit > 0 && added > memory->limit - memory->used)
        return exhaust(memory, true);

    char *data = g_try_realloc(buffer->data, capacity);
    if (data == NULL)
        return exhaust(memory, false);
    if (memory->limit > 0)
        memory->used += added;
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
