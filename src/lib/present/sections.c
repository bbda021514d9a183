#include "present/sections.h"

#include "formats/invitation.h"
#include "mime/date.h"
#include "mime/header-text.h"
#include "mime/header.h"
#include "present/source.h"

/* Rows that are being collected. Their text may move, so for now each has only a length. */
typedef struct {
    Buffer rows;
    Buffer text;
} Rows;

static Rows rows_new(Memory *memory)
{
    return (Rows){buffer_new(memory), buffer_new(memory)};
}

static void rows_clear(Rows *rows)
{
    buffer_clear(&rows->rows);
    buffer_clear(&rows->text);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rows, rows_clear)

static void rows_add(Rows *rows, const char *label, Span text)
{
    Row row = {label, {NULL, text.length}};

    BUFFER_PUSH(&rows->rows, row);
    buffer_append(&rows->text, text);
}

static void begin(Presentation *presentation, Section section, Rows *rows)
{
    Row *items = BUFFER_ITEMS(&rows->rows, Row);
    const char *at = buffer_span(&rows->text).data;

    if (presentation->call->memory->exhausted)
        return;
    section.rows = items;
    section.row_count = BUFFER_COUNT(&rows->rows, Row);
    for (size_t i = 0; i < section.row_count; at += items[i++].text.length)
        items[i].text.data = at;
    presentation->renderer->begin(presentation, &section);
}

/* The text of @value, from the header of @entity, which lasts until @storage is used again. */
static Span decode(Call *call, const Entity *entity, Span value, Buffer *storage)
{
    size_t limit = call->options->limits.header_size;

    if (value.length > limit)
        call_exceed(call, LIMIT_HEADER);
    storage->length = 0;
    header_text_append(entity, span_head(value, limit), call->options->charset, storage);
    return span_trim(buffer_span(storage));
}

/* The last address in angle brackets, or else all of @text. */
static Span address_of(Span text)
{
    const char *opening = memrchr(text.data, '<', text.length);

    if (opening == NULL)
        return span_trim(span_between(text.data, search_byte(text.data, span_end(text), '(')));
    return span_between(opening + 1, search_byte(opening, span_end(text), '>'));
}

static bool names_only_sender(const Entity *entity, Span reply_to)
{
    Span sender = address_of(field_value(entity_find_field(entity, SPAN("from"))));
    Span address = address_of(reply_to);

    return address.length == sender.length &&
           !span_has(span_between(reply_to.data, address.data), '@') &&
           !span_has(span_between(span_end(address), span_end(reply_to)), '@') &&
           g_ascii_strncasecmp(address.data, sender.data, sender.length) == 0;
}

/* A repeated field is shown each time, since hiding one could hide the real sender. */
static bool add_fields(Call *call, const Entity *entity, const char *label, Rows *rows)
{
    g_auto(Buffer) storage = buffer_new(call->memory);
    g_autofree char *name = g_ascii_strdown(label, -1);
    size_t before = rows->rows.length;
    bool is_reply_to = strcmp(name, "reply-to") == 0;
    bool has_seen_one = false;

    for (size_t i = 0; i < entity->field_count && !call_has_failed(call); i++) {
        Span field = entity_field_at(entity, i);

        if (!field_is(field, span_of_string(name)))
            continue;

        bool says_nothing_new =
            is_reply_to && !has_seen_one && names_only_sender(entity, field_value(field));
        Span text = decode(call, entity, field_value(field), &storage);

        has_seen_one = true;
        if (text.length > 0 && !says_nothing_new)
            rows_add(rows, label, text);
    }
    return rows->rows.length > before;
}

/* @opening is where the message starts, with any mbox separator. */
static void add_rows(Call *call, const Entity *entity, const char *opening, Rows *rows)
{
    static const char *const labels[] = {"From", "Reply-To", "To", "Cc", "Bcc"};
    g_auto(Buffer) storage = buffer_new(call->memory);
    MailDate date;

    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        add_fields(call, entity, labels[i], rows);
    if (!add_fields(call, entity, "Date", rows) &&
        date_of_message(span_between(opening, span_end(entity->header)), &date))
        rows_add(rows, "Date", decode(call, entity, date.text, &storage));
}

void sections_begin_message(Presentation *presentation, const Part *message, SectionKind kind)
{
    Call *call = presentation->call;
    const Entity *entity = message->entity;
    g_auto(Buffer) title = buffer_new(call->memory);
    g_auto(Rows) rows = rows_new(call->memory);
    Section section = {
        .kind = kind,
        .title =
            decode(call, entity, field_value(entity_find_field(entity, SPAN("subject"))), &title),
    };

    if (kind == SECTION_ATTACHED_MESSAGE ||
        (kind == SECTION_MESSAGE && !(presentation->flags & BASEMAIL_PAGE_NO_HEADERS))) {
        add_rows(call, entity, kind == SECTION_MESSAGE ? call->input.data : entity->header.data,
                 &rows);
        section.has_heading = section.title.length > 0 || rows.rows.length > 0;
    }
    begin(presentation, section, &rows);
}

void sections_append_returned_header(Presentation *presentation, const Part *part, Buffer *out)
{
    g_auto(Buffer) storage = buffer_new(out->memory);
    Body body;

    body_decode(&body, part->entity, out->memory);
    problems_check_body(&presentation->problems, &body);
    for (Span rest = body.content; rest.length > 0 && !call_has_failed(presentation->call);) {
        Span field = span_between(rest.data, header_field_end(rest.data, span_end(rest)));

        buffer_append(out, decode(presentation->call, part->entity, span_trim(field), &storage));
        buffer_append_byte(out, '\n');
        rest = span_skip(rest, field.length);
    }
    body_clear(&body);
}

/* The event that is being read. */
typedef struct {
    Presentation *presentation;
    const Part *part;
    Buffer title;
    Rows rows;
    Buffer details;
} Event;

static void show_event(Event *event)
{
    Presentation *presentation = event->presentation;
    Section section = {SECTION_INVITATION, buffer_span(&event->title), .has_heading = true};

    if (event->title.length == 0 || !presentation_may_go_on(presentation))
        return;
    begin(presentation, section, &event->rows);
    if (event->details.length > 0) {
        g_auto(Source) source;

        source_open_text(&source, presentation, event->part, buffer_span(&event->details),
                         TEXT_IN_UTF8);
        presentation->renderer->body(presentation, &source);
    }
    presentation->renderer->end(presentation, SECTION_INVITATION);
    presentation_commit(presentation);
    event->title.length = event->rows.rows.length = event->rows.text.length = 0;
    event->details.length = 0;
}

static void append_labelled(const InvitationRow *row, Buffer *out)
{
    buffer_append(out, span_of_string(row->label));
    buffer_append(out, row->text.length > 0 ? SPAN(": ") : SPAN(""));
    buffer_append(out, row->text);
}

/* What has several lines or a URL goes below the heading, where it is text like any other. */
static void take_row(const InvitationRow *row, void *data)
{
    Event *event = data;

    if (row->is_title) {
        show_event(event);
        append_labelled(row, &event->title);
    } else if (strcmp(row->label, "Details") == 0) {
        buffer_append(&event->details, event->details.length > 0 ? SPAN("\n") : SPAN(""));
        buffer_append(&event->details, row->text);
        buffer_append_byte(&event->details, '\n');
    } else if (span_has(row->text, '\n') || span_has_text(row->text, SPAN("://"))) {
        append_labelled(row, &event->details);
        buffer_append_byte(&event->details, '\n');
    } else {
        rows_add(&event->rows, row->label, row->text);
    }
}

/* Google and others send the same calendar twice: as an alternative, and as a file. */
bool sections_show_invitation(Presentation *presentation, const Part *part, Buffer *previous)
{
    Memory *memory = presentation->call->memory;
    Event event = {presentation, part, buffer_new(memory), rows_new(memory), buffer_new(memory)};
    g_auto(Buffer) words = buffer_new(memory);
    FormatOutcome outcome = OUTCOME_NOT_FOUND;
    Body body;

    body_decode(&body, part->entity, memory);
    for (Span rest = span_trim(body.content); rest.length > 0;)
        buffer_append(&words, span_chomp(span_take_line(&rest)));
    if (!span_equal(buffer_span(&words), buffer_span(previous))) {
        outcome = invitation_read(
            body.content, content_charset(part, body.content, presentation->call->options->charset),
            memory, take_row, &event);
        previous->length = 0;
        buffer_append(previous, buffer_span(&words));
    }
    problems_check_outcome(&presentation->problems, outcome);

    bool has_event = event.title.length > 0;
    show_event(&event);
    body_clear(&body);
    buffer_clear(&event.title);
    rows_clear(&event.rows);
    buffer_clear(&event.details);
    return has_event;
}
