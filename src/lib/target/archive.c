#include "target/archive.h"

#include "mime/date.h"
#include "url/split.h"

#define ARCHIVE_HOST "web.archive.org"
#define ARCHIVE_PATH "/web/"

bool archive_holds(const Authority *link)
{
    return link->is_web && span_equal_nocase(link->host, SPAN(ARCHIVE_HOST));
}

Span archive_original(const Authority *link)
{
    const char *end = span_end(link->rest);

    if (!archive_holds(link) || !span_starts(link->rest, SPAN(ARCHIVE_PATH)))
        return SPAN("");

    const char *time = link->rest.data + strlen(ARCHIVE_PATH);
    return span_skip(span_between(search_byte(time, end, '/'), end), 1);
}

void archive_append_prefix(Call *call, BasemailKind kind, Buffer *out)
{
    gint64 time = 0;

    buffer_append(out, SPAN("https://" ARCHIVE_HOST ARCHIVE_PATH));
    /* The archive fills up a short time with nines, so "2" asks for the newest copy. */
    if (call_find_date(call, &time))
        date_append(time, "%Y%m%d%H%M%S", out);
    else
        buffer_append_byte(out, '2');
    /* These ask for the file itself, without the archive's frame around it. */
    buffer_append(out, kind == BASEMAIL_KIND_IMAGE   ? SPAN("im_/")
                       : kind == BASEMAIL_KIND_STYLE ? SPAN("cs_/")
                                                     : SPAN("/"));
}
