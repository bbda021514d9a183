#include "present/workbook.h"

/* Takes @rest up to the first @closing after the first @opening, and returns what is between. */
static Span take_between(Span *rest, Span opening, char closing)
{
    const char *end = span_end(*rest);
    Span from = span_skip(span_between(search_text(rest->data, end, opening), end), opening.length);

    *rest = span_between(search_byte(from.data, end, closing), end);
    return span_between(from.data, rest->data);
}

void workbook_find_sheets(Source *source, Buffer *sheets)
{
    Span rest = source->text;

    while (rest.length > 0 && presentation_may_go_on(source->presentation)) {
        Span name = take_between(&rest, SPAN("<x:Name>"), '<');
        Span url = take_between(&rest, SPAN("<x:WorksheetSource HRef=\""), '"');

        if (url.length == 0)
            continue;

        Reference reference = {.raw = url,
                               .name = SPAN("href"),
                               .place = {.language = LANGUAGE_HTML, .attribute = QUOTING_DOUBLE}};
        Sheet sheet = {source_resolve(source, &reference).part, name};

        if (sheet.part != NULL && sheet.part != source->part && entity_is_html(sheet.part->entity))
            BUFFER_PUSH(sheets, sheet);
    }
}
