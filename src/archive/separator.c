#include "archive/separator.h"

#include "bytes/search.h"
#include "mime/field.h"

#define MOST_WORDS 24

static inline int pack_triple(const char *letters)
{
    return ((guchar)letters[0] << 16 | (guchar)letters[1] << 8 | (guchar)letters[2]) | 0x202020;
}

/* Whether the three letters of @word, in any case, are one of the literal @triples. */
ALWAYS_INLINE bool is_among_triples(Span word, const char *triples)
{
    size_t length = strlen(triples);
    bool found = false;

#pragma GCC unroll 12
    for (size_t i = 0; i < length; i += 3)
        found |= pack_triple(word.data) == pack_triple(triples + i);
    return found;
}

/* One letter for each word: Weekday, Month, Number, Time, Zone, or x for any other. */
static char classify(Span word)
{
    if (span_ends(word, SPAN(",")))
        word.length--;
    if (word.length == 3 && is_among_triples(word, "montuewedthufrisatsun"))
        return 'W';
    if (word.length == 3 && is_among_triples(word, "janfebmaraprmayjunjulaugsepoctnovdec"))
        return 'M';

    const char *end = span_end(word);
    const char *at = word.data;
    bool is_time = false;

    for (; at < end && (g_ascii_isdigit(*at) || *at == ':'); at++)
        is_time |= *at == ':';
    if (at == end)
        return is_time ? 'T' : 'N';
    while (at < end && !g_ascii_islower(*at))
        at++;
    return at == end && word.length < sizeof "(GMT+0100)," ? 'Z' : 'x';
}

/* Whether @words end in the date of ctime() or of RFC 5322, with any zone. */
static bool ends_in_date(Span words)
{
    char shape[MOST_WORDS];
    size_t count = 0;

    while (words.length > 0 && !span_starts(words, SPAN("remote from "))) {
        Span word = span_between(words.data, search_any(words.data, span_end(words), " \t"));

        if (count == MOST_WORDS)
            return false;
        shape[count++] = classify(word);
        words = span_between(skip_blanks(span_end(word), span_end(words)), span_end(words));
    }
    while (count > 0 && byte_is_one_of(shape[count - 1], "NZ"))
        count--;
    return span_ends((Span){shape, count}, SPAN("WMNT")) ||
           span_ends((Span){shape, count}, SPAN("WNMNT"));
}

/* Netscape and Thunderbird write "From - ", and some exporters a sender alone. */
static bool is_lone_sender(Span words)
{
    return span_equal(words, SPAN("-")) || span_equal(words, SPAN("MAILER-DAEMON")) ||
           words.length == 0 ||
           (span_has(words, '@') && !span_has(words, ' ') &&
            g_ascii_isalnum(words.data[words.length - 1]));
}

bool separator_opens(Span text)
{
    if (!span_starts(text, SPAN("From ")))
        return false;
    text = span_head(text, SEPARATOR_WINDOW);

    Span words = span_trim(span_skip(span_take_line(&text), strlen("From ")));

    /* A message that was delivered twice has its first separator quoted. */
    while (span_starts(text, SPAN(">From ")))
        span_take_line(&text);
    return field_name(text).length > 0 && (ends_in_date(words) || is_lone_sender(words));
}
