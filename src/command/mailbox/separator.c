#include "mailbox/separator.h"

#include "bytes/search.h"
#include "mime/field.h"

#define LONGEST_ZONE (sizeof "GMT+01:00" - 1)
/* A sender, and a weekday and a month in some other language. */
#define MOST_OTHER_WORDS 3

/* What the words of a line, read from its end, have shown so far. */
typedef struct {
    bool time;
    bool seconds;
    bool month; /* a name, or the digits of "2023-12-06" and the like */
    bool year;
    unsigned numbers;
    unsigned other_words;
} Date;

static inline int pack_triple(const char *letters)
{
    return ((guchar)letters[0] << 16 | (guchar)letters[1] << 8 | (guchar)letters[2]) | 0x202020;
}

/* Whether @word, in any case, is one of the @names or the start of one. */
ALWAYS_INLINE bool is_among(Span word, const char *const *names, size_t count)
{
    if (word.length < 3)
        return false;
#pragma GCC unroll 12
    for (size_t i = 0; i < count; i++) {
        if (pack_triple(word.data) == pack_triple(names[i]))
            return word.length == 3 ||
                   span_equal_nocase(word, span_head(span_of_string(names[i]), word.length));
    }
    return false;
}

static bool is_month(Span word)
{
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};

    return is_among(word, names, G_N_ELEMENTS(names));
}

static bool is_weekday(Span word)
{
    static const char *const names[] = {"monday", "tuesday",  "wednesday", "thursday",
                                        "friday", "saturday", "sunday"};

    return is_among(word, names, G_N_ELEMENTS(names));
}

/* "CET", "+0100", "GMT+0100", and also "PM". */
static bool is_zone(Span word)
{
    for (size_t i = 0; i < word.length; i++) {
        if (g_ascii_islower(word.data[i]))
            return span_in_list_nocase(word, "am pm");
    }
    return word.length <= LONGEST_ZONE;
}

/* Reads "6", "23:14:04", "12/06/2023", "06-Dec-2023" or "2023-12-06T23:14:04Z". */
static void read_digits(Span word, Date *date)
{
    unsigned colons = 0;
    unsigned dividers = 0;

    for (const char *at = word.data; at < span_end(word); at++) {
        if (*at == ':')
            colons++;
        else if (*at < '0' && colons == 0 && byte_is_one_of(*at, "-/."))
            dividers++;
    }
    date->time |= colons > 0;
    date->seconds |= colons > 1;
    date->month |= dividers == 2;
    date->year |= dividers == 2 || (word.length == 4 && colons == 0);
    date->numbers += dividers == 2 ? 2 : colons == 0 ? 1 : 0;
}

static void read_word(Span word, Date *date)
{
    while (word.length > 1 && byte_is_one_of(word.data[word.length - 1], ",."))
        word.length--;
    if (g_ascii_isdigit(*word.data))
        read_digits(word, date);
    else if (is_month(word))
        date->month = true;
    else if (!is_weekday(word) && !is_zone(word))
        date->other_words++;
}

static Span take_last_word(Span *words)
{
    const char *end = span_end(*words);
    const char *start = end;

    while (start > words->data && !byte_is_blank(start[-1]))
        start--;
    *words = span_trim_end(span_between(words->data, start));
    return span_between(start, end);
}

/* Netscape and Thunderbird write "From - ", and some exporters a sender and nothing else. */
static bool is_sender(Span word)
{
    return span_equal(word, SPAN("-")) || span_equal(word, SPAN("MAILER-DAEMON")) ||
           (span_has(word, '@') && !byte_is_one_of(word.data[word.length - 1], ":,.;"));
}

/* Whether @words end in a date, whatever the order of its fields, or are a sender's alone. */
static bool ends_in_date(Span words)
{
    Date date = {0};

    while (words.length > 0) {
        Span word = take_last_word(&words);
        bool is_date = date.month && date.numbers > 0;

        if (words.length == 0 && date.other_words == 0 && is_sender(word))
            return is_date || (date.numbers == 0 && !date.time);
        read_word(word, &date);
        if (date.other_words == 0 && date.time && date.month && date.numbers > 0)
            return true;
        if (date.other_words > 0 && date.numbers == 0 && !date.time)
            return false;
    }
    return date.seconds && date.year && date.other_words <= MOST_OTHER_WORDS;
}

/* After the date, JavaScript names the zone in brackets, and UUCP a host. */
static Span strip_remark(Span words)
{
    const char *end = span_end(words);

    if (span_ends(words, SPAN(")")))
        end = search_byte(words.data, end, '(');
    return span_trim_end(
        span_between(words.data, search_text(words.data, end, SPAN(" remote from "))));
}

/*
 * A line of prose is rarely followed by one of these fields, unless it ends in a colon and
 * introduces a quoted message.
 */
static bool is_before_delivered_mail(Span words, Span field)
{
    return !span_ends(words, SPAN(":")) &&
           span_in_list_nocase(field, "return-path received delivered-to x-original-to envelope-to "
                                      "x-mozilla-status x-gm-thrid");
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

    Span field = field_name(text);
    return field.length > 0 &&
           (words.length == 0 || span_starts(words, SPAN("- ")) || ends_in_date(words) ||
            ends_in_date(strip_remark(words)) || is_before_delivered_mail(words, field));
}
