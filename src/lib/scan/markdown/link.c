#include "scan/markdown/link.h"

#include "url/split.h"

#define LONGEST_LABEL 999

/* CommonMark allows a limit. Without one, "[](" over and over would take quadratic time. */
#define DEEPEST_PARENTHESES 32

/* The first byte in the literal @set that no backslash escapes. @set must hold the backslash. */
ALWAYS_INLINE const char *search_unescaped(const char *at, const char *end, const char *set)
{
    while ((at = search_any(at, end, set)) < end && *at == '\\')
        at = markdown_skip_escape(at, end);
    return at;
}

static bool is_at(const char *at, const char *end, char byte)
{
    return at != NULL && at < end && *at == byte;
}

bool markdown_take_label(Span *rest, Span *label)
{
    if (!span_starts(*rest, SPAN("[")))
        return false;

    const char *end = span_end(span_head(*rest, LONGEST_LABEL + 2));
    const char *closing = search_unescaped(rest->data + 1, end, "\\[]");

    if (!is_at(closing, end, ']'))
        return false;
    *label = span_trim(span_between(rest->data + 1, closing));
    *rest = span_between(closing + 1, span_end(*rest));
    return true;
}

/* Like the readers below, this returns the position after what it has read, or NULL. */
static const char *skip_bare_destination(const char *at, const char *end)
{
    size_t depth = 0;

    while (at < end && !byte_is_space(*at) && (*at != ')' || depth > 0)) {
        if (*at == '(' && ++depth > DEEPEST_PARENTHESES)
            return NULL;
        depth -= *at == ')' ? 1 : 0;
        at = *at == '\\' ? markdown_skip_escape(at, end) : at + 1;
    }
    return depth == 0 ? at : NULL;
}

static const char *read_destination(const char *at, const char *end,
                                    MarkdownDestination *destination)
{
    bool bracketed = is_at(at, end, '<');
    const char *start = bracketed ? at + 1 : at;
    const char *stop =
        bracketed ? search_unescaped(start, end, "\\<>\n") : skip_bare_destination(start, end);

    if (stop == NULL || (bracketed && !is_at(stop, end, '>')))
        return NULL;
    *destination = (MarkdownDestination){span_between(start, stop), bracketed};
    return bracketed ? stop + 1 : stop;
}

/* The whitespace that sets a title apart, and the title. */
static const char *skip_title(const char *after_destination, const char *end)
{
    const char *at = skip_spaces(after_destination, end);

    if (at == after_destination || at == end || !byte_is_one_of(*at, "\"'("))
        return NULL;

    const char *closing = *at == '"'    ? search_unescaped(at + 1, end, "\\\"")
                          : *at == '\'' ? search_unescaped(at + 1, end, "\\'")
                                        : search_unescaped(at + 1, end, "\\()");
    return closing < end && *closing != '(' ? closing + 1 : NULL;
}

static const char *read_target(const char *at, const char *end, MarkdownDestination *destination)
{
    at = read_destination(at, end, destination);
    if (at == NULL)
        return NULL;

    const char *after_title = skip_title(at, end);
    at = skip_spaces(after_title != NULL ? after_title : at, end);
    return is_at(at, end, ')') ? at + 1 : NULL;
}

static bool is_wrapped_at_hyphen(Span url, const char *at)
{
    return at > url.data && at[-1] == '-' &&
           span_starts_with_line_end(span_between(at, span_end(url)));
}

static bool has_space(Span url)
{
    const char *end = span_end(url);

    for (const char *at = url.data; (at = search_any(at, end, " \t\r\n\f")) < end;
         at = skip_spaces(at, end)) {
        if (!is_wrapped_at_hyphen(url, at))
            return true;
    }
    return false;
}

static bool has_file_extension(Span url)
{
    const char *end = span_end(url);
    const char *at = end;

    while (at > url.data && g_ascii_isalnum(at[-1]))
        at--;
    return end - at >= 2 && end - at <= 4 && byte_is_letter(*at) && at > url.data && at[-1] == '.';
}

/* "[sic](as he put it)" is prose, so a URL with spaces has to look like one. */
static bool is_plausible(Span written)
{
    Span url = span_trim_controls(written);
    Span path = span_skip(url, url_scheme(url, URL_RFC3986).length);

    return !has_space(url) || span_starts(path, SPAN("/")) || span_starts(url, SPAN("./")) ||
           span_starts(url, SPAN("../")) || (has_file_extension(url) && !span_has(url, ':'));
}

/* html2text escapes every parenthesis in a destination, but a base may bring simple pairs. */
static const char *find_closing_parenthesis(const char *at, const char *end)
{
    for (bool open = false; (at = search_unescaped(at, end, "\\()")) < end; at++, open = !open) {
        if (open == (*at == '('))
            return open ? end : at;
    }
    return end;
}

/* Whether a title in quotes runs from @title up to the parenthesis at @closing. */
static bool is_html2text_title(const char *title, const char *closing)
{
    return byte_is_space(title[-1]) && search_unescaped(title + 1, closing, "\\\"") < closing &&
           find_closing_parenthesis(title, closing + 1) == closing;
}

static const char *read_html2text_target(const char *at, const char *end,
                                         MarkdownDestination *destination)
{
    const char *closing = find_closing_parenthesis(at, end);

    if (closing == end)
        return NULL;

    const char *title = closing[-1] == '"' ? search_byte(at, closing, '"') : closing;
    *destination = (MarkdownDestination){span_trim(span_between(at, title)), false};
    if (title == at || (title < closing && !is_html2text_title(title, closing)))
        return NULL;
    return *at != '<' && is_plausible(destination->url) ? closing + 1 : NULL;
}

bool markdown_take_target(Span *rest, MarkdownDialect dialect, MarkdownDestination *destination)
{
    if (!span_starts(*rest, SPAN("(")))
        return false;

    const char *end = span_end(*rest);
    const char *start = skip_spaces(rest->data + 1, end);
    const char *after = read_target(start, end, destination);

    if (after == NULL && dialect == MARKDOWN_HTML2TEXT)
        after = read_html2text_target(start, end, destination);
    if (after != NULL)
        *rest = span_between(after, end);
    return after != NULL;
}

/* The start of the next line, if nothing but blanks is left of this one. */
static const char *finish_line(const char *at, const char *end)
{
    at = at != NULL ? skip_blanks(at, end) : NULL;
    if (at == NULL || (at < end && !span_starts_with_line_end(span_between(at, end))))
        return NULL;
    return search_next_line(at, end);
}

static const char *read_definition(const char *at, const char *end,
                                   MarkdownDestination *destination)
{
    at = read_destination(at, end, destination);
    if (at == NULL || (destination->url.length == 0 && !destination->bracketed))
        return NULL;

    const char *after_title = finish_line(skip_title(at, end), end);
    return after_title != NULL ? after_title : finish_line(at, end);
}

/*
 * html2text writes "URL (title)" and escapes neither. The definition has its paragraph to itself,
 * since the block reader starts a new one at the next.
 */
static const char *read_html2text_definition(const char *at, const char *end,
                                             MarkdownDestination *destination)
{
    Span rest = span_trim_end(span_between(at, end));

    if (is_at(at, end, '<')) {
        at = read_destination(at, end, destination);
        return at != NULL && is_at(skip_spaces(at, end), end, '(') ? end : finish_line(at, end);
    }

    const char *stop = search_any(at, end, "\r\n");
    while (is_wrapped_at_hyphen(rest, stop))
        stop = search_any(skip_spaces(stop, end), end, "\r\n");

    Span url = span_trim_end(span_between(at, stop));
    const char *title = search_text(url.data, stop, SPAN(" ("));
    if (title < stop && span_ends(rest, SPAN(")"))) {
        url = span_trim_end(span_between(at, title));
        stop = end;
    }
    *destination = (MarkdownDestination){url, false};
    return url.length > 0 && is_plausible(url) ? search_next_line(stop, end) : NULL;
}

bool markdown_starts_numbered_definition(Span line)
{
    Span opening = SPAN(HTML2TEXT_DEFINITION_INDENT "[");
    size_t length = opening.length;

    if (!span_starts(line, opening))
        return false;
    while (length < line.length && g_ascii_isdigit(line.data[length]))
        length++;
    return length > opening.length && span_starts(span_skip(line, length), SPAN("]:"));
}

bool markdown_take_definition(Span *rest, MarkdownDialect dialect, Span *label,
                              MarkdownDestination *destination)
{
    const char *end = span_end(*rest);
    Span after = span_between(skip_blanks(rest->data, end), end);

    /* "[^1]: Ibid." is a footnote to most renderers, and its text is no URL. */
    if (!markdown_take_label(&after, label) || label->length == 0 || *label->data == '^' ||
        !span_starts(after, SPAN(":")))
        return false;

    const char *at = skip_spaces(after.data + 1, end);
    if (dialect == MARKDOWN_HTML2TEXT && markdown_starts_numbered_definition(*rest))
        at = read_html2text_definition(at, end, destination);
    else
        at = read_definition(at, end, destination);
    if (at != NULL)
        *rest = span_between(at, end);
    return at != NULL;
}
