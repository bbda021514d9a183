#include "scan/text/text.h"

#include "bytes/search.h"
#include "mime/parameter.h"
#include "scan/text/bare-url.h"
#include "scan/text/quote-marks.h"

/* The East Asian charsets, and those for Arabic and Thai. */
static bool has_close_prose(const Charset *charset)
{
    if (charset->family == CHARSET_SINGLE_BYTE)
        return span_in_list_nocase(span_of_string(charset->name), "windows-1256 iso-8859-6 cp874");
    return charset->family != CHARSET_UTF_8 && charset->family != CHARSET_UNDECLARED;
}

TextRules text_rules_for(const AsciiView *view, Span parameters, bool bare)
{
    return (TextRules){
        .bare = bare,
        .deletes_spaces = bare && parameter_is_one_of(parameters, SPAN("delsp"), "yes") &&
                          parameter_is_one_of(parameters, SPAN("format"), "flowed"),
        .urls_are_ascii = !view->converted && has_close_prose(view->charset),
    };
}

/* How deeply the line that @at is in is quoted. A header field has no quote marks. */
static size_t quote_depth(const TextScanner *scanner, const char *at)
{
    if (scanner->emitter.reference.place.language == LANGUAGE_HEADER)
        return 0;
    return quote_marks_read(search_line_start(span_skip_bom(scanner->text).data, at), at, SIZE_MAX)
        .depth;
}

/* The ">" that closes a bracket opened before @at, or NULL. It may be some lines down. */
static const char *find_closing_bracket(const TextScanner *scanner, const char *at, const char *end)
{
    at = search_any(at, end, "<>\n");

    size_t depth = at < end && *at == '\n' ? quote_depth(scanner, at) : 0;
    while (at < end && *at == '\n') {
        at = skip_blanks(quote_marks_read(at + 1, end, depth).end, end);
        /* One left open must not be closed by the quote mark of another paragraph. */
        if (at == end || span_starts_with_line_end(span_between(at, end)) ||
            (depth > 0 && *at == '>'))
            return NULL;
        at = search_any(at, end, "<>\n");
    }
    return at < end && *at == '>' ? at : NULL;
}

/* The inside of the first <URL:...> in @stretch, or a span with no data. */
static Span find_wrapper(const TextScanner *scanner, Span stretch)
{
    const char *end = span_end(stretch);

    for (const char *at = stretch.data;
         (at = search_text_nocase(at, end, TEXT_WRAPPER_OPENING)) < end;) {
        at += TEXT_WRAPPER_OPENING.length;

        const char *closing = find_closing_bracket(scanner, at, end);
        if (closing != NULL)
            return span_between(at, closing);
    }
    return (Span){NULL, 0};
}

static const char *find_url_end(const TextScanner *scanner, const char *at, const char *end)
{
    return scanner->rules.urls_are_ascii ? bare_url_find_ascii_end(at, end)
                                         : bare_url_find_end(at, end);
}

/* Whether all that breaks up the @inside of brackets is the ends of lines. */
static bool is_one_wrapped_word(Span inside)
{
    const char *end = span_end(inside);

    for (const char *at = inside.data; (at = bare_url_find_end(at, end)) < end;) {
        if (!span_starts_with_line_end(span_between(skip_blanks(at, end), end)))
            return false;
        at = skip_line_opening(at, end);
    }
    return true;
}

/* Where a word that stops at @at goes on in flowed text (RFC 3676 section 4.2), or NULL. */
static const char *follow_soft_break(const TextScanner *scanner, const char *at, const char *end)
{
    Span rest = span_between(at, end);

    if (!span_starts(rest, SPAN(" ")) || !span_starts_with_line_end(span_skip(rest, 1)))
        return NULL;

    QuoteMarks marks = quote_marks_read(search_next_line(at, end), end, SIZE_MAX);
    if (marks.depth != quote_depth(scanner, at))
        return NULL;
    return marks.end < end && *marks.end == ' ' ? marks.end + 1 : marks.end;
}

static const char *find_word_end(const TextScanner *scanner, const char *at, const char *end)
{
    at = find_url_end(scanner, at, end);
    while (scanner->rules.deletes_spaces) {
        const char *next = follow_soft_break(scanner, at, end);

        if (next == NULL)
            break;

        const char *further = find_url_end(scanner, next, end);
        if (further == next)
            break;
        at = further;
    }
    return at;
}

static void emit_url(TextScanner *scanner, Span url, bool is_wrapper)
{
    scanner->emitter.reference.place.inner_quote = is_wrapper ? '<' : '\0';
    if (!uuencoded_blocks_touch(&scanner->uuencoded, url))
        emit(&scanner->emitter, url);
}

/* The URL from @start to a closing bracket (RFC 3986 appendix C), or a span with no data. */
static Span read_bracketed(const TextScanner *scanner, const char *start, const char *end)
{
    bool opened = start > scanner->text.data && start[-1] == '<';
    const char *closing = opened ? find_closing_bracket(scanner, start, end) : NULL;

    if (closing == NULL || !is_one_wrapped_word(span_between(start, closing)))
        return (Span){NULL, 0};
    return span_between(start, closing);
}

void text_scanner_scan_bare(TextScanner *scanner, Span stretch)
{
    const char *end = span_end(stretch);
    const char *word_end = stretch.data;

    if (!scanner->rules.bare)
        return;
    for (Span scheme; (scheme = bare_url_find_scheme(stretch)).length > 0;) {
        Span url = read_bracketed(scanner, scheme.data, end);

        if (url.data == NULL) {
            /* One word may hold many URLs, as "[http://a/](http://b/)" does. */
            if (word_end <= scheme.data)
                word_end = find_word_end(scanner, scheme.data, end);
            url = bare_url_trim(span_between(scheme.data, word_end),
                                scheme.data > scanner->text.data && scheme.data[-1] == '_');
        }
        if (url.length > scheme.length + 2)
            emit_url(scanner, url, false);
        stretch = span_between(MAX(span_end(url), span_end(scheme)), end);
    }
}

TextScanner text_scanner_new(Span text, TextRules rules, const Sink *sink)
{
    Reference reference = {
        .name = SPAN("text"), .place.language = LANGUAGE_TEXT, .role = ROLE_PROSE};

    return (TextScanner){text, rules, {.sink = sink, .reference = reference}, {.text = text}};
}

void text_scanner_scan(TextScanner *scanner, Span stretch)
{
    for (Span inside; (inside = find_wrapper(scanner, stretch)).data != NULL;) {
        const char *closing = span_end(inside);
        Span url =
            span_trim_controls(span_between(skip_line_opening(inside.data, closing), closing));

        text_scanner_scan_bare(
            scanner, span_between(stretch.data, inside.data - TEXT_WRAPPER_OPENING.length));
        /* An empty URL stands on the first line, as the ">" may also mark its line as quoted. */
        emit_url(scanner, url.length > 0 ? url : span_head(inside, 0), true);
        stretch = span_between(closing, span_end(stretch));
    }
    text_scanner_scan_bare(scanner, stretch);
}

void text_scan(Span text, TextRules rules, const Sink *sink)
{
    TextScanner scanner = text_scanner_new(text, rules, sink);

    text_scanner_scan(&scanner, text);
}

void uri_list_scan(Span text, const Sink *sink)
{
    Emitter emitter = {
        .sink = sink,
        .reference = {.name = SPAN("text"),
                      .place.language = LANGUAGE_URI_LIST,
                      .role = ROLE_RESOURCE},
    };

    for (text = span_skip_bom(text); text.length > 0;) {
        Span line = span_trim(span_take_line(&text));

        if (line.length > 0 && *line.data != '#')
            emit(&emitter, line);
    }
}
