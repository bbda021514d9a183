#include "scan/html/skip.h"

#include "bytes/search.h"

const char *html_skip_comment(const char *at, const char *end, Span *inside)
{
    const char *start = at;

    while ((at = search_byte(at, end, '>')) < end) {
        /* The dashes of "<!--" count too: "<!-->" is a whole comment. */
        bool plain = at[-1] == '-' && at[-2] == '-';

        if (plain || span_ends(span_between(start, at), SPAN("--!"))) {
            *inside = span_between(start, MAX(start, at - (plain ? 2 : 3)));
            return at + 1;
        }
        at++;
    }
    *inside = span_between(start, end);
    return end;
}

static bool opens_with_name(const char *at, const char *end, Span name)
{
    return (size_t)(end - at) > name.length &&
           g_ascii_strncasecmp(at, name.data, name.length) == 0 &&
           (byte_is_space(at[name.length]) || byte_is_one_of(at[name.length], "/>"));
}

const char *html_skip_raw_text(const char *at, const char *end, Span name)
{
    while ((at = search_text(at, end, SPAN("</"))) < end && !opens_with_name(at + 2, end, name))
        at += 2;
    return at;
}

const char *html_skip_script(const char *at, const char *end)
{
    enum {
        PLAIN,
        ESCAPED,
        DOUBLE_ESCAPED,
    } state = PLAIN;

    for (; (at = search_any(at, end, "<>")) < end; at++) {
        if (*at == '>') {
            if (state != PLAIN && at[-1] == '-' && at[-2] == '-')
                state = PLAIN;
        } else if (opens_with_name(at, end, SPAN("</script"))) {
            if (state != DOUBLE_ESCAPED)
                return at;
            state = ESCAPED;
        } else if (state == PLAIN && span_starts(span_between(at, end), SPAN("<!--"))) {
            state = ESCAPED;
        } else if (state == ESCAPED && opens_with_name(at, end, SPAN("<script"))) {
            state = DOUBLE_ESCAPED;
        }
    }
    return end;
}

const char *html_skip_foreign_text(const char *at, const char *end)
{
    while (end - (at = search_byte(at, end, '<')) >= 2 && !byte_is_letter(at[1]) && at[1] != '/') {
        Span inside;

        if (span_starts(span_between(at, end), SPAN("<![CDATA[")))
            at = search_text(at, end, SPAN("]]>"));
        else if (span_starts(span_between(at, end), SPAN("<!--")))
            at = html_skip_comment(at + strlen("<!--"), end, &inside);
        else
            at++;
    }
    return at;
}
