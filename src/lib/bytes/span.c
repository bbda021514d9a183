#include "bytes/span.h"

/* Whether the word at @word in a list, whose first letter is that of @span, matches all of it. */
static inline bool is_word(Span span, const char *word)
{
    size_t matched = 1;

    while (matched < span.length && word[matched] > '*' &&
           word[matched] == byte_lower(span.data[matched]))
        matched++;
    return word[matched] == '*' || (word[matched] <= ' ' && matched == span.length);
}

bool span_in_list_nocase(Span span, const char *words)
{
    if (*words == '*' || span.length == 0 || *span.data <= '*')
        return *words == '*';

    char first = byte_lower(*span.data);
    for (const char *at = words; *at == first || (at = strchr(at, first)) != NULL; at++) {
        if ((at == words || at[-1] == ' ') && is_word(span, at))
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
