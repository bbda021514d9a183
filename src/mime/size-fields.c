#include "mime/size-fields.h"

#include "bytes/search.h"
#include "mime/field.h"

/* Returns the field value that describes @text. */
typedef char *(*Measure)(const Splice *text);

static char *measure_length(const Splice *text)
{
    return g_strdup_printf("%zu", splice_length(text));
}

static char *measure_lines(const Splice *text)
{
    size_t lines = 0;
    bool open = false;

    for (size_t i = 0; i < splice_piece_count(text); i++) {
        for (Span rest = splice_piece(text, i); rest.length > 0;) {
            open = !span_ends(span_take_line(&rest), SPAN("\n"));
            lines += open ? 0 : 1;
        }
    }
    return g_strdup_printf("%zu", lines + (open ? 1 : 0));
}

static char *digest(const Splice *text, bool canonical)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    guint8 bytes[16];
    gsize size = sizeof bytes;

    for (size_t i = 0; i < splice_piece_count(text); i++) {
        for (Span rest = splice_piece(text, i); rest.length > 0;) {
            Span line = span_take_line(&rest);
            Span hashed = canonical ? span_chomp(line) : line;

            g_checksum_update(checksum, (const guchar *)hashed.data, (gssize)hashed.length);
            if (hashed.length < line.length)
                g_checksum_update(checksum, (const guchar *)"\r\n", 2);
        }
    }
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

void size_fields_update_digest(const Entity *entity, const Splice *content, Edits *out)
{
    if (!entity_has(entity, FIELD_CONTENT_MD5))
        return;

    g_autofree char *value =
        measure_again(entity, FIELD_CONTENT_MD5, measure_canonical_digest, *content);

    if (value == NULL)
        value = measure_again(entity, FIELD_CONTENT_MD5, measure_stored_digest, *content);
    replace_value(entity, FIELD_CONTENT_MD5, value, out);
}

void size_fields_update_length(const Entity *entity, Edits *edits, size_t first)
{
    if (!entity_has(entity, FIELD_CONTENT_LENGTH) && !entity_has(entity, FIELD_LINES))
        return;

    Splice body = splice_from(entity->body, edits, first);
    g_autofree char *length = measure_again(entity, FIELD_CONTENT_LENGTH, measure_length, body);
    g_autofree char *lines = measure_again(entity, FIELD_LINES, measure_lines, body);

    replace_value(entity, FIELD_CONTENT_LENGTH, length, edits);
    replace_value(entity, FIELD_LINES, lines, edits);
}

void size_fields_update_container(const Entity *entity, Edits *edits, size_t first)
{
    Splice body = splice_from(entity->body, edits, first);

    /* An edit of the digest goes before those of the body. */
    size_fields_update_digest(entity, &body, edits);
    size_fields_update_length(entity, edits, first + edits_count(edits) - body.last);
}
