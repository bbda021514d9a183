#include "page/sanitise/box-style.h"

#include "bytes/search.h"
#include "page/escape.h"

/*
 * Nothing here guards against a sender: the result is searched for URLs afterwards. A sheet that
 * is read wrongly only looks wrong.
 */

/* The end of the comment, string or escape at @at. */
static const char *skip_opaque(const char *at, const char *end)
{
    if (span_starts(span_between(at, end), SPAN("/*")))
        return span_skip(span_between(search_text(at + 2, end, SPAN("*/")), end), 2).data;
    if (*at == '"' || *at == '\'') {
        char quote = *at;

        for (at++; at < end && *at != quote && *at != '\n'; at++)
            at += *at == '\\' && at + 1 < end ? 1 : 0;
    } else if (*at == '\\') {
        at++;
    }
    return at < end ? at + 1 : end;
}

/* The next brace or semicolon. What stands before an opening brace is a selector or an at-rule. */
static const char *find_statement_end(const char *at, const char *end)
{
    while ((at = search_any(at, end, "{};\"'/\\")) < end && !byte_is_one_of(*at, "{};"))
        at = skip_opaque(at, end);
    return at;
}

static void append_selector(Buffer *out, Span selector)
{
    const char *end = span_end(selector);
    const char *copied = selector.data;

    for (const char *at = selector.data; at < end;) {
        Span word = span_between(at, search_word_end(at, end, "-_.#@["));
        bool after_colon = at > selector.data && at[-1] == ':';
        Span element = span_between(at, search_any(at, span_end(word), ".#["));
        const char *name = NULL;

        if (span_equal_nocase(element, after_colon ? SPAN("root") : SPAN("html")))
            name = after_colon ? "is(" BOX_HTML ")" : BOX_HTML;
        else if (span_equal_nocase(element, SPAN("body")) && !after_colon)
            name = BOX_BODY;
        if (name != NULL) {
            buffer_append(out, span_between(copied, at));
            buffer_append(out, span_of_string(name));
            copied = span_end(element);
        }
        at = word.length > 0 ? span_end(word) : skip_opaque(at, end);
    }
    buffer_append(out, span_between(copied, end));
}

/* Moves the rule whose brace is at @open, and returns its end; or NULL if it is not simple. */
static const char *move_font_face(const char *open, const char *end, Buffer *fonts)
{
    const char *close = search_any(open + 1, end, "{}");

    if (close == end || *close != '}')
        return NULL;
    APPEND(fonts, "@font-face");
    buffer_append(fonts, span_between(open, close + 1));
    buffer_append_byte(fonts, '\0');
    return close + 1;
}

void box_style_adapt(Span css, Buffer *out, Buffer *fonts)
{
    const Span keyword = SPAN("@font-face");
    const char *end = span_end(css);

    for (const char *at = css.data; at < end;) {
        const char *stop = find_statement_end(at, end);
        Span statement = span_between(at, stop < end ? stop + 1 : end);
        Span prelude = span_trim_end(span_between(at, stop));
        const char *moved = NULL;

        if (!span_ends(statement, SPAN("{")))
            buffer_append(out, statement);
        else if (!span_ends(prelude, keyword) || (moved = move_font_face(stop, end, fonts)) == NULL)
            append_selector(out, statement);
        at = moved != NULL ? moved : span_end(statement);
    }
}
