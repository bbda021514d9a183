#include "bytes/buffer.h"

/* The largest size that glibc serves from its per-thread cache. */
#define FIRST_CAPACITY 1024

bool buffer_grow(Buffer *buffer, size_t extra)
{
    size_t capacity = 0;
    char *data = NULL;

    if (extra < G_MAXSSIZE - buffer->length) {
        capacity = MAX(buffer->length + extra + 1, buffer->capacity + buffer->capacity / 2);
        capacity = MAX(capacity, FIRST_CAPACITY);
        data = g_try_realloc(buffer->data, capacity);
    }
    if (data == NULL) {
        *buffer->exhausted = true;
        return false;
    }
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
