#include "page/headers.h"

#include "mime/encoded-words.h"
#include "mime/field.h"

static const struct {
    char name[sizeof "from"];
    char label[sizeof "From:"];
} shown_fields[] = {{"from", "From:"}, {"to", "To:"}, {"cc", "Cc:"}, {"date", "Date:"}};

static Span decode(Page *page, Span field, Buffer *text)
{
    size_t limit = page->call->options->limits.header_size;
    Span value = field_value(field);

    if (value.length > limit)
        call_exceed(page->call, LIMIT_HEADER);
    text->length = 0;
    words_decode_text(span_head(value, limit), text);
    return span_trim(buffer_span(text));
}

void headers_offer_title(Page *page, const Part *message)
{
    g_auto(Buffer) text = buffer_new(page->call->memory);

    page_offer_title(page,
                     decode(page, entity_find_field(message->entity, SPAN("subject")), &text));
}

/* A repeated field is shown each time, since hiding one could hide the real sender. */
static void write_fields(Page *page, const Entity *entity, size_t row, Buffer *text)
{
    Writer *out = page->writer;
    Span name = span_of_string(shown_fields[row].name);

    for (size_t i = 0; i < entity->field_count && page_has_room(page); i++) {
        Span field = entity_field_at(entity, i);

        if (!field_is(field, name) || decode(page, field, text).length == 0)
            continue;
        writer_open(out, "div", "field");
        writer_open(out, "span", NULL);
        writer_words(out, shown_fields[row].label);
        writer_close(out, "span");
        writer_words(out, " ");
        writer_open(out, "bdi", NULL);
        page_write_text(page, out, span_trim(buffer_span(text)), AS_LABEL);
        writer_close(out, "bdi");
        writer_close_line(out, "div");
    }
}

void headers_write(Page *page, const Part *message)
{
    g_auto(Buffer) text = buffer_new(page->call->memory);
    Writer *out = page->writer;
    bool is_outermost = message->parent == NULL;
    WriterMark start = writer_mark(out);

    writer_open(out, "header", NULL);

    WriterMark empty = writer_mark(out);
    Span subject = decode(page, entity_find_field(message->entity, SPAN("subject")), &text);
    if (subject.length > 0) {
        writer_open(out, is_outermost ? "h1" : "h2", NULL);
        writer_set(out, "dir", "auto");
        page_write_text(page, out, subject, AS_LABEL);
        writer_close_line(out, is_outermost ? "h1" : "h2");
    }
    for (size_t row = 0; row < G_N_ELEMENTS(shown_fields); row++)
        write_fields(page, message->entity, row, &text);
    if (writer_since(out, empty) == 0) {
        writer_roll_back(out, start);
        return;
    }
    writer_open(out, "hr", NULL);
    writer_set(out, "hidden", "");
    writer_close_line(out, "header");
}
