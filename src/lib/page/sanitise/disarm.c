#include "page/sanitise/disarm.h"

#include "bytes/search.h"
#include "page/sanitise/resource.h"
#include "scan/css/token.h"

/* A name that means nothing to a browser, which drops the declaration or the rule. */
#define DISARMED "basemail-disarmed"

/*
 * A URL in these is an image or a font. In filter, clip-path, fill, stroke, marker and offset-path
 * it is a document, which Firefox loads outside the page's policy. In a mask it is a document only
 * with a fragment, and no URL keeps that, so none does harm by way of a custom property.
 */
#define IMAGE_PROPERTIES                                                                           \
    "background* border-image* -webkit-border-image content cursor list-style* mask* "             \
    "-webkit-mask* -webkit-box-reflect shape-outside symbols src initial-value --*"

/* In these, "url(#name)" is an element. Elsewhere a browser would load the page's own file. */
#define ELEMENT_PROPERTIES "fill stroke filter clip-path mask marker*"

typedef struct {
    const UrlSupplier *supplier;
    Buffer *out;
    Span property;
    Span text;
    Span rest;
    const char *image_set_end;

    /* These are found at the first URL. */
    CssToken subject;  /* the property, or the keyword of an at-rule */
    const char *value; /* where the first token of the property's value starts, or NULL */
} Statement;

static void find_subject(Statement *statement)
{
    Span rest = statement->text;

    if (statement->property.length > 0) {
        statement->subject = (CssToken){CSS_WORD, statement->property, statement->property};
    } else {
        statement->subject = css_take_significant(&rest);

        CssToken colon = css_take_significant(&rest);
        if (statement->subject.kind != CSS_WORD || !css_token_is_delimiter(&colon, ':'))
            return;
    }
    statement->value = css_take_significant(&rest).source.data;
}

static void append_string(const CssToken *token, Buffer *out)
{
    g_auto(Buffer) storage = buffer_new(out->memory);
    Unescaped text;

    unescape(&text, &css_escape_syntax, token->value, &storage);
    resource_append_css_string(text.text, out);
}

static void supply_url(const Statement *statement, const CssToken *token, Role role)
{
    Reference reference = {.raw = span_trim(token->value),
                           .name = SPAN("css"),
                           .place.language = LANGUAGE_CSS,
                           .role = role,
                           .local_fragments = true};

    statement->supplier->append_url(&reference, statement->supplier->data, statement->out);
}

static void append_url(Statement *statement, const CssToken *token)
{
    const CssToken *subject = &statement->subject;
    bool is_local = span_starts(token->value, SPAN("#"));
    Buffer *out = statement->out;

    if (subject->kind == CSS_END)
        find_subject(statement);
    if (subject->kind == CSS_AT_KEYWORD && css_token_is(subject, "namespace")) {
        append_string(token, out);
    } else if (is_local && token->source.data == statement->value &&
               css_token_is(subject, ELEMENT_PROPERTIES)) {
        buffer_append(out, SPAN("url("));
        append_string(token, out);
        buffer_append_byte(out, ')');
    } else if (!is_local && statement->value != NULL && css_token_is(subject, IMAGE_PROPERTIES)) {
        supply_url(statement, token, ROLE_RESOURCE);
    } else {
        buffer_append(out, SPAN("url(\"" NO_RESOURCE "\")"));
    }
}

/* Browsers differ on which other characters belong to a name. */
static bool has_plain_name(const CssToken *token)
{
    return search_word_end(token->value.data, span_end(token->value), "-_") ==
           span_end(token->value);
}

static void append_at_keyword(Statement *statement, const CssToken *keyword)
{
    Span after = statement->rest;

    if (!css_token_is(keyword, "import")) {
        buffer_append(statement->out,
                      has_plain_name(keyword) ? keyword->source : SPAN("@" DISARMED));
        return;
    }

    CssToken url = css_take_significant(&after);
    if (url.kind != CSS_URL && url.kind != CSS_STRING) {
        buffer_append(statement->out, SPAN("@" DISARMED));
        return;
    }
    buffer_append(statement->out, SPAN("@import "));
    supply_url(statement, &url, ROLE_IMPORT);
    statement->rest = after;
}

/*
 * The end of the image-set() whose arguments start @rest. NULL unless they are only URLs, sizes
 * and types, since var() and its like could make a URL of any string.
 */
static const char *find_image_set_end(Span rest)
{
    for (;;) {
        CssToken token = css_take_significant(&rest);

        if (css_token_is_delimiter(&token, ')'))
            return rest.data;
        if (token.kind == CSS_FUNCTION && css_token_is(&token, "type")) {
            CssToken type = css_take_significant(&rest);

            token = css_take_significant(&rest);
            if (type.kind != CSS_STRING || !css_token_is_delimiter(&token, ')'))
                return NULL;
        } else if (token.kind != CSS_URL && token.kind != CSS_STRING && token.kind != CSS_WORD &&
                   !css_token_is_delimiter(&token, ',') && !css_token_is_delimiter(&token, '.')) {
            return NULL;
        }
    }
}

static bool ends_nocase(Span name, Span ending)
{
    return span_equal_nocase(span_skip(name, name.length - MIN(name.length, ending.length)),
                             ending);
}

/*
 * The end counts, since some browsers end a token inside such text as "U+Aurl(". With type(),
 * attr() reads an attribute as CSS.
 */
static bool may_make_url(Span name)
{
    return ends_nocase(name, SPAN("url")) || ends_nocase(name, SPAN("src")) ||
           ends_nocase(name, SPAN("image")) || ends_nocase(name, SPAN("image-set")) ||
           ends_nocase(name, SPAN("filter")) || span_starts_nocase(name, SPAN("target-")) ||
           span_equal_nocase(name, SPAN("type"));
}

static void append_function(Statement *statement, const CssToken *function)
{
    Buffer *out = statement->out;
    const char *end;

    if (function->source.data < statement->image_set_end) {
        CssToken type = css_take_significant(&statement->rest);

        buffer_append(out, SPAN("type("));
        append_string(&type, out);
    } else if (has_plain_name(function) && !may_make_url(function->value)) {
        buffer_append(out, function->source);
    } else if (css_token_is(function, "image-set -webkit-image-set") &&
               (end = find_image_set_end(statement->rest)) != NULL) {
        statement->image_set_end = end;
        buffer_append(out, SPAN("image-set("));
    } else {
        buffer_append(out, SPAN(DISARMED "("));
    }
}

/* Keeps it apart from a neighbour with which it could be read as a function or as markup. */
static void append_delimiter(const Statement *statement, char delimiter, CssTokenKind before)
{
    Buffer *out = statement->out;
    Span rest = statement->rest;

    if (delimiter == '(' && (before == CSS_HASH || before == CSS_AT_KEYWORD))
        buffer_append(out, SPAN("/**/"));
    buffer_append_byte(out, delimiter);
    if (byte_is_one_of(delimiter, "<&") && rest.length > 0 &&
        (byte_is_letter(*rest.data) || byte_is_one_of(*rest.data, "/!?#<\\")))
        buffer_append_byte(out, ' ');
}

static void append_token(Statement *statement, const CssToken *token, CssTokenKind before)
{
    Buffer *out = statement->out;

    if (token->kind == CSS_URL ||
        (token->kind == CSS_STRING && token->source.data < statement->image_set_end))
        append_url(statement, token);
    else if (token->kind == CSS_STRING)
        append_string(token, out);
    else if (token->kind == CSS_FUNCTION)
        append_function(statement, token);
    else if (token->kind == CSS_AT_KEYWORD)
        append_at_keyword(statement, token);
    else if (token->kind == CSS_DELIMITER)
        append_delimiter(statement, *token->source.data, before);
    else if (token->kind == CSS_COMMENT)
        buffer_append(out, SPAN("/**/"));
    else if (token->kind == CSS_BAD)
        buffer_append(out, SPAN(" " DISARMED "()"));
    else
        buffer_append(out, token->source);
}

/* Copies up to the next token that may need a change, and says whether there was anything. */
static bool copy_plain_tokens(Statement *statement)
{
    Span rest = statement->rest;
    const char *end = span_end(rest);
    const char *mark = search_any(rest.data, end, "(\"'/@<&\\");

    if (mark < end && byte_is_one_of(*mark, "(\\"))
        mark = css_word_start(rest.data, mark);
    buffer_append(statement->out, span_between(rest.data, mark));
    statement->rest = span_between(mark, end);
    return mark > rest.data;
}

void disarm_statement(Span property, Span text, const UrlSupplier *supplier, Buffer *out)
{
    Statement statement = {supplier, out, property, text, text, .image_set_end = text.data};

    for (CssTokenKind before = CSS_SPACE;;) {
        if (copy_plain_tokens(&statement))
            before = CSS_SPACE;
        if (statement.rest.length == 0)
            return;

        CssToken token = css_take_token(&statement.rest);
        append_token(&statement, &token, before);
        before = token.kind;
    }
}
