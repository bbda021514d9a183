#include "formats/repack.h"

#include "bytes/search.h"
#include "formats/media-types.h"
#include "mime/base64.h"

#define BOUNDARY "=_"
/* Escaped, four of these stay within the default limit on a header field. */
#define LONGEST_VALUE 1000

void repack_begin(Buffer *out)
{
    buffer_append(out, SPAN("Content-Type: multipart/mixed; boundary=\"" BOUNDARY "\"\n"));
}

static void append_parameter(Buffer *out, Span opening, Span value)
{
    if (value.length == 0)
        return;
    value = span_head_utf8(value, LONGEST_VALUE);
    buffer_append(out, opening);
    buffer_append(out, SPAN("*=utf-8''"));
    for (size_t i = 0; i < value.length; i++)
        buffer_append_hex(out, "%", value.data[i]);
}

void repack_add(Buffer *out, const RepackedPart *part)
{
    Span id = part->content_id;

    buffer_append(out, SPAN("\n--" BOUNDARY "\nContent-Type: "));
    buffer_append(out,
                  span_of_string(part->type != NULL ? part->type : media_type_of_name(part->name)));
    append_parameter(out, SPAN("; charset"), part->charset);
    append_parameter(out, SPAN("; format"), part->format);
    append_parameter(out, SPAN("; delsp"), part->delsp);
    append_parameter(out, SPAN("\nContent-Disposition: attachment; filename"), part->name);
    if (id.length > 0 && id.length <= LONGEST_VALUE && span_is_printable(id)) {
        buffer_append(out, SPAN("\nContent-ID: "));
        buffer_append(out, id);
    }
    buffer_append(out, SPAN("\nContent-Transfer-Encoding: base64\n\n"));
    base64_append(out, part->content);
}

void repack_end(Buffer *out)
{
    buffer_append(out, SPAN("\n--" BOUNDARY "--\n"));
}
