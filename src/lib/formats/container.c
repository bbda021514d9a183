#include "formats/container.h"

#include "charset/to-utf8.h"
#include "formats/media-types.h"
#include "formats/repack.h"
#include "formats/signed-data.h"
#include "formats/tnef.h"
#include "mime/header.h"
#include "mime/parameter.h"
#include "mime/uuencode.h"

static ContainerKind guess_from_name(const Entity *entity, Memory *memory)
{
    g_auto(Buffer) name = buffer_new(memory);

    parameters_append_file_name(entity, &name);

    const char *type = media_type_of_name(buffer_span(&name));
    if (span_in_list_nocase(buffer_span(&name), "winmail.dat win.dat"))
        return CONTAINER_TNEF;
    if (strcmp(type, "application/pkcs7-mime") == 0)
        return CONTAINER_SIGNED_DATA;
    return strcmp(type, "message/rfc822") == 0 ? CONTAINER_MESSAGE : CONTAINER_NONE;
}

ContainerKind container_guess(const Entity *entity, Memory *memory)
{
    if (entity->kind != ENTITY_LEAF || entity->encoding == ENCODING_UNKNOWN)
        return CONTAINER_NONE;
    if (span_equal_nocase(entity->type, SPAN("text"))) {
        bool may_have_block = span_equal_nocase(entity->subtype, SPAN("plain")) &&
                              (entity->encoding == ENCODING_BASE64 ||
                               uuencode_find_block(entity->body, entity->body.data).length > 0);

        return may_have_block && !entity_is_attachment(entity) ? CONTAINER_UUENCODED
                                                               : CONTAINER_NONE;
    }
    if (span_in_list_nocase(entity->subtype, "ms-tnef vnd.ms-tnef"))
        return CONTAINER_TNEF;
    if (span_in_list_nocase(entity->subtype, "pkcs7-mime x-pkcs7-mime"))
        return CONTAINER_SIGNED_DATA;
    return span_equal_nocase(entity->type, SPAN("application")) ? guess_from_name(entity, memory)
                                                                : CONTAINER_NONE;
}

static FormatOutcome unpack_message(Span content, Buffer *out)
{
    Span message = header_skip_preamble(content);

    if (field_name(message).length == 0)
        return OUTCOME_NOT_FOUND;
    buffer_append(out, message);
    return OUTCOME_READ;
}

/* Any file can be signed in this way, and "deed.pdf.p7m" then holds "deed.pdf". */
static FormatOutcome unpack_signed_data(const Entity *entity, Span content, Buffer *out)
{
    g_auto(Buffer) inner = buffer_new(out->memory);
    g_auto(Buffer) name = buffer_new(out->memory);
    FormatOutcome outcome = signed_data_read(content, &inner);
    Span text = buffer_span(&inner);

    if (outcome != OUTCOME_READ)
        return outcome;
    parameters_append_file_name(entity, &name);
    name.length -= MIN(name.length, strlen(".p7m"));

    bool is_file = span_has(buffer_span(&name), '.');
    if (!is_file && header_is_present(text)) {
        buffer_append(out, text);
        return OUTCOME_READ;
    }
    repack_begin(out);
    repack_add(out, is_file ? &(RepackedPart){.name = buffer_span(&name), .content = text}
                            : &(RepackedPart){.type = "text/plain", .content = text});
    repack_end(out);
    return OUTCOME_READ;
}

static void repack_text(const Entity *entity, Span text, Buffer *out)
{
    g_autofree char *charset = NULL;
    g_autofree char *format = NULL;
    g_autofree char *delsp = NULL;
    RepackedPart part = {
        .type = "text/plain",
        .charset = parameter_find(entity->parameters, SPAN("charset"), &charset),
        .format = parameter_find(entity->parameters, SPAN("format"), &format),
        .delsp = parameter_find(entity->parameters, SPAN("delsp"), &delsp),
        .content = text,
    };

    if (span_trim(text).length > 0)
        repack_add(out, &part);
}

/* A block that cannot be decoded may well be prose, and stays in the text. */
static FormatOutcome unpack_uuencoded(const Entity *entity, Span text, bool with_text, Buffer *out)
{
    g_auto(Buffer) file = buffer_new(out->memory);
    g_auto(Buffer) name = buffer_new(out->memory);
    const char *done = text.data;

    for (Span block = span_head(text, 0);
         (block = uuencode_find_block(text, span_end(block))).length > 0;) {
        file.length = name.length = 0;
        if (!uuencode_decode(block, &file) || file.length == 0)
            continue;
        if (done == text.data)
            repack_begin(out);
        if (with_text)
            repack_text(entity, span_between(done, block.data), out);
        charset_append_utf8(&name, charset_undeclared(), uuencode_name(block));
        repack_add(out, &(RepackedPart){.name = buffer_span(&name), .content = buffer_span(&file)});
        done = span_end(block);
    }
    if (done == text.data)
        return OUTCOME_NOT_FOUND;
    if (with_text)
        repack_text(entity, span_between(done, span_end(text)), out);
    repack_end(out);
    return OUTCOME_READ;
}

FormatOutcome container_unpack(ContainerKind kind, const Entity *entity, Span content,
                               bool with_text, Buffer *out)
{
    switch (kind) {
    case CONTAINER_TNEF:
        return tnef_unpack(content, out);
    case CONTAINER_SIGNED_DATA:
        return unpack_signed_data(entity, content, out);
    case CONTAINER_MESSAGE:
        return unpack_message(content, out);
    case CONTAINER_UUENCODED:
        return unpack_uuencoded(entity, content, with_text, out);
    case CONTAINER_NONE:
        break;
    }
    return OUTCOME_NOT_FOUND;
}
