#include "scan/markdown/escapes.h"

#include "bytes/search.h"
#include "scan/html/entities.h"
#include "scan/text/quote-marks.h"

static const char *search_escape(const char *at, const char *end)
{
    return search_any(at, end, "\\&");
}

/* Unlike HTML, Markdown wants the semicolon of every character reference. */
static Escape read_escape(const char *at, const char *end, char *out)
{
    if (*at == '&') {
        Escape entity = entity_syntax.read(at, end, out);

        return at[entity.consumed - 1] == ';' ? entity : escape_literal(at, out);
    }
    if (end - at < 2 || !g_ascii_ispunct(at[1]))
        return escape_literal(at, out);
    *out = at[1];
    return (Escape){2, 1};
}

const EscapeSyntax markdown_escape_syntax = {search_escape, read_escape};

static const char *search_wrapping(const char *at, const char *end)
{
    return search_any(at, end, "-\r\n");
}

static Escape read_wrapping(const char *at, const char *end, char *out)
{
    if (*at == '-' && !span_starts_with_line_end(span_between(at + 1, end)))
        return escape_literal(at, out);
    *out = *at == '-' ? '-' : ' ';
    return (Escape){(size_t)(skip_line_opening(at + 1, end) - at), 1};
}

const EscapeSyntax markdown_wrapping_syntax = {search_wrapping, read_wrapping};

static bool has_simple_parentheses(Span url)
{
    const char *end = span_end(url);
    bool open = false;

    for (const char *at = url.data; (at = search_any(at, end, "()")) < end; at++) {
        if (open == (*at == '('))
            return false;
        open = !open;
    }
    return !open;
}

/* What follows the inserted text could complete a character reference too. */
static bool may_start_entity(const char *ampersand, const char *end)
{
    const char *after = search_word_end(ampersand + 1, end, "#");

    return after == end || *after == ';';
}

/* Feed mail is read as plain text, where an escape spoils the link. So there are few of them. */
void markdown_append_destination(Buffer *out, Span url, bool bracketed)
{
    const char *end = span_end(url);
    const char *plain = url.data;
    bool escapes_parentheses = !bracketed && !has_simple_parentheses(url);

    for (const char *at = plain; (at = search_any(at, end, "&()")) < end; at++) {
        if (*at == '&' ? may_start_entity(at, end) : escapes_parentheses) {
            buffer_append(out, span_between(plain, at));
            buffer_append(out, *at == '&' ? SPAN("&amp;") : *at == '(' ? SPAN("\\(") : SPAN("\\)"));
            plain = at + 1;
        }
    }
    buffer_append(out, span_between(plain, end));
}

/* Whether the run of "*" or "_" from @start to @stop in @text opens or closes emphasis. */
static bool is_emphasis(Span text, const char *start, const char *stop)
{
    if (start == text.data || stop == span_end(text))
        return (size_t)(stop - start) < text.length;
    return !(byte_is_space(start[-1]) && byte_is_space(*stop)) &&
           !(g_ascii_isalnum(start[-1]) && g_ascii_isalnum(*stop));
}

/* Appends what the markup at @at in @text reads as, and returns the position after it. */
static const char *append_markup(Buffer *out, Span text, const char *at)
{
    const char *end = span_end(text);
    Span rest = span_between(at, end);
    const char *after = at + 1;

    if (*at == '\\' || *at == '&') {
        char decoded[ESCAPE_MAX_PRODUCED];
        Escape escape = read_escape(at, end, decoded);

        buffer_append(out, (Span){decoded, escape.produced});
        return at + escape.consumed;
    }
    if (*at == '\n') {
        buffer_append_byte(out, ' ');
        return skip_line_opening(at, end);
    }
    if (span_starts(rest, SPAN("![")))
        return at + 2;
    if (span_starts(rest, SPAN("](")) || span_starts(rest, SPAN("]["))) {
        after = search_byte(after, end, at[1] == '(' ? ')' : ']');
        return after < end ? after + 1 : end;
    }
    while (after < end && *after == *at && byte_is_one_of(*at, "*_"))
        after++;
    if (*at == '!' || *at == ']' || (*at != '`' && !is_emphasis(text, at, after)))
        buffer_append(out, span_between(at, after));
    return after;
}

void markdown_append_text(Buffer *out, Span written)
{
    const char *end = span_end(written);

    for (const char *at = written.data; at < end;) {
        const char *markup = search_any(at, end, "\\&\n!]*_`");

        buffer_append(out, span_between(at, markup));
        at = markup < end ? append_markup(out, written, markup) : end;
    }
}
