#include "site/facts.h"

#include "call/options.h"
#include "mime/date.h"
#include "mime/field.h"
#include "mime/header-text.h"
#include "site/address.h"

#define LONGEST_LINE 500
#define LONGEST_LIST 8000
#define MOST_ANCESTORS 20
#define DATE_LENGTH 14

typedef enum {
    FROM,
    TO,
    CC,
    SUBJECT,
    MESSAGE_ID,
    REFERENCES,
    IN_REPLY_TO,
    WANTED_COUNT
} Wanted;

typedef struct {
    const Message *message;
    Span values[WANTED_COUNT]; /* of the first field of each name */
    Buffer *out;
    Buffer text;
    size_t hosts; /* where they start in the output */
} Describing;

static void append_cut(Span text, size_t longest, Buffer *out)
{
    text = span_trim(text);

    Span kept = span_head_utf8(text, longest);
    char *room = buffer_reserve(out, kept.length);
    size_t length = 0;

    for (size_t i = 0; room != NULL && i < kept.length; i++) {
        if ((guchar)kept.data[i] > ' ' && kept.data[i] != 0x7F)
            room[length++] = kept.data[i];
        else if (length > 0 && room[length - 1] != ' ')
            room[length++] = ' ';
    }
    out->length += length;
    if (kept.length < text.length)
        buffer_append(out, SPAN("…"));
}

void facts_append_line(Span text, Buffer *out)
{
    append_cut(text, LONGEST_LINE, out);
}

static void read_values(Describing *describing, Span header)
{
    static const Span names[] = {SPAN_INIT("from"),       SPAN_INIT("to"),
                                 SPAN_INIT("cc"),         SPAN_INIT("subject"),
                                 SPAN_INIT("message-id"), SPAN_INIT("references"),
                                 SPAN_INIT("in-reply-to")};

    for (Wanted wanted = 0; wanted < WANTED_COUNT; wanted++)
        describing->values[wanted] = SPAN("");
    while (header.length > 0) {
        Span field = layout_take_field(&header);

        for (Wanted wanted = 0; wanted < WANTED_COUNT; wanted++) {
            if (describing->values[wanted].length == 0 && field_is(field, names[wanted]))
                describing->values[wanted] =
                    span_head(field_value(field), describing->message->options->limits.header_size);
        }
    }
}

/* Appends @raw, from the header, decoded. */
static void append_text(Describing *describing, Span raw, size_t longest)
{
    describing->text.length = 0;
    header_text_append_from(describing->message->text, raw, describing->message->options->charset,
                            &describing->text);
    append_cut(buffer_span(&describing->text), longest, describing->out);
}

static void end_fact(const Describing *describing)
{
    buffer_append_byte(describing->out, '\t');
}

static void append_people(Describing *describing)
{
    Buffer *out = describing->out;
    g_auto(Buffer) name = buffer_new(out->memory);
    g_auto(Buffer) address = buffer_new(out->memory);
    Span to = describing->values[TO];
    Span copies = describing->values[CC];

    address_read_first(describing->values[FROM], &name, &address);
    append_text(describing, buffer_span(name.length > 0 ? &name : &address), LONGEST_LINE);
    end_fact(describing);

    size_t start = out->length;
    append_text(describing, buffer_span(&address), LONGEST_LINE);
    for (size_t i = start; i < out->length; i++)
        out->data[i] = byte_lower(out->data[i]);
    end_fact(describing);

    name.length = address.length = 0;
    bool has_more = address_read_first(to.length > 0 ? to : copies, &name, &address);
    append_text(describing, buffer_span(name.length > 0 ? &name : &address), LONGEST_LINE);
    if (has_more)
        buffer_append(out, SPAN(", …"));
    end_fact(describing);

    append_text(describing, to, LONGEST_LIST);
    if (copies.length > 0)
        buffer_append_byte(out, ' ');
    append_text(describing, copies, LONGEST_LIST);
    end_fact(describing);
}

static void append_host(const BasemailReference *reference, void *data)
{
    const Describing *describing = data;
    Buffer *out = describing->out;
    size_t start = out->length;

    if (reference->kind != BASEMAIL_KIND_LINK || reference->host == NULL ||
        start - describing->hosts > LONGEST_LIST)
        return;
    buffer_append_byte(out, ' ');
    facts_append_line(span_of_string(reference->host), out);

    /* Whatever a search would find in this host, it also finds in one that starts with it. */
    Span host = span_skip(buffer_span(out), start);
    if (host.length < 2 ||
        span_has_text(span_skip(span_head(buffer_span(out), start), describing->hosts), host))
        out->length = start;
}

/* Takes the next Message-ID off @rest, and returns what is between its brackets, if there is one.
 */
static Span take_id(Span *rest)
{
    const char *end = span_end(*rest);

    for (const char *at = rest->data; (at = search_any(at, end, "<(\"")) < end;) {
        if (*at != '<') {
            at = *at == '(' ? field_skip_comment(at, end) : field_skip_quoted(at, end);
            continue;
        }

        Span id = span_between(at + 1, search_any(at + 1, end, "<>"));
        at = span_end(id);
        if (at < end && *at == '>' && span_trim(id).length > 0) {
            *rest = span_between(at + 1, end);
            return id;
        }
    }
    *rest = span_between(end, end);
    return *rest;
}

/* A long Message-ID may have been folded. */
static Identity identify_id(Describing *describing, Span id)
{
    describing->text.length = 0;
    for (size_t i = 0; i < id.length; i++) {
        if (!byte_is_space(id.data[i]))
            buffer_append_byte(&describing->text, id.data[i]);
    }
    return identity_of_text(buffer_span(&describing->text));
}

/*
 * Old programs wrote prose in In-Reply-To, as in "Message from <address> of DATE <ID>". Such a
 * field counts only where there are no References.
 */
static Span find_parent(Span in_reply_to, bool has_references)
{
    bool is_prose = !span_starts(in_reply_to, SPAN("<"));
    Span parent = take_id(&in_reply_to);

    for (Span id; is_prose && (id = take_id(&in_reply_to)).length > 0;)
        parent = id;
    return is_prose && has_references ? SPAN("") : parent;
}

static void append_ancestry(Describing *describing, Span own, const Identity *stand_in)
{
    Span references = describing->values[REFERENCES];
    Span ids[MOST_ANCESTORS + 1];
    size_t count = 0;

    /* Of many, the first and the last ones are kept, as mail programs do. */
    for (Span id; (id = take_id(&references)).length > 0; ids[count++] = id) {
        if (count == MOST_ANCESTORS)
            memmove(ids + 1, ids + 2, (--count - 1) * sizeof *ids);
    }

    Span parent = find_parent(describing->values[IN_REPLY_TO], count > 0);
    if (parent.length > 0 && (count == 0 || !span_equal(parent, ids[count - 1])))
        ids[count++] = parent;
    for (size_t i = 0; i < count; i++) {
        Identity ancestor = identify_id(describing, ids[i]);

        BUFFER_PUSH(describing->out, ancestor);
    }

    Identity last = own.length > 0 ? identify_id(describing, own) : *stand_in;
    BUFFER_PUSH(describing->out, last);
    end_fact(describing);
}

void facts_append(const Message *message, const Layout *layout, const Identity *identity,
                  Buffer *out)
{
    Describing describing = {message, .out = out, .text = buffer_new(out->memory)};

    read_values(&describing, layout->header);

    Span id_field = describing.values[MESSAGE_ID];
    Span rest = id_field;
    Span id = take_id(&rest);
    MailDate date;

    if (layout->header.length > 0 && date_of_message(message->text, &date))
        date_append(date.time, "%Y%m%d%H%M%S", out);
    end_fact(&describing);
    append_text(&describing, describing.values[SUBJECT], LONGEST_LINE);
    end_fact(&describing);
    append_people(&describing);
    /* Past a limit, the links that came before it can still be found. */
    describing.hosts = out->length;
    basemail_visit(message->options, message->bytes, NULL, NULL, append_host, &describing, NULL);
    end_fact(&describing);
    append_text(&describing, id.length > 0 ? (Span){id.data - 1, id.length + 2} : id_field,
                LONGEST_LINE);
    end_fact(&describing);
    append_ancestry(&describing, id.length > 0 || !span_has(id_field, '@') ? id : id_field,
                    identity);
    buffer_clear(&describing.text);
}

bool facts_take(Facts *facts, Span *rest)
{
    const char *end = span_end(span_head(*rest, G_MAXUINT16));

    facts->text = rest->data;
    for (Fact fact = 0; fact < FACT_COUNT; fact++) {
        const char *tab = span_end(take_column(rest));

        if (tab >= end)
            return false;
        facts->ends[fact] = (guint16)(tab - facts->text);
    }

    Span date = facts_get(facts, FACT_DATE);
    Span ancestry = facts_get(facts, FACT_ANCESTRY);
    return (date.length == 0 ||
            (date.length == DATE_LENGTH && strspn(date.data, G_CSET_DIGITS) == DATE_LENGTH)) &&
           ancestry.length > 0 && identities_are_valid(ancestry);
}
