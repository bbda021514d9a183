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
    buffer_append(out, span_between(start, end));
    return start < end;
}

static void append_name_or_number(const Part *part, Buffer *out)
{
    if (!files_append_name(part, out)) {
        buffer_append(out, SPAN("part-"));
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
    buffer_append(out, SPAN("."));
    buffer_append_number(out, tenths % 10);
    buffer_append(out, span_of_string(unit));
}

static void append_description(const Part *part, size_t size, Buffer *out)
{
    resource_append_type(part->entity, out);
    buffer_append(out, SPAN(", "));
    append_size(size, out);
    if (span_in_list_nocase(part->entity->subtype,
                            "pgp-signature pkcs7-signature x-pkcs7-signature"))
        buffer_append(out, SPAN(", a signature that was not checked"));
}

static void write_description(const Page *page, const Part *part, size_t size, Writer *out)
{
    g_auto(Buffer) text = buffer_new(page->call->memory);

    append_description(part, size, &text);
    writer_text(out, buffer_span(&text), AS_TEXT);
}

static void write_name(Span name, Writer *out)
{
    writer_open(out, "bdi", NULL);
    writer_text(out, name, AS_LABEL);
    writer_close(out, "bdi");
}

void files_write_image(Page *page, const Part *part)
{
    g_auto(Buffer) name = buffer_new(page->call->memory);
    Writer *out = page->writer;
    WriterMark start = writer_mark(out);

    /* Apple Mail keeps the parts of a .partial.emlx file in other files. */
    if (span_trim(part->entity->body).length == 0) {
        page_note_problem(page, PROBLEM_ABSENT_PART);
        return;
    }
    append_name_or_number(part, &name);
    writer_open(out, "figure", NULL);
    resource_write_part_id(page, part, out);
    writer_open(out, "img", NULL);
    writer_set(out, "alt", "image");
    writer_set(out, "src", "");

    size_t size = resource_write_part(page, part, out);
    writer_open(out, "figcaption", NULL);
    write_name(buffer_span(&name), out);
    writer_words(out, " (");
    write_description(page, part, size, out);
    writer_words(out, ")");
    writer_close(out, "figcaption");
    writer_close_line(out, "figure");
    page->shows_content = true;
    writer_commit(out, start);
}

static bool write_download(Page *page, const Part *part, Writer *out)
{
    g_auto(Buffer) name = buffer_new(page->call->memory);
    WriterMark start = writer_mark(out);

    append_name_or_number(part, &name);
    writer_open(out, "li", NULL);
    resource_write_part_id(page, part, out);
    writer_open(out, "a", NULL);
    writer_attribute(out, SPAN("download"), buffer_span(&name), AS_LABEL);
    writer_set(out, "href", "");

    size_t size = resource_write_download(page, part, out);
    write_name(buffer_span(&name), out);
    writer_close(out, "a");
    writer_words(out, " ");
    writer_open(out, "small", NULL);
    write_description(page, part, size, out);
    writer_close(out, "small");
    writer_close_line(out, "li");
    return writer_commit(out, start);
}

size_t files_write_list(Page *page, const Part *message, Writer *out)
{
    WriterMark start = writer_mark(out);
    size_t count = 0;

    writer_open(out, "ul", "files");
    for (const Part *part = message; part < part_end(message) && page_has_room(page);) {
        if (part->entity->kind == ENTITY_MULTIPART) {
            part++;
            continue;
        }
        if (!page_is_marked(page, part, PART_SHOWN) &&
            (!page_is_marked(page, part, PART_EMBEDDED) || page_is_marked(page, part, PART_LINKED)))
            count += write_download(page, part, out) ? 1 : 0;
        part = part_end(part);
    }
    writer_close_line(out, "ul");
    if (count == 0)
        writer_roll_back(out, start);
    return count;
}
