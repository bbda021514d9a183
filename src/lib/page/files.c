#include "page/files.h"

#include "mime/encoded-words.h"
#include "mime/field.h"
#include "mime/parameter.h"
#include "page/choice.h"
#include "page/sanitise/resource.h"

#define MAX_NAME 255

static void append_location(const Entity *entity, Buffer *name)
{
    Span url = field_value(entity_field(entity, FIELD_CONTENT_LOCATION));

    if (!span_starts_nocase(url, SPAN("cid:")))
        words_decode_text(span_between(url.data, search_any(url.data, span_end(url), "?#")), name);
}

bool files_append_name(const Part *part, Buffer *out)
{
    g_auto(Buffer) text = buffer_new(out->memory);

    parameters_append_file_name(part->entity, &text);
    if (text.length == 0 && !part->entity->is_message)
        append_location(part->entity, &text);

    /* The end of a name is kept, since that says what kind of file it is. */
    const char *end = span_end(span_trim(buffer_span(&text)));
    const char *start = end;
    while (start > buffer_span(&text).data && !byte_is_one_of(start[-1], "/\\") &&
           (end - start < MAX_NAME || byte_continues_utf8(*start)))
        start--;
    escape_label(out, span_between(start, end));
    return start < end;
}

static void append_name_or_number(const Part *part, Buffer *out)
{
    if (!files_append_name(part, out)) {
        APPEND(out, "part-");
        part_append_number(part, out);
    }
}

/* g_format_size() would follow the locale, whose charset need not be UTF-8. */
static void append_size(size_t size, Buffer *out)
{
    const char *unit = size < 999950 ? " kB" : " MB";
    size_t tenths = size < 999950 ? (size + 50) / 100 : (size + 50000) / 100000;

    if (size < 1000) {
        buffer_append_number(out, size);
        buffer_append(out, size == 1 ? SPAN(" byte") : SPAN(" bytes"));
        return;
    }
    buffer_append_number(out, tenths / 10);
    APPEND(out, ".");
    buffer_append_number(out, tenths % 10);
    buffer_append(out, span_of_string(unit));
}

static void append_description(const Part *part, size_t size, Buffer *out)
{
    resource_append_type(part->entity, out);
    APPEND(out, ", ");
    append_size(size, out);
    if (span_in_list_nocase(part->entity->subtype,
                            "pgp-signature pkcs7-signature x-pkcs7-signature"))
        APPEND(out, ", a signature that was not checked");
}

static void append_id(const Page *page, const Part *part, Buffer *out)
{
    APPEND(out, " id=\"");
    resource_append_part_id(page, part, out);
    APPEND(out, "\"");
}

void files_write_image(Page *page, const Part *part)
{
    Buffer *out = &page->out;
    size_t start = out->length;

    /* Apple Mail keeps the parts of a .partial.emlx file in other files. */
    if (span_trim(part->entity->body).length == 0) {
        page_note_problem(page, PROBLEM_ABSENT_PART);
        return;
    }
    APPEND(out, "<figure");
    append_id(page, part, out);
    APPEND(out, "><img alt=\"image\" src=\"");

    size_t size = resource_append_part(page, part, out);
    APPEND(out, "\"><figcaption><bdi>");
    append_name_or_number(part, out);
    APPEND(out, "</bdi> (");
    append_description(part, size, out);
    APPEND(out, ")</figcaption></figure>\n");
    page->shows_content = true;
    if (!page_has_room(page, out))
        out->length = start;
}

static bool append_download(Page *page, const Part *part, Buffer *out)
{
    size_t start = out->length;

    APPEND(out, "<li");
    append_id(page, part, out);
    APPEND(out, "><a download=\"");
    append_name_or_number(part, out);
    APPEND(out, "\" href=\"");

    size_t size = resource_append_download(page, part, out);
    APPEND(out, "\"><bdi>");
    append_name_or_number(part, out);
    APPEND(out, "</bdi></a> <small>");
    append_description(part, size, out);
    APPEND(out, "</small></li>\n");
    if (!page_has_room(page, out))
        out->length = start;
    return out->length > start;
}

size_t files_append_list(Page *page, const Part *message, Buffer *out)
{
    size_t start = out->length;
    size_t count = 0;

    APPEND(out, "<ul class=\"files\">\n");
    for (const Part *part = message; part < part_end(message) && page_has_room(page, out);) {
        if (part->entity->kind == ENTITY_MULTIPART) {
            part++;
            continue;
        }
        if (!page_is_marked(page, part, PART_SHOWN) &&
            (!page_is_marked(page, part, PART_EMBEDDED) || page_is_marked(page, part, PART_LINKED)))
            count += append_download(page, part, out) ? 1 : 0;
        part = part_end(part);
    }
    APPEND(out, "</ul>\n");
    if (count == 0)
        out->length = start;
    return count;
}
