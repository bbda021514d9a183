#include "mime/size-fields.h"

#include "bytes/search.h"
#include "mime/field.h"

/* An MD5 digest in base64. */
#define DIGEST_LENGTH 24

/* Returns the field value that describes @text. */
typedef char *(*Measure)(const Splice *text);

static char *measure_length(const Splice *text)
{
    return g_strdup_printf("%zu", splice_length(text));
}

static char *measure_lines(const Splice *text)
{
    size_t lines = 0;
    char last = '\n';

    for (size_t i = 0; i < splice_piece_count(text); i++) {
        Span piece = splice_piece(text, i);

        for (size_t j = 0; j < piece.length; j++)
            lines += piece.data[j] == '\n';
        if (piece.length > 0)
            last = piece.data[piece.length - 1];
    }
    return g_strdup_printf("%zu", lines + (last != '\n'));
}

static char *digest(const Splice *text, bool canonical)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    guint8 bytes[1024];
    gsize size = 0;
    char last = '\0';

    for (size_t i = 0; i < splice_piece_count(text); i++) {
        Span piece = splice_piece(text, i);

        for (const char *at = piece.data; at < span_end(piece); last = *at++) {
            bytes[size] = '\r';
            size += canonical && *at == '\n' && last != '\r';
            bytes[size++] = (guint8)*at;
            if (size + 2 > sizeof bytes) {
                g_checksum_update(checksum, bytes, (gssize)size);
                size = 0;
            }
        }
    }
    g_checksum_update(checksum, bytes, (gssize)size);
    size = sizeof bytes;
    g_checksum_get_digest(checksum, bytes, &size);
    return g_base64_encode(bytes, size);
}

/* RFC 1864 hashes text with CRLF line ends, whatever the file has. */
static char *measure_canonical_digest(const Splice *text)
{
    return digest(text, true);
}

static char *measure_stored_digest(const Splice *text)
{
    return digest(text, false);
}

static bool describes(Span value, Measure measure, const Splice *text)
{
    Splice before = {text->source, text->edits, 0, 0};
    g_autofree char *measured = measure(&before);

    /* Some mbox writers pad the length with zeros. */
    while (value.length > strlen(measured) && *value.data == '0')
        value = span_skip(value, 1);
    return span_equal(value, span_of_string(measured));
}

/* The new value for @field; NULL if the old one was not right by @measure. */
static char *measure_again(const Entity *entity, KnownField field, Measure measure, Splice text)
{
    if (!entity_has(entity, field))
        return NULL;

    Span value = field_value(entity_field(entity, field));
    if (describes(value, measure, &text))
        return measure(&text);

    /* A delivery agent adds a blank line after the message, which the value does not count. */
    Splice shorter = {span_chomp(text.source), text.edits, text.first, text.last};
    if (!describes(value, measure, &shorter))
        return NULL;

    g_auto(Buffer) edited = buffer_new(text.edits->text.memory);
    splice_append(&text, &edited);
    return measure(&(Splice){span_chomp(buffer_span(&edited)), text.edits, 0, 0});
}

static void replace_value(const Entity *entity, KnownField field, const char *value, Edits *out)
{
    if (value != NULL) {
        buffer_append(&out->text, span_of_string(value));
        edits_commit(out, field_value(entity_field(entity, field)));
    }
}

static bool has_digest(const Entity *entity)
{
    return entity_has(entity, FIELD_CONTENT_MD5) &&
           field_value(entity_field(entity, FIELD_CONTENT_MD5)).length == DIGEST_LENGTH;
}

bool size_fields_read_body(const Entity *entity)
{
    return has_digest(entity) || entity_has(entity, FIELD_LINES);
}

void size_fields_update_digest(const Entity *entity, const Splice *content, Edits *out)
{
    if (!has_digest(entity))
        return;

    g_autofree char *value =
        measure_again(entity, FIELD_CONTENT_MD5, measure_canonical_digest, *content);

    if (value == NULL)
        value = measure_again(entity, FIELD_CONTENT_MD5, measure_stored_digest, *content);
    replace_value(entity, FIELD_CONTENT_MD5, value, out);
}

static Splice edited_body(const Entity *entity, const Edits *edits)
{
    size_t first = edits_find(edits, entity->body.data);

    /* Fields that were added to a header with no blank line after it do not count as body. */
    if (span_end(entity->header) == entity->body.data && first + 1 < edits_count(edits) &&
        edits_get(edits, first + 1)->old.data == entity->body.data)
        first++;
    return splice_from(entity->body, edits, first);
}

void size_fields_update_length(const Entity *entity, Edits *edits)
{
    if (!entity_has(entity, FIELD_CONTENT_LENGTH) && !entity_has(entity, FIELD_LINES))
        return;

    Splice body = edited_body(entity, edits);
    g_autofree char *length = measure_again(entity, FIELD_CONTENT_LENGTH, measure_length, body);
    g_autofree char *lines = measure_again(entity, FIELD_LINES, measure_lines, body);

    replace_value(entity, FIELD_CONTENT_LENGTH, length, edits);
    replace_value(entity, FIELD_LINES, lines, edits);
}

void size_fields_update_container(const Entity *entity, Edits *edits)
{
    Splice body = edited_body(entity, edits);

    size_fields_update_digest(entity, &body, edits);
    size_fields_update_length(entity, edits);
}
