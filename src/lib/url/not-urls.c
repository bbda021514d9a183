#include "url/not-urls.h"

#include "bytes/search.h"

static const Span template_openings[] = {
    SPAN_INIT("{{"), SPAN_INIT("{%"), SPAN_INIT("${"), SPAN_INIT("<%"),
    SPAN_INIT("*|"), SPAN_INIT("%%"), SPAN_INIT("["),
};

bool looks_like_template(Span url)
{
    for (size_t i = 0; i < G_N_ELEMENTS(template_openings); i++) {
        if (span_starts(url, template_openings[i]))
            return true;
    }
    return false;
}

/* Takes the last label, and the dot before it, off @host. Empty if there is no dot. */
static Span take_last_label(Span *host)
{
    const char *dot = memrchr(host->data, '.', host->length);
    const char *end = span_end(*host);

    if (dot == NULL)
        return SPAN("");
    *host = span_between(host->data, dot);
    return span_between(dot + 1, end);
}

/* Most top-level domains are also file extensions (".pl", ".md", ".zip"), so few count. */
G_GNUC_NO_INLINE bool looks_like_host(Span url)
{
    Span host = span_between(url.data, search_any(url.data, span_end(url), "/?#"));
    Span last = take_last_label(&host);

    if (last.length < 2 || host.length == 0 || !g_ascii_isalnum(*host.data))
        return false;
    if (span_starts_nocase(host, SPAN("www.")) || span_in_list_nocase(last, "com org net edu gov"))
        return true;
    return last.length == 2 &&
           span_in_list_nocase(take_last_label(&host), "co com org net ac edu gov");
}

/* New top-level domains keep coming, so it is the names of files that are listed: "logo@2x.png". */
static const char file_extensions[] =
    "htm html shtml xhtml php asp aspx jsp cgi css js json xml txt csv pdf doc docx xls xlsx ppt "
    "pptx png jpg jpeg gif svg webp avif ico mp3 mp4 zip gz tar tgz ics eml mbox";

G_GNUC_NO_INLINE bool looks_like_address(Span url, bool in_any_host)
{
    Span address = span_between(url.data, search_any(url.data, span_end(url), "/?#"));
    Span domain = span_between(search_any(address.data, span_end(address), "@"), span_end(address));

    if (domain.length == 0 || span_starts(span_skip(url, address.length), SPAN("/")))
        return false;

    Span last = take_last_label(&domain);
    return in_any_host || (last.length >= 2 && !g_ascii_isdigit(*last.data) &&
                           *address.data != '@' && !span_in_list_nocase(last, file_extensions));
}
