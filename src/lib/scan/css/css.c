#include "scan/css/css.h"

#include "bytes/search.h"
#include "scan/css/sieve.h"
#include "scan/html/entities.h"

#define MAX_HEX_DIGITS 6
/* Longer than any name that matters here. */
#define NAME_CAPACITY 24

typedef struct {
    const char *at;
    const char *end;
    Emitter emitter;
    bool after_import; /* a string here is a URL */
    bool in_font_face;
    bool in_naming_rule;    /* a URL here is only a name */
    size_t depth;           /* of parentheses */
    size_t image_set_depth; /* the depth at which strings are URLs, or 0 */
    bool strict;
    bool awaits_import;     /* no URL has followed the last @import */
    const char *naming_end; /* a rule that starts later names nothing */
} CssScanner;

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

/* Reads the name at the cursor, which goes on at least to @plain_end. Escapes go to @out. */
static inline Span read_name(CssScanner *css, const char *plain_end, char *out)
{
    const char *at = plain_end;
    const char *end = css->end;

    while (at < end && is_name_byte(*at))
        at++;

    Span name = span_between(css->at, at);
    if (at < end && *at == '\\') {
        name = span_head(name, NAME_CAPACITY);
        name.data = memcpy(out, name.data, name.length);
    }
    while (at < end && (is_name_byte(*at) || (*at == '\\' && newline_length(at + 1, end) == 0))) {
        Escape read = *at == '\\' ? read_escape(at, end, out + name.length)
                                  : escape_literal(at, out + name.length);

        at += read.consumed;
        name.length = MIN(name.length + read.produced, NAME_CAPACITY);
    }
    css->at = at;
    return name;
}

static void emit_url(CssScanner *css, Span url, char quote)
{
    css->emitter.reference.place.inner_quote = quote;
    css->emitter.reference.role = css->awaits_import  ? ROLE_IMPORT
                                  : css->in_font_face ? ROLE_FONT
                                                      : ROLE_RESOURCE;
    css->awaits_import = false;
    if (!css->in_naming_rule)
        emit(&css->emitter, url);
}

static void scan_string(CssScanner *css, bool is_url)
{
    char quote = *css->at++;
    const char *start = css->at;
    const char *at = start;

    while ((at = search_any(at, css->end, "\"'\\\n")) < css->end && *at != quote && *at != '\n')
        at = *at == '\\' ? skip_escape(at, css->end) : at + 1;
    /* A line break spoils a string; the end of the style sheet merely closes it. */
    if (is_url && (at == css->end || *at == quote))
        emit_url(css, span_between(start, at), quote);
    css->at = MIN(at + 1, css->end);
}

static void scan_bare_url(CssScanner *css)
{
    const char *start = css->at;
    const char *at = start;

    while ((at = search_any(at, css->end, ")\\\"'( \t\n")) < css->end && *at == '\\')
        at = skip_escape(at, css->end);

    const char *close = skip_spaces(at, css->end);
    if (close == css->end || *close == ')')
        emit_url(css, span_between(start, at), '\0');
    /* Anything else makes a bad URL, which runs to the parenthesis and loads nothing. */
    while ((close = search_any(close, css->end, ")\\")) < css->end && *close == '\\')
        close = skip_escape(close, css->end);
    css->at = MIN(close + 1, css->end);
}

/* The cursor is just past the parenthesis. */
static void scan_function(CssScanner *css, Span name, Span written)
{
    if (span_equal_nocase(name, SPAN("url"))) {
        css->at = skip_spaces(css->at, css->end);
        if (css->at < css->end && byte_is_one_of(*css->at, "\"'")) {
            css->depth++;
            scan_string(css, true);
        } else {
            scan_bare_url(css);
        }
        return;
    }
    css->depth++;
    if (css->strict && (css->image_set_depth > 0 ? !span_equal_nocase(name, SPAN("type"))
                                                 : span_in_list_nocase(name, "src image"))) {
        css->emitter.reference.role = ROLE_COMPUTED;
        emit(&css->emitter, written);
    } else if (span_equal_nocase(name, SPAN("image-set")) ||
               span_equal_nocase(name, SPAN("-webkit-image-set"))) {
        css->image_set_depth = css->depth;
    }
}

/* Scans the name, from the cursor or later, that has a parenthesis or an escape at @mark. */
static void scan_name(CssScanner *css, const char *mark)
{
    char storage[NAME_CAPACITY + ESCAPE_MAX_PRODUCED];

    const char *plain_end = mark;
    while (mark > css->at && is_name_byte(mark[-1]))
        mark--;

    bool is_hash = mark > css->at && mark[-1] == '#';
    css->at = mark;

    Span name = read_name(css, plain_end, storage);
    if (css->at < css->end && *css->at == '(') {
        css->at++;
        scan_function(css, is_hash ? SPAN("") : name, span_between(mark, css->at - 1));
    } else if (css->at == mark) {
        /* A backslash before a line end is no escape. */
        css->at++;
    }
}

static void scan_at_keyword(CssScanner *css)
{
    char storage[NAME_CAPACITY + ESCAPE_MAX_PRODUCED];
    Span name = read_name(css, css->at, storage);

    css->awaits_import = css->after_import = span_equal_nocase(name, SPAN("import"));
    css->in_font_face = span_equal_nocase(name, SPAN("font-face"));
    css->in_naming_rule =
        css->at < css->naming_end && span_in_list_nocase(name, "namespace document -moz-document");
}

static void skip_comment(CssScanner *css)
{
    const char *close = search_text(css->at + 2, css->end, SPAN("*/"));

    css->at = MIN(close + 2, css->end);
}

/* Most of a style sheet is skipped unread: only these bytes can start or hide a reference. */
static const char *search_mark(const CssScanner *css)
{
    if (css->in_naming_rule || css->image_set_depth > 0 || css->in_font_face)
        return search_any(css->at, css->end, "(\"'/@\\);{}");
    if (css->strict)
        return search_any_far(css->at, css->end, "(\"'/@\\");
    return css_sieve(css->at, css->end);
}

static void scan_punctuation(CssScanner *css, char mark)
{
    if (mark == ')' && css->depth-- == css->image_set_depth)
        css->image_set_depth = 0;
    if (mark == ';' || mark == '{') {
        css->in_naming_rule = false;
        css->depth = css->image_set_depth = 0;
    }
    if (mark == '}')
        css->in_font_face = false;
}

static void scan_mark(CssScanner *css, const char *mark)
{
    if (css->after_import) {
        Span between = span_trim(span_between(css->at, mark));

        css->after_import =
            between.length == 0 || (*mark == '(' && span_equal_nocase(between, SPAN("url")));
    }
    if (*mark == '(' || *mark == '\\') {
        scan_name(css, mark);
        css->after_import = false;
        return;
    }
    css->at = mark;
    if (*mark == '"' || *mark == '\'') {
        scan_string(css, css->after_import ||
                             (css->image_set_depth > 0 && css->depth == css->image_set_depth));
        css->after_import = false;
    } else if (span_starts(span_between(mark, css->end), SPAN("/*"))) {
        skip_comment(css);
    } else {
        css->at++;
        css->after_import = false;
        if (*mark == '@')
            scan_at_keyword(css);
        else
            scan_punctuation(css, *mark);
    }
}

static CssScanner scanner_new(Span text, Unescaped *outer, Quoting quoting, const Sink *sink)
{
    const Reference reference = {
        .name = SPAN("css"),
        .place = {.language = LANGUAGE_CSS, .attribute = quoting},
        .local_fragments = true,
    };

    return (CssScanner){.at = text.data,
                        .end = span_end(text),
                        .emitter = {sink, reference, outer},
                        .naming_end = span_end(text)};
}

static void scan(CssScanner css)
{
    for (const char *mark; (mark = search_mark(&css)) < css.end;)
        scan_mark(&css, mark);
}

void css_scan(Span css, const Sink *sink)
{
    scan(scanner_new(span_skip_bom(css), NULL, QUOTING_NONE, sink));
}

void css_scan_attribute(Unescaped *value, Quoting quoting, const Sink *sink)
{
    scan(scanner_new(value->text, value, quoting, sink));
}

void css_scan_strictly(Span css, bool is_sheet, const Sink *sink)
{
    CssScanner scanner = scanner_new(css, NULL, QUOTING_NONE, sink);

    scanner.strict = true;
    scanner.naming_end = is_sheet ? search_byte(css.data, span_end(css), '{') : css.data;
    scan(scanner);
}
