#include "bytes/buffer.h"

#include <stdint.h>
#include <sys/mman.h>

/* The largest size that glibc serves from its per-thread cache. */
#define FIRST_CAPACITY 1024
#define HUGE_PAGE ((size_t)2 << 20)
#define SMALL_PAGE ((size_t)4 << 10)

/* Filling a large buffer one small page at a time costs more than the copying itself. */
static void advise_huge_pages(char *data, size_t size)
{
#ifdef MADV_HUGEPAGE
    /* The whole mapping gets the advice: one that was split could no longer grow without a copy. */
    size_t lead = (uintptr_t)data % SMALL_PAGE;

    if (size >= 2 * HUGE_PAGE)
        madvise(data - lead, lead + size, MADV_HUGEPAGE);
#else
    (void)data, (void)size;
#endif
}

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
    advise_huge_pages(data, capacity);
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
