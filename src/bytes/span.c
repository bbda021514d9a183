#include "bytes/span.h"

static bool is_word(Span span, const char *word)
{
    size_t matched = 0;

    for (; matched < span.length && *word == byte_lower(span.data[matched]); word++, matched++) {
        if (*word == ' ' || *word == '*' || *word == '\0')
            return *word == '*';
    }
    return *word == '*' || ((*word == ' ' || *word == '\0') && matched == span.length);
}

bool span_in_list_nocase(Span span, const char *words)
{
    if (span.length == 0 || *span.data == '\0' || *words == '\0')
        return *words == '*';
    if (is_word(span, words))
        return true;
    for (const char *at = words; (at = strchr(at + 1, byte_lower(*span.data))) != NULL;) {
        if (at[-1] == ' ' && is_word(span, at))
            return true;
    }
    return false;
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
