#include "mime/date.h"

#include "mime/header.h"

#include <time.h>

#define LONGEST_DATE 200
#define MINUTE 60
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)
/* GDate counts days from the year 1. */
#define DAY_OF_EPOCH 719163
#define UNKNOWN (-1)

/* What the words of a date have given so far. Mail has them in almost any order. */
typedef struct {
    Span rest;
    int year;
    int month;
    int day;
    int hour;
    int seconds; /* into the hour */
    int offset;
    bool has_numeric_offset;
} DateReader;

/* RFC 5322 section 4.3 reads any other name as UTC. Those after its own have only one meaning. */
static const struct {
    const char *names;
    int hours;
} zones[] = {
    {"edt", -4}, {"est cdt", -5},        {"cst mdt", -6}, {"mst pdt", -7},
    {"pst", -8}, {"bst cet met mez", 1}, {"jst kst", 9},  {"cest mest mesz eet", 2},
    {"eest", 3},
};

static bool take_byte(DateReader *reader, const char *set)
{
    bool is_next = reader->rest.length > 0 && byte_is_one_of(*reader->rest.data, set);

    reader->rest = span_skip(reader->rest, is_next ? 1 : 0);
    return is_next;
}

/* The value of the next digits, up to @most of them, or 0 if there is none. */
static int take_number(DateReader *reader, size_t most)
{
    int value = 0;

    for (; most > 0 && reader->rest.length > 0 && g_ascii_isdigit(*reader->rest.data); most--) {
        value = value * 10 + (*reader->rest.data - '0');
        reader->rest = span_skip(reader->rest, 1);
    }
    return value;
}

static size_t count_digits(Span text)
{
    size_t count = 0;

    while (count < text.length && g_ascii_isdigit(text.data[count]))
        count++;
    return count;
}

/* A leap second counts as the second before it, so that it stays in its day. */
static bool read_time(DateReader *reader)
{
    reader->hour = take_number(reader, 2);
    take_byte(reader, ":.");

    int minute = take_number(reader, 2);
    take_byte(reader, ":.");

    int second = take_number(reader, 2);
    if (take_byte(reader, "."))
        reader->rest = span_skip(reader->rest, count_digits(reader->rest));
    reader->seconds = minute * MINUTE + MIN(second, 59);
    return reader->hour < 24 && minute < 60 && second <= 60;
}

static void read_iso_day(DateReader *reader)
{
    reader->year = take_number(reader, 4);
    take_byte(reader, "-/.");
    reader->month = take_number(reader, 2);
    take_byte(reader, "-/.");
    reader->day = take_number(reader, 2);
}

/* "+0100", "+01:00", "+100" or "+1". One that is out of range says nothing. */
static void read_offset(DateReader *reader)
{
    int sign = *reader->rest.data == '-' ? -1 : 1;

    take_byte(reader, "+-");

    int hours = take_number(reader, count_digits(reader->rest) == 3 ? 1 : 2);
    take_byte(reader, ":");

    int minutes = take_number(reader, 2);
    if (!reader->has_numeric_offset && hours < 24 && minutes < 60)
        reader->offset = sign * (hours * HOUR + minutes * MINUTE);
    reader->has_numeric_offset = true;
}

static bool read_digits(DateReader *reader)
{
    size_t count = count_digits(reader->rest);
    Span after = span_skip(reader->rest, count);
    bool is_first = reader->day == UNKNOWN && reader->month == UNKNOWN;
    bool has_day = reader->day != UNKNOWN && reader->month != UNKNOWN && reader->year != UNKNOWN;

    if (reader->hour == UNKNOWN && (has_day || span_starts(after, SPAN(":"))))
        return read_time(reader);
    if (is_first && (count == 4 || count == 8)) {
        read_iso_day(reader);
    } else if (reader->day == UNKNOWN && count <= 2) {
        reader->day = take_number(reader, count);
    } else if (reader->year == UNKNOWN && count >= 2 && count <= 4) {
        /* RFC 5322 section 4.3. Some programs also wrote the year 2002 as "0102". */
        reader->year = take_number(reader, count);
        reader->year += reader->year < 50 && count == 2 ? 2000 : reader->year < 1000 ? 1900 : 0;
    } else {
        reader->rest = after;
        return has_day;
    }
    return true;
}

static void read_word(DateReader *reader)
{
    static const char months[] = "janfebmaraprmayjunjulaugsepoctnovdec";
    Span word = span_head(reader->rest, 0);

    while (word.length < reader->rest.length && byte_is_letter(word.data[word.length]))
        word.length++;
    reader->rest = span_skip(reader->rest, word.length);
    if (reader->hour != UNKNOWN && reader->hour <= 12 && span_in_list_nocase(word, "am pm"))
        reader->hour = reader->hour % 12 + (byte_lower(*word.data) == 'p' ? 12 : 0);
    for (size_t i = 0; i < 12 && reader->month == UNKNOWN; i++) {
        if (span_starts_nocase(word, (Span){months + 3 * i, 3}))
            reader->month = (int)i + 1;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(zones) && reader->hour != UNKNOWN; i++) {
        if (!reader->has_numeric_offset && span_in_list_nocase(word, zones[i].names))
            reader->offset = zones[i].hours * HOUR;
    }
}

static bool read_words(DateReader *reader)
{
    while (reader->rest.length > 0) {
        const char *at = reader->rest.data;
        const char *end = span_end(reader->rest);

        if (*at == '(')
            reader->rest = span_between(field_skip_comment(at, end), end);
        else if (byte_is_letter(*at))
            read_word(reader);
        else if (reader->hour != UNKNOWN && byte_is_one_of(*at, "+-") &&
                 count_digits(span_skip(reader->rest, 1)) > 0)
            read_offset(reader);
        else if (!g_ascii_isdigit(*at))
            reader->rest = span_skip(reader->rest, 1);
        else if (!read_digits(reader))
            return false;
    }
    return true;
}

bool date_parse(Span text, MailDate *date)
{
    DateReader reader = {text, UNKNOWN, UNKNOWN, UNKNOWN, .hour = UNKNOWN};
    GDate day;

    /* The bounds on the year keep it to four digits in any zone. */
    if (text.length > LONGEST_DATE || !read_words(&reader) || reader.year < 1900 ||
        reader.year > 9998 || reader.day < 1 || reader.month < 1 ||
        !g_date_valid_dmy((GDateDay)reader.day, (GDateMonth)reader.month, (GDateYear)reader.year))
        return false;
    g_date_clear(&day, 1);
    g_date_set_dmy(&day, (GDateDay)reader.day, (GDateMonth)reader.month, (GDateYear)reader.year);

    gint64 days = (gint64)g_date_get_julian(&day) - DAY_OF_EPOCH;
    int seconds = MAX(reader.hour, 0) * HOUR + reader.seconds - reader.offset;
    *date = (MailDate){days * (gint64)DAY + seconds, reader.offset, span_trim(text)};
    return true;
}

/* The first such field is that of the last server, whose clock is the likeliest to be right. */
static bool date_of_delivery(Span header, MailDate *date)
{
    for (Span field; (field = header_find_field(header, SPAN("received"))).length > 0;) {
        const char *semicolon = memrchr(field.data, ';', field.length);

        if (semicolon != NULL && date_parse(span_between(semicolon + 1, span_end(field)), date))
            return true;
        header = span_between(span_end(field), span_end(header));
    }
    return false;
}

static bool date_of_separator(Span line, MailDate *date)
{
    Span sender = span_trim(span_skip(line, strlen("From ")));

    return span_starts(line, SPAN("From ")) &&
           date_parse(
               span_between(search_byte(sender.data, span_end(sender), ' '), span_end(sender)),
               date);
}

bool date_of_message(Span message, MailDate *date)
{
    Span header = header_skip_preamble(message);
    Span preamble = header_skip_blank_lines(span_between(message.data, header.data));

    return date_parse(field_value(header_find_field(header, SPAN("date"))), date) ||
           date_of_delivery(header, date) || date_of_separator(span_take_line(&preamble), date);
}

void date_append(gint64 time, const char *format, Buffer *out)
{
    struct tm parts;
    char text[64];

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    if (gmtime_r(&(time_t){time}, &parts) != NULL)
        buffer_append(out, (Span){text, strftime(text, sizeof text, format, &parts)});
#pragma GCC diagnostic pop
}
