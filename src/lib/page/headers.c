#include "page/headers.h"

#include "mime/encoded-words.h"
#include "mime/field.h"
#include "page/escape.h"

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
    g_auto(Buffer) text = buffer_new(page->out.memory);

    page_offer_title(page, decode(page, entity_find_field(message->entity, SPAN("subject")), &text),
                     escape_label);
}

/* A repeated field is shown each time, since hiding one could hide the real sender. */
static void write_fields(Page *page, const Entity *entity, size_t row, Buffer *text)
{
    Buffer *out = &page->out;
    Span name = span_of_string(shown_fields[row].name);

    for (size_t i = 0; i < entity->field_count && page_has_room(page, out); i++) {
        Span field = entity_field_at(entity, i);

        if (!field_is(field, name) || decode(page, field, text).length == 0)
            continue;
        APPEND(out, "<div class=\"field\"><span>");
        buffer_append(out, span_of_string(shown_fields[row].label));
        APPEND(out, "</span> <bdi>");
        page_write_text(page, out, span_trim(buffer_span(text)), escape_label);
        APPEND(out, "</bdi></div>\n");
    }
}

void headers_write(Page *page, const Part *message)
{
    g_auto(Buffer) text = buffer_new(page->out.memory);
    Buffer *out = &page->out;
    bool is_outermost = message->parent == NULL;
    size_t start = out->length;

    APPEND(out, "<header>\n");

    size_t empty = out->length;
    Span subject = decode(page, entity_find_field(message->entity, SPAN("subject")), &text);
    if (subject.length > 0) {
        buffer_append(out, is_outermost ? SPAN("<h1 dir=\"auto\">") : SPAN("<h2 dir=\"auto\">"));
        page_write_text(page, out, subject, escape_label);
        buffer_append(out, is_outermost ? SPAN("</h1>\n") : SPAN("</h2>\n"));
    }
    for (size_t row = 0; row < G_N_ELEMENTS(shown_fields); row++)
        write_fields(page, message->entity, row, &text);
    if (out->length == empty)
        out->length = start;
    else
        APPEND(out, "<hr hidden></header>\n");
}
