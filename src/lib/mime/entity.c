#include "mime/entity.h"

#include "mime/field.h"

Span entity_find_field(const Entity *entity, Span name)
{
    for (size_t i = 0; i < entity->field_count; i++) {
        if (field_is(entity_field_at(entity, i), name))
            return entity_field_at(entity, i);
    }
    return SPAN("");
}

Span entity_disposition(const Entity *entity, Span *parameters)
{
    *parameters = entity_field(entity, FIELD_CONTENT_DISPOSITION);
    if (parameters->length == 0)
        return *parameters;
    *parameters = field_value(*parameters);
    field_take_delimiter(parameters, '"');
    return field_take_token(parameters);
}

bool entity_is_attachment(const Entity *entity)
{
    Span parameters;
    Span type = entity_disposition(entity, &parameters);

    return type.length > 0 && !span_equal_nocase(type, SPAN("inline"));
}

Span entity_line_end(const Entity *entity)
{
    for (; entity != NULL; entity = entity->parent) {
        Span top = span_between(entity->header.data, entity->body.data);

        if (span_ends(top, SPAN("\n")))
            return span_ends(top, SPAN("\r\n")) ? SPAN("\r\n") : SPAN("\n");
    }
    return SPAN("\n");
}

G_GNUC_NO_INLINE bool entity_line_reads_as_boundary(const Entity *entity, Span line)
{
    if (!span_starts(line, SPAN("--")))
        return false;
    /* RFC 2046 section 5.1.1 lets a reader match a boundary as a prefix of the line. */
    while ((entity = entity->parent) != NULL) {
        if (entity->kind == ENTITY_MULTIPART && span_starts(span_skip(line, 2), entity->boundary))
            return true;
    }
    return false;
}
