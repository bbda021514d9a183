#include "mime/header.h"

#include "bytes/search.h"
#include "mime/field.h"

static const struct {
    const char *names;
    Encoding encoding;
} encodings[] = {
    {"7bit 8bit 7-bit 8-bit 7bits 8bits", ENCODING_LINES},
    {"quoted-printable", ENCODING_QUOTED_PRINTABLE},
    {"base64", ENCODING_BASE64},
    {"binary", ENCODING_BINARY},
};

const char *header_field_end(const char *at, const char *end)
{
    do
        at = search_next_line(at, end);
    while (at < end && byte_is_blank(*at));
    return at;
}

Span header_skip_envelope(Span message)
{
    /* Each delivery may add one, and quote the one before. */
    while ((span_starts(message, SPAN("From ")) || span_starts(message, SPAN(">From "))) &&
           field_name(message).length == 0)
        span_take_line(&message);
    return message;
}

Span header_skip_blank_lines(Span file)
{
    Span text = span_skip_bom(file);
    const char *first = skip_spaces(text.data, span_end(text));

    return span_between(search_line_start(text.data, first), span_end(text));
}

/* Whether @text opens with fields, of which one shows that it is mail and not just any text. */
NEVER_INLINE bool opens_with_mail_header(Span text)
{
    for (Span name; (name = field_name(text)).length > 0;) {
        if (span_in_list_nocase(name, "from to date subject received return-path delivered-to "
                                      "message-id mime-version content-* base"))
            return true;
        text = span_between(header_field_end(text.data, span_end(text)), span_end(text));
    }
    return false;
}

FLATTENED Span header_skip_preamble(Span message)
{
    Span header = header_skip_envelope(header_skip_blank_lines(message));

    if (field_name(header).length > 0)
        return header;

    /* Unless a field follows them, blank lines end an empty header. */
    Span text = header_skip_envelope(span_skip_bom(message));
    if (span_starts_with_line_end(text))
        return text;

    /* A POP3 reply or the end of a broken separator may have been saved with the message. */
    span_take_line(&header);
    header = header_skip_envelope(header);
    return opens_with_mail_header(header) ? header : text;
}

bool header_is_present(Span text)
{
    return span_starts_with_line_end(text) || field_name(text).length > 0;
}

Span header_find_field(Span text, Span name)
{
    while (text.length > 0 && !span_starts_with_line_end(text)) {
        Span field = span_between(text.data, header_field_end(text.data, span_end(text)));

        if (field_is(field, name))
            return field;
        text = span_skip(text, field.length);
    }
    return SPAN("");
}

static bool opens_with_parameter(Span line)
{
    Span name = field_take_token(&line);

    return name.length > 0 && *name.data != '-' && span_starts(line, SPAN("="));
}

const char *header_content_type_end(Span field, const char *end)
{
    const char *at = span_end(field);

    while (at < end && g_ascii_isalpha(*at) && opens_with_parameter(span_between(at, end)))
        at = header_field_end(at, end);
    return at;
}

void header_read_content_type(Entity *entity, Span value)
{
    Span type = field_take_token(&value);
    Span subtype = field_take_delimiter(&value, '/') ? field_take_token(&value) : SPAN("");

    if (type.length > 0 && subtype.length > 0) {
        entity->type = type;
        entity->subtype = subtype;
    } else if (type.length > 0 && !span_equal_nocase(type, SPAN("text"))) {
        /* RFC 2045 would read it as text, but a bare "image" or "pdf" is nothing to edit. */
        entity->type = SPAN("application");
        entity->subtype = SPAN("octet-stream");
    }
    entity->parameters = value;
}

Encoding header_read_encoding(Span value)
{
    if (value.length == 0)
        return ENCODING_LINES;
    field_take_delimiter(&value, '"');

    Span name = field_take_token(&value);
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        if (span_in_list_nocase(name, encodings[i].names))
            return encodings[i].encoding;
    }
    return ENCODING_UNKNOWN;
}
