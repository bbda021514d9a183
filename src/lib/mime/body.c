#include "mime/body.h"

#include "bytes/search.h"
#include "mime/field.h"
#include "mime/header.h"
#include "mime/quoted-printable-decoder.h"
#include "mime/quoted-printable.h"
#include "mime/size-fields.h"
#include "mime/uuencode.h"

/* Uuencode counts as unknown, since it is only ever read. Any other is taken as it stands. */
static void decode_unknown(Body *body)
{
    const Entity *entity = body->entity;
    Span value = field_value(entity_field(entity, FIELD_CONTENT_TRANSFER_ENCODING));

    body->doubtful = true;
    field_take_delimiter(&value, '"');
    if (!span_in_list_nocase(field_take_token(&value), "x-uuencode uuencode x-uue uue"))
        return;

    Span block = uuencode_find_block(entity->body, entity->body.data);
    if (block.length > 0) {
        body->doubtful = !uuencode_decode(block, &body->storage) ||
                         span_trim(entity->body).length > block.length;
        body->content = buffer_span(&body->storage);
    }
}

void body_decode(Body *body, const Entity *entity, Memory *memory)
{
    body->entity = entity;
    body->content = entity->body;
    body->doubtful = false;
    body->storage = buffer_new(memory);
    body->trail = buffer_new(memory);
    if (entity->encoding == ENCODING_QUOTED_PRINTABLE) {
        quoted_printable_decode(entity->body, &body->storage, &body->trail);
        body->content = buffer_span(&body->storage);
    } else if (entity->encoding == ENCODING_BASE64) {
        body->base64 = base64_decode(entity->body, entity_line_end(entity), &body->storage);
        body->content = buffer_span(&body->storage);
        body->doubtful = body->base64.doubtful;
    } else if (entity->encoding == ENCODING_UNKNOWN) {
        decode_unknown(body);
    }
}

void body_clear(Body *body)
{
    buffer_clear(&body->storage);
    buffer_clear(&body->trail);
}

Span body_find_footer(const Entity *entity, Memory *memory)
{
    Span text = entity->body;
    Body body;

    if (entity->encoding != ENCODING_BASE64 ||
        block_search_far(text.data, span_end(text), mark_not_word, "+/=\r\n") == span_end(text))
        return SPAN("");
    body_decode(&body, entity, memory);
    body_clear(&body);
    return body.base64.footer;
}

/* A line that was already too long is no reason to change the encoding. */
static bool grows_too_long(const Splice *line)
{
    Span old = span_chomp(line->source);

    return splice_line_length(line) > MAX_LINE_LENGTH &&
           (old.length <= MAX_LINE_LENGTH || span_has(old, '\n'));
}

/*
 * Edits start with a scheme or just after a slash. So they cannot make a "From " line, and make
 * a boundary only of a line that starts with a dash already.
 */
static bool becomes_boundary(const Entity *entity, const Splice *line)
{
    g_auto(Buffer) edited = buffer_new(line->edits->text.memory);

    if (!span_starts(line->source, SPAN("-")))
        return false;
    splice_append(line, &edited);
    return entity_line_reads_as_boundary(entity, buffer_span(&edited));
}

static bool needs_encoding(const Entity *entity, const Edits *edits)
{
    Splice line = {span_head(entity->body, 0), edits, 0, 0};
    bool has_dashes = entity->parent != NULL && (span_starts(entity->body, SPAN("-")) ||
                                                 span_has_text(entity->body, SPAN("\n-")));

    while (splice_next_long_line(&line, entity->body, has_dashes ? 0 : MAX_LINE_LENGTH)) {
        if ((entity->encoding == ENCODING_LINES && grows_too_long(&line)) ||
            becomes_boundary(entity, &line))
            return true;
    }
    return false;
}

static void append_line(Buffer *out, const Entity *entity, Span line)
{
    buffer_append(out, line);
    buffer_append(out, entity_line_end(entity));
}

/* Whether every reader takes @field for one field, and reads on after it. */
static bool is_regular_field(Span field)
{
    Span name = field_name(field);

    return name.length > 0 && *span_end(name) == ':' &&
           header_field_end(field.data, span_end(field)) == span_end(field);
}

/* Where new fields go. Many readers end a header at its first line that is no field. */
static const char *end_of_regular_fields(const Entity *entity)
{
    for (size_t i = 0; i < entity->field_count; i++) {
        if (!is_regular_field(entity_field_at(entity, i)))
            return entity_field_at(entity, i).data;
    }
    return span_end(entity->header);
}

static bool has_field_before(const Entity *entity, KnownField field, const char *position)
{
    return entity_has(entity, field) && entity_field(entity, field).data < position;
}

static void declare_quoted_printable(const Entity *entity, Edits *out)
{
    const char *position = end_of_regular_fields(entity);

    for (size_t i = 0; i < entity->field_count; i++) {
        Span field = entity_field_at(entity, i);

        if (field_is(field, SPAN("content-transfer-encoding"))) {
            const char *value = search_byte(field.data, span_end(field), ':') + 1;

            buffer_append(&out->text, SPAN(" quoted-printable"));
            edits_commit(out, span_between(value, span_end(span_chomp(field))));
        }
    }
    /* Without this field, readers ignore the encoding. */
    if (entity->is_message && !has_field_before(entity, FIELD_MIME_VERSION, position))
        append_line(&out->text, entity, SPAN("MIME-Version: 1.0"));
    if (!has_field_before(entity, FIELD_CONTENT_TRANSFER_ENCODING, position))
        append_line(&out->text, entity, SPAN("Content-Transfer-Encoding: quoted-printable"));
    if (position == entity->body.data)
        append_line(&out->text, entity, SPAN(""));
    edits_commit(out, (Span){position, 0});
}

static void become_quoted_printable(const Entity *entity, const Splice *content, Edits *out)
{
    g_auto(Buffer) edited = buffer_new(out->text.memory);

    splice_append(content, &edited);
    quoted_printable_encode(entity, buffer_span(&edited), &out->text);
    edits_commit(out, entity->body);
}

static void stay_quoted_printable(Body *body, Edits *edits, Edits *out)
{
    quoted_printable_translate_edits(body->entity->body, &body->trail, body->content, edits);
    /* The new lines can be as large as the decoded text, so that is freed first. */
    body_clear(body);
    quoted_printable_apply_edits(body->entity, edits, out);
}

bool body_apply_edits(Body *body, Edits *edits, Edits *out)
{
    const Entity *entity = body->entity;
    Splice content = splice_from(body->content, edits, 0);

    if (edits_count(edits) == 0)
        return true;
    size_fields_update_digest(entity, &content, out);

    bool encoded = entity->encoding != ENCODING_LINES && entity->encoding != ENCODING_BINARY;
    bool converted = !encoded && needs_encoding(entity, edits);
    if (converted)
        declare_quoted_printable(entity, out);

    if (converted)
        become_quoted_printable(entity, &content, out);
    else if (!encoded)
        edits_take(out, edits);
    else if (entity->encoding == ENCODING_QUOTED_PRINTABLE)
        stay_quoted_printable(body, edits, out);
    else if (!base64_apply_edits(&body->base64, &content, out))
        return false;
    size_fields_update_length(entity, out);
    return true;
}
