/*
 * libical reads only the properties that are shown, one at a time. Given a whole file it builds a
 * tree of many times the size, and frees that by a recursion as deep as the sender likes.
 *
 * A time is shown on the organiser's clock, with the name of its zone, so that the words are the
 * same wherever they are made.
 */
#include "formats/invitation.h"

#include "bytes/search.h"
#include "bytes/shared-library.h"
#include "charset/to-utf8.h"
#include "mime/date.h"

#include <libical/ical.h>

#define MOST_PROPERTIES 10000
#define LONGEST_PROPERTY (256 << 10)
#define SECONDS_IN_A_DAY ((gint64)24 * 60 * 60)

static SharedLibrary ical = {.file = SONAME_ICAL};
#define ICAL(function) SHARED(ical, function)

typedef struct {
    InvitationRowFunction report;
    void *data;
    const Charset *charset;
    Buffer unfolded;
    Buffer line;       /* the same in UTF-8 */
    Buffer properties; /* of icalproperty *, for the event being read */
    Buffer text;
    const char *purpose; /* of the whole file */
    size_t property_count;
    size_t event_count;
    bool is_damaged;
} CalendarReader;

static const char *const weekdays[] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                       "Thursday", "Friday", "Saturday"};

static void append_string(Buffer *out, const char *string)
{
    if (string != NULL)
        charset_append_utf8(out, charset_utf8(), span_of_string(string));
}

static icalproperty *find_property(const CalendarReader *reader, icalproperty_kind kind)
{
    icalproperty **properties = BUFFER_ITEMS(&reader->properties, icalproperty *);

    for (size_t i = 0; i < BUFFER_COUNT(&reader->properties, icalproperty *); i++) {
        if (ICAL(icalproperty_isa)(properties[i]) == kind)
            return properties[i];
    }
    return NULL;
}

static const char *find_parameter(icalproperty *property, icalparameter_kind kind)
{
    icalparameter *parameter = ICAL(icalproperty_get_first_parameter)(property, kind);

    return parameter != NULL ? ICAL(icalparameter_get_xvalue)(parameter) : NULL;
}

/* A time on some clock, counted as if that showed UTC. */
typedef struct {
    gint64 seconds;
    bool is_day; /* it has no time of day */
    const char *zone;
} Moment;

static Moment moment_of(struct icaltimetype time, const char *zone)
{
    struct tm parts = {.tm_year = time.year - 1900,
                       .tm_mon = time.month - 1,
                       .tm_mday = time.day,
                       .tm_hour = time.hour,
                       .tm_min = time.minute};

    return (Moment){timegm(&parts), time.is_date != 0, ICAL(icaltime_is_utc)(time) ? "UTC" : zone};
}

static Moment read_moment(icalproperty *property)
{
    return moment_of(ICAL(icalproperty_get_dtstart)(property),
                     find_parameter(property, ICAL_TZID_PARAMETER));
}

static struct tm split_moment(Moment moment)
{
    struct tm parts = {0};

    gmtime_r(&(time_t){moment.seconds}, &parts);
    return parts;
}

/* strftime() would name the day and the month in the host's language. */
static void append_day(Moment moment, Buffer *out)
{
    static const char *const months[] = {"January",   "February", "March",    "April",
                                         "May",       "June",     "July",     "August",
                                         "September", "October",  "November", "December"};
    struct tm parts = split_moment(moment);

    append_string(out, weekdays[parts.tm_wday]);
    date_append(moment.seconds, " %-d ", out);
    append_string(out, months[parts.tm_mon]);
    date_append(moment.seconds, " %Y", out);
}

static void append_moment(Moment moment, bool with_day, bool with_zone, Buffer *out)
{
    if (with_day)
        append_day(moment, out);
    if (moment.is_day)
        return;
    date_append(moment.seconds, with_day ? ", %H:%M" : "%H:%M", out);
    if (with_zone) {
        append_string(out, " (");
        append_string(out, moment.zone != NULL ? moment.zone : "local time");
        append_string(out, ")");
    }
}

static Moment find_end(const CalendarReader *reader, Moment start)
{
    icalproperty *stated = find_property(reader, ICAL_DTEND_PROPERTY);
    icalproperty *duration = find_property(reader, ICAL_DURATION_PROPERTY);
    Moment end = stated != NULL ? read_moment(stated) : start;

    if (stated == NULL && duration != NULL)
        end.seconds += ICAL(icaldurationtype_as_int)(ICAL(icalproperty_get_duration)(duration));
    /* An event of whole days names the day after its last. */
    if (end.is_day)
        end.seconds = MAX(start.seconds, end.seconds - SECONDS_IN_A_DAY);
    return end;
}

static void append_period(const CalendarReader *reader, icalproperty *property, Buffer *out)
{
    Moment start = read_moment(property);
    Moment end = find_end(reader, start);
    bool changes_zone = g_strcmp0(start.zone, end.zone) != 0;
    bool lasts = end.seconds != start.seconds || changes_zone;
    bool changes_day = start.seconds / SECONDS_IN_A_DAY != end.seconds / SECONDS_IN_A_DAY;

    append_moment(start, true, !lasts || changes_zone, out);
    if (lasts) {
        append_string(out, " to ");
        append_moment(end, changes_day || end.is_day, true, out);
    }
}

static void append_time(G_GNUC_UNUSED const CalendarReader *reader, icalproperty *property,
                        Buffer *out)
{
    append_moment(read_moment(property), true, true, out);
}

static void append_weekdays(const struct icalrecurrencetype *rule, Buffer *out)
{
    static const char *const places[] = {
        "the last ", "", "the first ", "the second ", "the third ", "the fourth ", "the fifth "};

    for (size_t i = 0; i < ICAL_BY_DAY_SIZE && rule->by_day[i] != ICAL_RECURRENCE_ARRAY_MAX; i++) {
        int weekday = (int)ICAL(icalrecurrencetype_day_day_of_week)(rule->by_day[i]);
        int place = ICAL(icalrecurrencetype_day_position)(rule->by_day[i]);

        /* Outlook writes "the second Tuesday" as a choice among all Tuesdays. */
        if (place == 0 && rule->by_set_pos[0] != ICAL_RECURRENCE_ARRAY_MAX)
            place = rule->by_day[1] == ICAL_RECURRENCE_ARRAY_MAX ? rule->by_set_pos[0] : G_MAXINT;
        if (weekday < 1 || place < -1 || place > 5)
            return;
        append_string(out, i == 0 ? " on " : ", ");
        append_string(out, places[place + 1]);
        append_string(out, weekdays[weekday - 1]);
    }
}

static void append_rule(G_GNUC_UNUSED const CalendarReader *reader, icalproperty *property,
                        Buffer *out)
{
    static const char *const units[] = {"second", "minute", "hour", "day", "week", "month", "year"};
    struct icalrecurrencetype rule = ICAL(icalproperty_get_rrule)(property);

    if ((size_t)rule.freq >= G_N_ELEMENTS(units))
        return;
    append_string(out, "every ");
    if (rule.interval > 1) {
        buffer_append_number(out, (guint64)rule.interval);
        append_string(out, " ");
    }
    append_string(out, units[rule.freq]);
    append_string(out, rule.interval > 1 ? "s" : "");
    append_weekdays(&rule, out);
    if (rule.count > 0) {
        append_string(out, ", ");
        buffer_append_number(out, (guint64)rule.count);
        append_string(out, rule.count == 1 ? " time" : " times");
    } else if (rule.until.year > 0) {
        append_string(out, ", until ");
        append_day(moment_of(rule.until, NULL), out);
    }
}

/* libical gives a text, a URL and a property that it does not know in the same way. */
static const char *text_of(icalproperty *property)
{
    icalvalue *value = ICAL(icalproperty_get_value)(property);
    icalvalue_kind kind = value != NULL ? ICAL(icalvalue_isa)(value) : ICAL_NO_VALUE;

    if (kind == ICAL_NO_VALUE)
        return NULL;
    if (kind == ICAL_X_VALUE)
        return ICAL(icalvalue_get_x)(value);
    return kind == ICAL_TEXT_VALUE ? ICAL(icalvalue_get_text)(value)
                                   : ICAL(icalvalue_as_ical_string)(value);
}

static void append_text(G_GNUC_UNUSED const CalendarReader *reader, icalproperty *property,
                        Buffer *out)
{
    append_string(out, text_of(property));
}

static void append_person(G_GNUC_UNUSED const CalendarReader *reader, icalproperty *property,
                          Buffer *out)
{
    const char *name = find_parameter(property, ICAL_CN_PARAMETER);
    const char *address = text_of(property);
    icalparameter *answer =
        ICAL(icalproperty_get_first_parameter)(property, ICAL_PARTSTAT_PARAMETER);
    icalparameter_partstat status =
        answer != NULL ? ICAL(icalparameter_get_partstat)(answer) : ICAL_PARTSTAT_NONE;

    if (address != NULL && span_starts_nocase(span_of_string(address), SPAN("mailto:")))
        address += strlen("mailto:");

    bool has_both = name != NULL && address != NULL && strcmp(name, address) != 0;
    append_string(out, has_both || address == NULL ? name : NULL);
    append_string(out, has_both ? " <" : NULL);
    append_string(out, address);
    append_string(out, has_both ? ">" : NULL);
    append_string(out, status == ICAL_PARTSTAT_ACCEPTED    ? " (accepted)"
                       : status == ICAL_PARTSTAT_DECLINED  ? " (declined)"
                       : status == ICAL_PARTSTAT_TENTATIVE ? " (perhaps)"
                                                           : NULL);
}

/* The rows after the title. Properties of one kind share a row. */
static const struct {
    const char *label;
    icalproperty_kind kind;
    void (*append)(const CalendarReader *reader, icalproperty *property, Buffer *out);
    const char *separator; /* NULL if only the first counts */
} rows[] = {
    {"When", ICAL_DTSTART_PROPERTY, append_period, NULL},
    {"Due", ICAL_DUE_PROPERTY, append_time, NULL},
    {"Repeats", ICAL_RRULE_PROPERTY, append_rule, "; "},
    {"In place of", ICAL_RECURRENCEID_PROPERTY, append_time, NULL},
    {"Where", ICAL_LOCATION_PROPERTY, append_text, "\n"},
    {"Organiser", ICAL_ORGANIZER_PROPERTY, append_person, ", "},
    {"Guests", ICAL_ATTENDEE_PROPERTY, append_person, ", "},
    {"Link", ICAL_URL_PROPERTY, append_text, "\n"},
    {"Comment", ICAL_COMMENT_PROPERTY, append_text, "\n"},
    {"Details", ICAL_DESCRIPTION_PROPERTY, append_text, "\n"},
};

#define SHOWN_NAMES                                                                                \
    "summary status dtstart dtend duration due rrule recurrence-id location organizer attendee "   \
    "comment description"
/* These are all read as "URL". */
#define LINK_NAMES                                                                                 \
    "url conference attach x-google-conference x-microsoft-skypeteamsmeetingurl "                  \
    "x-microsoft-onlinemeetingexternallink"

static void report_title(CalendarReader *reader)
{
    icalproperty *status = find_property(reader, ICAL_STATUS_PROPERTY);
    icalproperty *summary = find_property(reader, ICAL_SUMMARY_PROPERTY);
    bool is_cancelled =
        status != NULL && ICAL(icalproperty_get_status)(status) == ICAL_STATUS_CANCELLED;

    reader->text.length = 0;
    append_string(&reader->text, summary != NULL ? text_of(summary) : "(no title)");
    reader->report(&(InvitationRow){is_cancelled ? "Cancelled" : reader->purpose,
                                    buffer_span(&reader->text), true},
                   reader->data);
}

static void report_row(CalendarReader *reader, size_t row)
{
    icalproperty **properties = BUFFER_ITEMS(&reader->properties, icalproperty *);
    Buffer *text = &reader->text;

    text->length = 0;
    for (size_t i = 0; i < BUFFER_COUNT(&reader->properties, icalproperty *); i++) {
        if (ICAL(icalproperty_isa)(properties[i]) != rows[row].kind ||
            (text->length > 0 && rows[row].separator == NULL))
            continue;
        append_string(text, text->length > 0 ? rows[row].separator : NULL);
        rows[row].append(reader, properties[i], text);
    }

    Span shown = span_trim(buffer_span(text));
    if (shown.length > 0)
        reader->report(&(InvitationRow){rows[row].label, shown, false}, reader->data);
}

static void end_event(CalendarReader *reader)
{
    icalproperty **properties = BUFFER_ITEMS(&reader->properties, icalproperty *);

    if (reader->properties.length == 0)
        return;
    reader->event_count++;
    report_title(reader);
    for (size_t row = 0; row < G_N_ELEMENTS(rows); row++)
        report_row(reader, row);
    for (size_t i = 0; i < BUFFER_COUNT(&reader->properties, icalproperty *); i++)
        ICAL(icalproperty_free)(properties[i]);
    reader->properties.length = 0;
}

/* @rest is the line after its name. A file that is attached in base64 stays in the download. */
static void add_property(CalendarReader *reader, Span name, Span rest)
{
    bool is_link = span_in_list_nocase(name, LINK_NAMES);
    const char *end = span_end(rest);

    if ((!is_link && !span_in_list_nocase(name, SHOWN_NAMES)) ||
        span_ends(span_trim_end(rest), SPAN(":")) ||
        (is_link && search_text_nocase(rest.data, end, SPAN("encoding=base64")) < end))
        return;
    reader->line.length = 0;
    buffer_append(&reader->line, is_link ? SPAN("URL") : name);
    charset_append_utf8(&reader->line, reader->charset, rest);

    icalproperty *property = NULL;
    if (++reader->property_count <= MOST_PROPERTIES && rest.length <= LONGEST_PROPERTY &&
        buffer_reserve(&reader->properties, sizeof(icalproperty *)) != NULL)
        property = ICAL(icalproperty_new_from_string)(buffer_string(&reader->line));
    if (property != NULL)
        buffer_append(&reader->properties, (Span){(const char *)&property, sizeof(icalproperty *)});
    reader->is_damaged |=
        property == NULL || ICAL(icalproperty_isa)(property) == ICAL_XLICERROR_PROPERTY;
}

/* A line may be folded in the middle of a character, so this comes before any conversion. */
static Span take_unfolded(Span *rest, Buffer *line)
{
    line->length = 0;
    buffer_append(line, span_chomp(span_take_line(rest)));
    while (rest->length > 0 && byte_is_blank(*rest->data))
        buffer_append(line, span_skip(span_chomp(span_take_line(rest)), 1));
    return buffer_span(line);
}

static const char *name_purpose(Span method)
{
    return span_in_list_nocase(method, "request add") ? "Invitation"
           : span_in_list_nocase(method, "cancel")    ? "Cancelled"
           : span_in_list_nocase(method, "reply")     ? "Reply"
           : span_in_list_nocase(method, "counter")   ? "Proposal"
                                                      : "Event";
}

/* Events lie directly in the calendar, beside time zones. Alarms lie within events. */
static void read_lines(CalendarReader *reader, Span rest)
{
    size_t depth = 0;
    bool is_in_event = false;

    while (rest.length > 0 && reader->property_count <= MOST_PROPERTIES) {
        Span line = take_unfolded(&rest, &reader->unfolded);
        Span name = span_between(line.data, search_any(line.data, span_end(line), ";:"));
        Span value = span_trim(span_skip(line, name.length + 1));

        if (span_equal_nocase(name, SPAN("begin"))) {
            if (++depth == 2)
                is_in_event = span_in_list_nocase(value, "vevent vtodo vjournal");
        } else if (span_equal_nocase(name, SPAN("end")) && depth > 0) {
            if (depth-- == 2)
                end_event(reader);
        } else if (depth == 1 && span_equal_nocase(name, SPAN("method"))) {
            reader->purpose = name_purpose(value);
        } else if (depth == 2 && is_in_event) {
            add_property(reader, name, span_skip(line, name.length));
        }
    }
    end_event(reader);
    reader->is_damaged |= depth > 0;
}

bool entity_is_calendar(const Entity *entity)
{
    return span_in_list_nocase(entity->subtype, "calendar ics");
}

FormatOutcome invitation_read(Span calendar, const Charset *charset, Memory *memory,
                              InvitationRowFunction report, void *data)
{
    Buffer empty = buffer_new(memory);
    CalendarReader reader = {report, data, charset, empty, empty, empty, empty, .purpose = "Event"};
    g_auto(Buffer) converted = empty;

    if (charset_is_wide(charset)) {
        charset_append_utf8(&converted, charset, calendar);
        calendar = buffer_span(&converted);
        reader.charset = charset_utf8();
    }
    calendar = span_trim(span_skip_bom(calendar));
    if (!span_starts_nocase(calendar, SPAN("begin:vcalendar")))
        return OUTCOME_DAMAGED;
    if (!shared_library_load(&ical))
        return OUTCOME_NO_LIBRARY;
    read_lines(&reader, calendar);
    buffer_clear(&reader.unfolded);
    buffer_clear(&reader.line);
    buffer_clear(&reader.properties);
    buffer_clear(&reader.text);
    if (reader.is_damaged)
        return OUTCOME_DAMAGED;
    return reader.event_count > 0 ? OUTCOME_READ : OUTCOME_NOT_FOUND;
}
