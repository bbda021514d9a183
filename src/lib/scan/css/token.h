/* The tokens of CSS Syntax Level 3, section 4. */
#pragma once

#include "bytes/escapes.h"

extern const EscapeSyntax css_escape_syntax;

typedef enum {
    CSS_END,
    CSS_SPACE,
    CSS_COMMENT, /* or "<!--", which hides a sheet from old browsers */
    CSS_WORD,    /* a name, or digits and their unit; a sign or a decimal point is a delimiter */
    CSS_HASH,
    CSS_AT_KEYWORD,
    CSS_FUNCTION, /* its name and the opening parenthesis */
    CSS_STRING,
    CSS_URL, /* all of url(...), with or without quotes */
    CSS_BAD, /* a string or a URL that is spoilt, and means nothing */
    CSS_DELIMITER,
} CssTokenKind;

typedef struct {
    CssTokenKind kind;
    Span source;
    Span value; /* without "#", "@", quotes or parentheses, but with its escapes */
} CssToken;

CssToken css_take_token(Span *rest);

/* The next token that is neither space nor a comment. */
CssToken css_take_significant(Span *rest);

/* Whether the value of @token, unescaped, is one of @words, a list for span_in_list_nocase(). */
bool css_token_is(const CssToken *token, const char *words);

static inline bool css_token_is_delimiter(const CssToken *token, char delimiter)
{
    return token->kind == CSS_DELIMITER && *token->source.data == delimiter;
}

/*
 * Takes the text up to and with the next brace or semicolon that is a token. What stands before an
 * opening brace is a selector or an at-rule, and the rest are declarations.
 */
Span css_take_statement(Span *rest);

/* The start of the word that reaches up to @at without an escape, or @at; no earlier than @start.
 */
const char *css_word_start(const char *start, const char *at);
