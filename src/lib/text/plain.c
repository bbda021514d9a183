#include "text/plain.h"

#include "bytes/search.h"
#include "present/plain-text.h"
#include "text/characters.h"

/* A line of prose that a sender's editor has filled takes this many columns. */
#define SHORTEST_FILLED_LINE 55
#define LONGEST_FILLED_LINE 80

typedef struct {
    PlainTextWriter writer;
    const Source *source;
    Links *links;
    size_t depth; /* of quotes */

    size_t columns; /* of the line, as it was sent */
    bool is_prose;
    bool is_refilling; /* it continues the line before */
    bool end_waits;    /* for the next line to show whether it continues this one */
} Plain;

static void end_waiting_line(Plain *plain)
{
    if (plain->end_waits)
        flow_end_line(plain->links->flow);
    plain->end_waits = plain->is_refilling = false;
}

static void set_depth(Plain *plain, size_t depth)
{
    if (depth == plain->depth)
        return;
    end_waiting_line(plain);
    links_mark(plain->links);
    for (; plain->depth > depth; plain->depth--)
        flow_close(plain->links->flow);
    for (; plain->depth < depth; plain->depth++)
        flow_open_quote(plain->links->flow);
}

static void begin_line(PlainTextWriter *writer, size_t quote_depth)
{
    Plain *plain = (Plain *)writer;

    set_depth(plain, quote_depth);
    plain->columns = 0;
    plain->is_prose = true;
}

/* A first word with a colon or another sign in it starts a line of a log, a list or a header. */
static bool starts_like_prose(Span text)
{
    Span word = span_between(text.data, search_byte(text.data, span_end(text), ' '));

    return g_unichar_isalpha(character_read(text.data, span_end(text)).code) &&
           search_any(word.data, span_end(word), ":=_[{") == span_end(word);
}

static void write_text(PlainTextWriter *writer, Span text)
{
    Plain *plain = (Plain *)writer;

    if (plain->end_waits && starts_like_prose(text)) {
        plain->links->flow->spaces = 1;
        plain->links->flow->may_break = plain->is_refilling = true;
        plain->end_waits = false;
    }
    if (plain->end_waits)
        end_waiting_line(plain);
    if (text.length < (size_t)4 * LONGEST_FILLED_LINE) {
        plain->is_prose &= !span_has_text(text, SPAN("   ")) && !span_has(text, '\t') &&
                           (plain->columns > 0 || !byte_is_one_of(*text.data, " +-"));
        plain->columns += (size_t)g_utf8_strlen(text.data, (gssize)text.length);
    } else {
        plain->is_prose = false;
    }
    links_write(plain->links, text, SPACING_LITERAL, 0);
}

/*
 * In a window that is narrower than the sender's, each filled line would leave a few words on a
 * line of their own. So such a paragraph is filled anew.
 */
static void end_line(PlainTextWriter *writer, bool flows)
{
    Plain *plain = (Plain *)writer;
    Flow *flow = plain->links->flow;
    bool is_filled = plain->is_prose && !plain->source->flowed &&
                     plain->columns >= SHORTEST_FILLED_LINE &&
                     plain->columns <= LONGEST_FILLED_LINE;

    if (flows)
        return;
    if (is_filled && (plain->is_refilling || plain->columns > flow_room(flow))) {
        plain->end_waits = true;
        return;
    }
    end_waiting_line(plain);
    flow_end_line(flow);
}

static void begin_link(PlainTextWriter *writer, const Referent *referent)
{
    Plain *plain = (Plain *)writer;
    Span raw = referent->link.reference->raw;

    /* A number after every address in a patch or a quoted header would only be in the way. */
    if (!span_starts_nocase(referent->url, SPAN("mailto:")) || span_has(raw, '?'))
        links_begin(plain->links, plain->source, referent);
}

static void end_link(PlainTextWriter *writer, G_GNUC_UNUSED const Referent *referent,
                     G_GNUC_UNUSED Span text)
{
    links_end(((Plain *)writer)->links);
}

void plain_write(Source *source, Links *links)
{
    Plain plain = {.writer = {begin_line, write_text, end_line, begin_link, end_link},
                   .source = source,
                   .links = links};

    plain_text_present(source, &plain.writer);
    links_end(links);
    set_depth(&plain, 0);
}
