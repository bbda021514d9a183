#include "scan/css/css.h"

#include "bytes/search.h"
#include "scan/css/sieve.h"

typedef struct {
    const char *at;
    const char *end;
    Emitter emitter;
    bool in_font_face;
    bool in_naming_rule;    /* a URL here is only a name */
    size_t depth;           /* of parentheses */
    size_t image_set_depth; /* the depth at which strings are URLs, or 0 */
} CssScanner;

static void emit_url(CssScanner *css, const CssToken *token, Role role)
{
    char before = token->value.data[-1];

    css->emitter.reference.place.inner_quote = (char)(byte_is_one_of(before, "\"'") ? before : 0);
    css->emitter.reference.role = role;
    if (!css->in_naming_rule)
        emit(&css->emitter, token->value);
}

static void scan_at_keyword(CssScanner *css, const CssToken *keyword, Span *rest)
{
    Span after = *rest;

    css->in_font_face = css_token_is(keyword, "font-face");
    css->in_naming_rule = css_token_is(keyword, "namespace document -moz-document");
    if (!css_token_is(keyword, "import"))
        return;

    CssToken url = css_take_significant(&after);
    if (url.kind == CSS_URL || url.kind == CSS_STRING) {
        emit_url(css, &url, ROLE_IMPORT);
        *rest = after;
    }
}

static void scan_delimiter(CssScanner *css, char mark)
{
    if (mark == '(')
        css->depth++;
    if (mark == ')' && css->depth-- == css->image_set_depth)
        css->image_set_depth = 0;
    if (mark == ';' || mark == '{') {
        css->in_naming_rule = false;
        css->depth = css->image_set_depth = 0;
    }
    if (mark == '}')
        css->in_font_face = false;
}

/* Reads the token that @mark is in. */
static void scan_mark(CssScanner *css, const char *mark)
{
    Span rest =
        span_between(byte_is_one_of(*mark, "(\\") ? css_word_start(css->at, mark) : mark, css->end);
    CssToken token = css_take_token(&rest);
    bool in_image_set = css->image_set_depth > 0 && css->depth == css->image_set_depth;

    if (token.kind == CSS_URL || (token.kind == CSS_STRING && in_image_set)) {
        emit_url(css, &token, css->in_font_face ? ROLE_FONT : ROLE_RESOURCE);
    } else if (token.kind == CSS_FUNCTION) {
        Span after = rest;
        CssToken first = css_take_token(&after);

        css->depth++;
        if (css_token_is(&token, "image-set -webkit-image-set"))
            css->image_set_depth = css->depth;
        if (first.kind == CSS_SPACE)
            first = css_take_token(&after);
        if (first.kind == CSS_STRING && css_token_is(&token, "url"))
            emit_url(css, &first, css->in_font_face ? ROLE_FONT : ROLE_RESOURCE);
    } else if (token.kind == CSS_AT_KEYWORD) {
        scan_at_keyword(css, &token, &rest);
    } else if (token.kind == CSS_DELIMITER) {
        scan_delimiter(css, *token.source.data);
    }
    css->at = rest.data;
}

/* Most of a style sheet is skipped unread: only these bytes can start or hide a reference. */
static const char *search_mark(const CssScanner *css)
{
    if (css->in_naming_rule || css->image_set_depth > 0 || css->in_font_face)
        return search_any(css->at, css->end, "(\"'/@\\);{}");
    return css_sieve(css->at, css->end);
}

static CssScanner scanner_new(Span text, Unescaped *outer, Quoting quoting, const Sink *sink)
{
    const Reference reference = {
        .name = SPAN("css"),
        .place = {.language = LANGUAGE_CSS, .attribute = quoting},
        .local_fragments = true,
    };

    return (CssScanner){
        .at = text.data, .end = span_end(text), .emitter = {sink, reference, outer}};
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
