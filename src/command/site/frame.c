#include "site/frame.h"

#include "bytes/search.h"
#include "site/style-sheets.h"

#define UP "../../"
/* Of a longer thread, a page shows its reach on each side, so that a reply changes few pages. */
#define LONGEST_WHOLE_THREAD 20
#define REACH 6
#define MOST_FAR_REPLIES 100
#define DEEPEST_INDENT 8

const char *section_title(SiteSection section)
{
    static const char *const titles[] = {"Index",   "Threads", "Months",
                                         "Folders", "Senders", "Search"};

    return titles[section];
}

void write_link_to(Writer *out, const char *up, SitePath path)
{
    writer_open(out, "a", NULL);
    writer_set(out, "href", up);
    writer_value(out, span_of_string(path.text), AS_URL);
}

void write_isolated(Writer *out, Span text)
{
    writer_open(out, "bdi", NULL);
    writer_text(out, text, AS_LABEL);
    writer_close(out, "bdi");
}

void write_subject(Writer *out, const Letter *letter)
{
    Span subject = letter_fact(letter, FACT_SUBJECT);

    write_isolated(out, subject.length > 0 ? subject : SPAN("(no subject)"));
}

void write_sender(Writer *out, Span name)
{
    write_isolated(out, name.length > 0 ? name : SPAN("(no sender)"));
}

void write_date(Writer *out, const Letter *letter)
{
    Span digits = letter_fact(letter, FACT_DATE);
    char shown[] = "....-..-.. ..:..";
    const char *next = digits.data;

    for (char *at = shown; digits.length > 0 && *at != '\0'; at++) {
        if (*at == '.')
            *at = *next++;
    }
    writer_words(out, digits.length > 0 ? shown : "no date");
}

void write_depth(Writer *out, guint depth)
{
    if (depth == 0)
        return;
    writer_set(out, "style", "--depth:");
    writer_value_number(out, MIN(depth, DEEPEST_INDENT));
}

/* The other letters that a page leads to. */
typedef struct {
    const Letter *previous;
    const Letter *next;
    const Letter *thread[LONGEST_WHOLE_THREAD + MOST_FAR_REPLIES]; /* in order, perhaps with gaps */
    guint count;
    bool goes_on; /* the thread does, after those */
} Neighbours;

/* Of a long thread: its first, the parent, the letters nearby, and the replies. */
static void find_neighbours(const Lists *lists, const Letter *letter, Neighbours *found)
{
    const GPtrArray *by_date = lists->by_date;
    guint first = letter->thread->thread_index;
    guint size = letter->thread->thread_size;
    guint shown = size <= LONGEST_WHOLE_THREAD ? size : 2 * REACH + 1;
    guint start = MIN(MAX(letter->thread_index, first + REACH) - REACH, first + size - shown);
    guint end = start + shown;

    found->previous = letter->date_index > 0 ? by_date->pdata[letter->date_index - 1] : NULL;
    found->next =
        letter->date_index + 1 < by_date->len ? by_date->pdata[letter->date_index + 1] : NULL;
    found->count = 0;
    if (first < start)
        found->thread[found->count++] = letter->thread;
    if (letter->parent != NULL && letter->parent != letter->thread &&
        letter->parent->thread_index < start)
        found->thread[found->count++] = letter->parent;
    for (guint i = start; i < end; i++)
        found->thread[found->count++] = list_row(lists->sections[SECTION_THREADS], i);
    for (const Letter *reply = letter->first_reply;
         reply != NULL && found->count < G_N_ELEMENTS(found->thread); reply = reply->next_sibling) {
        if (reply->thread_index >= end) {
            found->thread[found->count++] = reply;
            end = reply->thread_index + 1;
        }
    }
    found->goes_on = end < first + size;
}

static bool follows_gap(const Neighbours *neighbours, guint index)
{
    return index > 0 && neighbours->thread[index]->thread_index >
                            neighbours->thread[index - 1]->thread_index + 1;
}

guint64 frame_sign(const Lists *lists, const Letter *letter)
{
    guint64 signature = signature_add(letter->has_sender_list, letter->folders);
    Neighbours neighbours;

    find_neighbours(lists, letter, &neighbours);
    signature = signature_add_number(
        signature, neighbours.previous != NULL ? neighbours.previous->row.signature : 0);
    signature = signature_add_number(signature,
                                     neighbours.next != NULL ? neighbours.next->row.signature : 0);
    for (guint i = 0; i < neighbours.count; i++) {
        signature = signature_add_number(signature, neighbours.thread[i]->row.signature);
        signature = signature_add_number(signature, neighbours.thread[i]->depth * 2U +
                                                        follows_gap(&neighbours, i));
    }
    return signature_add_number(signature, neighbours.goes_on);
}

/* Leaves the bar open. */
static void write_bar(Writer *out, SiteSection current, const char *up)
{
    writer_open(out, "nav", "site");
    for (SiteSection section = 0; section < SECTION_COUNT; section++) {
        write_link_to(out, up, path_of_list(section, SPAN(""), SPAN("")));
        if (section == current)
            writer_set(out, "aria-current", "true");
        writer_words(out, section_title(section));
        writer_close_line(out, "a");
    }
}

static void write_step(Writer *out, const Letter *letter, const char *relation, const char *label)
{
    if (letter != NULL) {
        write_link_to(out, UP, path_of_message(&letter->row.name));
        writer_set(out, "rel", relation);
    } else {
        writer_open(out, "span", NULL);
    }
    writer_words(out, label);
    writer_close_line(out, letter != NULL ? "a" : "span");
}

static void write_gap(Writer *out)
{
    writer_open(out, "li", "gap");
    writer_words(out, "…");
    writer_close_line(out, "li");
}

/* Whether the subject of @letter differs from that of the one @above by more than a "Re: ". */
static bool changes_subject(const Letter *letter, const Letter *above)
{
    Span own = letter_fact(letter, FACT_SUBJECT);
    Span other = letter_fact(above, FACT_SUBJECT);

    return !span_ends(other, own) && (other.length == 0 || !span_ends(own, other));
}

static void write_member(Writer *out, const Letter *member, bool is_current, bool has_subject)
{
    if (is_current) {
        writer_open(out, "b", NULL);
        writer_set(out, "aria-current", "page");
    } else {
        write_link_to(out, UP, path_of_message(&member->row.name));
    }
    write_sender(out, letter_fact(member, FACT_SENDER));
    writer_words(out, " ");
    writer_open(out, "small", NULL);
    write_date(out, member);
    writer_close(out, "small");
    if (has_subject) {
        writer_words(out, " ");
        write_subject(out, member);
    }
    writer_close(out, is_current ? "b" : "a");
}

static void write_heading(Writer *out, const char *words)
{
    writer_open(out, "h3", NULL);
    writer_words(out, words);
    writer_close_line(out, "h3");
}

static void write_thread(Writer *out, const Letter *letter, const Neighbours *neighbours)
{
    guint least_depth = G_MAXUINT;

    /* Far down a thread, all that is shown would otherwise have the deepest indent. */
    for (guint i = 1; i < neighbours->count; i++)
        least_depth = MIN(least_depth, MAX(neighbours->thread[i]->depth, 1) - 1);
    write_heading(out, "Thread");
    writer_open(out, "ol", NULL);
    for (guint i = 0; i < neighbours->count; i++) {
        const Letter *member = neighbours->thread[i];

        if (follows_gap(neighbours, i))
            write_gap(out);
        writer_open(out, "li", NULL);
        write_depth(out, i > 0 ? member->depth - least_depth : 0);
        write_member(out, member, member == letter,
                     i == 0 || changes_subject(member, neighbours->thread[i - 1]));
        writer_close_line(out, "li");
    }
    if (neighbours->goes_on)
        write_gap(out);
    writer_close(out, "ol");
}

static void write_list_link(Writer *out, SiteSection section, Span name, Span label)
{
    Identity key = identity_of_text(name);

    write_link_to(out, UP, path_of_list(section, identity_span(&key), SPAN("")));
    write_sender(out, label);
    writer_close_line(out, "a");
}

static void write_aside(Writer *out, const Letter *letter, const Neighbours *neighbours)
{
    Span id = letter_fact(letter, FACT_MESSAGE_ID);

    writer_open(out, "aside", NULL);
    if (neighbours->count > 1)
        write_thread(out, letter, neighbours);
    if (letter->folders.length > 0)
        write_heading(out, "Folders");
    for (Span rest = letter->folders; rest.length > 0;) {
        Span name = take_column(&rest);

        write_list_link(out, SECTION_FOLDERS, name, name);
    }
    if (letter->has_sender_list) {
        write_heading(out, "More from");
        write_list_link(out, SECTION_SENDERS, facts_sender_key(&letter->facts),
                        letter_fact(letter, FACT_SENDER));
    }
    if (id.length > 0) {
        write_heading(out, "Message-ID");
        write_isolated(out, id);
    }
    writer_close(out, "aside");
}

static const char *search_last(Span text, Span wanted)
{
    for (const char *at = span_end(text);
         (at = memrchr(text.data, *wanted.data, (size_t)(at - text.data))) != NULL;) {
        if (span_starts(span_between(at, span_end(text)), wanted))
            return at;
    }
    return NULL;
}

static void append_written(Buffer *out, Writer *writer)
{
    g_autoptr(GBytes) bytes = writer_finish(writer);

    buffer_append(out, span_of_bytes(bytes));
}

/* Nothing from a sender has a "<" before the body, or comes after the main element. */
static bool splice(Span page, Writer *before, Writer *after, Buffer *out)
{
    const char *end = span_end(page);
    const char *body = search_text(page.data, end, SPAN("</head><body>"));
    const char *start = search_text(body, end, SPAN("<main"));
    const char *stop = search_last(span_between(start, end), SPAN("</main>"));

    if (stop == NULL)
        return false;

    Span tail = span_between(stop + strlen("</main>"), end);
    const char *aside_end = search_last(tail, SPAN("</aside>"));

    buffer_append(out, span_between(page.data, body + strlen("</head><body>")));
    append_written(out, before);
    buffer_append(out, span_between(start, tail.data));
    if (after != NULL)
        append_written(out, after);
    buffer_append(out,
                  aside_end != NULL ? span_between(aside_end + strlen("</aside>"), end) : tail);
    return true;
}

bool frame_message(const Lists *lists, const Letter *letter, Span page, Buffer *out)
{
    g_autoptr(Writer) before = writer_new(out->memory, WRITER_UNLIMITED);
    g_autoptr(Writer) after = writer_new(out->memory, WRITER_UNLIMITED);
    Neighbours neighbours;

    find_neighbours(lists, letter, &neighbours);
    writer_style(before, SPAN(""), SPAN(BAR_CSS FRAME_CSS));
    write_bar(before, SECTION_COUNT, UP);
    write_step(before, neighbours.previous, "prev", "‹ Previous");
    write_step(before, neighbours.next, "next", "Next ›");
    writer_close_line(before, "nav");
    write_aside(after, letter, &neighbours);
    return splice(page, before, after, out);
}

void frame_list(SiteSection section, const char *up, Span page, Buffer *out)
{
    g_autoptr(Writer) before = writer_new(out->memory, WRITER_UNLIMITED);

    write_bar(before, section, up);
    writer_close_line(before, "nav");
    splice(page, before, NULL, out);
}
