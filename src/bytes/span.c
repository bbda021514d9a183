#include "bytes/span.h"

bool span_is_among(Span span, const char *words)
{
    for (const char *word = words;; word++) {
        size_t matched = 0;

        while (matched<span.length && * word> ' ' && *word == byte_lower(span.data[matched])) {
            matched++;
            word++;
        }
        if (*word == '*' || (*word <= ' ' && matched == span.length))
            return true;
        while (*word > ' ')
            word++;
        if (*word == '\0')
            return false;
    }
}

bool span_is_ascii(Span span)
{
    unsigned char seen = 0;

    for (size_t i = 0; i < span.length; i++)
        seen |= (unsigned char)span.data[i];
    return seen < 0x80;
}

int span_compare(const void *left, const void *right)
{
    const Span *first = left;
    const Span *second = right;

    if (first->length != second->length)
        return first->length < second->length ? -1 : 1;
    return memcmp(first->data, second->data, first->length);
}
