#include "bytes/span.h"

#include "bytes/block.h"

/* Whether the word at @word in a list, whose first letter is that of @span, matches all of it. */
static inline bool is_word(Span span, const char *word)
{
    size_t matched = 1;

    while (matched < span.length && word[matched] > '*' &&
           word[matched] == byte_lower(span.data[matched]))
        matched++;
    return word[matched] == '*' || (word[matched] <= ' ' && matched == span.length);
}

G_GNUC_NO_INLINE bool span_in_list_nocase(Span span, const char *words)
{
    if (*words == '*' || span.length == 0 || *span.data <= '*')
        return *words == '*';

    char first = byte_lower(*span.data);
    if (*words == first && is_word(span, words))
        return true;

    const char *end = words + strlen(words);
    for (const char *at = words; end - at > 1; at += MIN(BLOCK_SIZE - 1, end - at)) {
        Block block = end - at >= BLOCK_SIZE ? block_load(at) : block_load_short(at, end - at);
        unsigned starts =
            block_bits((Block)(block == ' ')) << 1 & block_bits((Block)(block == (guchar)first));

        for (; starts != 0; starts &= starts - 1) {
            if (is_word(span, at + __builtin_ctz(starts)))
                return true;
        }
    }
    return false;
}

bool span_is_ascii(Span span)
{
    const char *at = span.data;
    const char *end = span_end(span);

    if (end - at < BLOCK_SIZE)
        return block_bits(block_load_short(at, end - at)) == 0;

    Block seen = block_load(end - BLOCK_SIZE);
#pragma GCC unroll 4
    for (; end - at > BLOCK_SIZE; at += BLOCK_SIZE)
        seen |= block_load(at);
    return block_bits(seen) == 0;
}

int span_compare(const void *left, const void *right)
{
    const Span *first = left;
    const Span *second = right;

    if (first->length != second->length)
        return first->length < second->length ? -1 : 1;
    return memcmp(first->data, second->data, first->length);
}
