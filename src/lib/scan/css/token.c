#include "scan/css/token.h"

#include "bytes/search.h"
#include "scan/html/entities.h"

#define MAX_HEX_DIGITS 6
/* Longer than any name that is looked for. */
#define NAME_CAPACITY 40

static size_t newline_length(const char *at, const char *end)
{
    if (span_starts(span_between(at, end), SPAN("\r\n")))
        return 2;
    return at < end && byte_is_one_of(*at, "\n\r\f") ? 1 : 0;
}

static Escape read_escape(const char *start, const char *end, char *out)
{
    const char *at = start + 1;
    gunichar value = 0;

    if (at == end || newline_length(at, end) > 0)
        return (Escape){1 + newline_length(at, end), 0};
    if (!g_ascii_isxdigit(*at)) {
        *out = *at;
        return (Escape){2, 1};
    }
    for (; at < end && at - start <= MAX_HEX_DIGITS && g_ascii_isxdigit(*at); at++)
        value = value * 16 + (gunichar)g_ascii_xdigit_value(*at);
    at += at < end && byte_is_blank(*at) ? 1 : newline_length(at, end);
    return (Escape){(size_t)(at - start), code_point_write(value, out)};
}

static const char *search_backslash(const char *at, const char *end)
{
    return search_any(at, end, "\\");
}

const EscapeSyntax css_escape_syntax = {search_backslash, read_escape};

static const char *skip_escape(const char *at, const char *end)
{
    char ignored[ESCAPE_MAX_PRODUCED];

    return at + read_escape(at, end, ignored).consumed;
}

static bool is_name_byte(char byte)
{
    return byte_is_letter(byte) || (byte >= '0' && byte <= '9') || byte == '-' || byte == '_' ||
           (byte & 0x80) != 0;
}

/* Outside a string, a backslash before a line end is no escape. */
static bool starts_escape(const char *at, const char *end)
{
    return at < end && *at == '\\' && newline_length(at + 1, end) == 0;
}

static const char *skip_word(const char *at, const char *end)
{
    for (;; at = skip_escape(at, end)) {
        while ((at = search_word_end(at, end, "-_")) < end && (*at & 0x80) != 0)
            at++;
        if (!starts_escape(at, end))
            return at;
    }
}

const char *css_word_start(const char *start, const char *at)
{
    while (at > start && is_name_byte(at[-1]))
        at--;
    return at > start && byte_is_one_of(at[-1], "#@") ? at - 1 : at;
}

bool css_token_is(const CssToken *token, const char *words)
{
    const char *end = span_end(token->value);
    char name[NAME_CAPACITY + ESCAPE_MAX_PRODUCED];
    size_t length = 0;

    if (search_backslash(token->value.data, end) == end)
        return span_in_list_nocase(token->value, words);
    for (const char *at = token->value.data; at < end && length < NAME_CAPACITY;) {
        Escape read =
            *at == '\\' ? read_escape(at, end, name + length) : escape_literal(at, name + length);

        at += read.consumed;
        length += read.produced;
    }
    return span_in_list_nocase((Span){name, length}, words);
}

static CssToken token_of(CssTokenKind kind, const char *start, const char *stop, Span value)
{
    return (CssToken){kind, span_between(start, stop), value};
}

/* A line end spoils a string. The end of the style sheet merely closes it. */
static CssToken read_string(const char *start, const char *end)
{
    const char *at = start + 1;

    while ((at = search_any(at, end, "\"'\\\n\r\f")) < end && *at != *start) {
        if (newline_length(at, end) > 0)
            return token_of(CSS_BAD, start, at, SPAN(""));
        at = *at == '\\' ? skip_escape(at, end) : at + 1;
    }
    return token_of(CSS_STRING, start, at < end ? at + 1 : end, span_between(start + 1, at));
}

static CssToken read_bare_url(const char *start, const char *value, const char *end)
{
    const char *at = value;

    while (starts_escape(at = search_any(at, end, ")\\\"'( \t\n\r\f"), end))
        at = skip_escape(at, end);

    const char *close = skip_spaces(at, end);
    CssTokenKind kind = close == end || *close == ')' ? CSS_URL : CSS_BAD;
    while ((close = search_any(close, end, ")\\")) < end && *close == '\\')
        close = skip_escape(close, end);
    return token_of(kind, start, close < end ? close + 1 : end, span_between(value, at));
}

/* If more than a string is in its parentheses, url is a function like any other. */
static CssToken read_url(CssToken function, const char *end)
{
    const char *start = function.source.data;
    const char *at = skip_spaces(span_end(function.source), end);

    if (at == end || !byte_is_one_of(*at, "\"'"))
        return read_bare_url(start, at, end);

    CssToken string = read_string(at, end);
    const char *close = skip_spaces(span_end(string.source), end);
    if (string.kind != CSS_STRING || (close < end && *close != ')'))
        return function;
    return token_of(CSS_URL, start, close < end ? close + 1 : end, string.value);
}

static CssToken read_word(const char *start, const char *end)
{
    bool is_marked = byte_is_one_of(*start, "#@");
    const char *name = is_marked ? start + 1 : start;
    const char *stop = skip_word(name, end);
    Span value = span_between(name, stop);

    if (stop == name)
        return token_of(CSS_DELIMITER, start, start + 1, (Span){start, 1});
    if (is_marked)
        return token_of(*start == '#' ? CSS_HASH : CSS_AT_KEYWORD, start, stop, value);
    if (stop == end || *stop != '(')
        return token_of(CSS_WORD, start, stop, value);

    CssToken function = token_of(CSS_FUNCTION, start, stop + 1, value);
    bool is_url = span_equal_nocase(value, SPAN("url")) ||
                  (search_backslash(name, stop) < stop && css_token_is(&function, "url"));
    return is_url ? read_url(function, end) : function;
}

static CssToken read_token(Span rest)
{
    const char *start = rest.data;
    const char *end = span_end(rest);

    if (start == end)
        return token_of(CSS_END, start, end, SPAN(""));
    if (byte_is_space(*start))
        return token_of(CSS_SPACE, start, skip_spaces(start, end), SPAN(""));
    if (byte_is_one_of(*start, "\"'"))
        return read_string(start, end);
    if (span_starts(rest, SPAN("<!--")))
        return token_of(CSS_COMMENT, start, start + strlen("<!--"), SPAN(""));
    if (span_starts(rest, SPAN("/*"))) {
        const char *close = search_text(start + 2, end, SPAN("*/"));

        return token_of(CSS_COMMENT, start, close < end ? close + 2 : end, SPAN(""));
    }
    return read_word(start, end);
}

/* In one piece, the token stays in registers. Copying it from call to call stalls the processor. */
FLATTENED CssToken css_take_token(Span *rest)
{
    CssToken token = read_token(*rest);

    *rest = span_skip(*rest, token.source.length);
    return token;
}

CssToken css_take_significant(Span *rest)
{
    CssToken token;

    do
        token = css_take_token(rest);
    while (token.kind == CSS_SPACE || token.kind == CSS_COMMENT);
    return token;
}

/* Only a token with one of the other bytes that are searched for can hold a brace. */
Span css_take_statement(Span *rest)
{
    const char *start = rest->data;
    const char *end = span_end(*rest);
    const char *mark;

    while ((mark = search_any_far(rest->data, end, "{};\"'/\\(<")) < end &&
           !byte_is_one_of(*mark, "{};")) {
        /* Of the parentheses, only that of url() can hide anything. */
        if (*mark == '(' && (mark == rest->data || byte_lower(mark[-1]) != 'l')) {
            *rest = span_between(mark + 1, end);
            continue;
        }
        *rest = span_between(css_word_start(rest->data, mark), end);
        while (rest->data <= mark)
            css_take_token(rest);
    }
    *rest = span_between(mark < end ? mark + 1 : end, end);
    return span_between(start, rest->data);
}
