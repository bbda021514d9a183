#include "mime/other-formats.h"

#include "bytes/search.h"
#include "mime/field.h"

static bool is_utf16(Span text)
{
    return text.length >= 4 && ((span_starts(text, SPAN("\xFF\xFE")) && text.data[3] == '\0') ||
                                (span_starts(text, SPAN("\xFE\xFF")) && text.data[2] == '\0'));
}

static bool has_only_carriage_returns(Span text)
{
    return !span_has(text, '\n') && span_has(span_trim_end(text), '\r') &&
           (field_name(span_skip_bom(text)).length > 0 || span_starts(text, SPAN("From ")));
}

const char *other_format_describe(Span text)
{
    if (span_starts(text, SPAN("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1")))
        return "this is an Outlook .msg or other Office file, not MIME; export it as .eml";
    if (span_starts(text, SPAN("!BDN")))
        return "this is an Outlook .pst or .ost file, not MIME; export it as an mbox";
    if (span_starts(text, GZIP_MAGIC))
        return "this message is compressed with gzip";
    if (is_utf16(text))
        return "this file is UTF-16, which mail never is; save it as UTF-8";
    if (has_only_carriage_returns(text))
        return "lines end in CR alone; mail needs LF or CRLF";
    return NULL;
}
