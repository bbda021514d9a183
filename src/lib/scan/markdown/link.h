/* The pieces of a Markdown link (CommonMark sections 4.7 and 6.3): reading and writing them. */
#pragma once

#include "bytes/escapes.h"

typedef enum {
    MARKDOWN_COMMONMARK,
    /*
     * What html2text writes for the feed tools. It does not escape "<", brackets, or the spaces
     * in a URL, it wraps a URL after a hyphen, and it puts definitions in mid-paragraph.
     */
    MARKDOWN_HTML2TEXT,
} MarkdownDialect;

typedef struct {
    Span url;
    bool bracketed; /* in <...> */
} MarkdownDestination;

/* Each of these takes a piece off the start of @rest, or returns false and takes nothing. */

/* "[label]" */
bool markdown_take_label(Span *rest, Span *label);

/* "(destination "title")", which follows the text of a link. */
bool markdown_take_target(Span *rest, MarkdownDialect dialect, MarkdownDestination *destination);

/* "[label]: destination "title"", with the end of its line. */
bool markdown_take_definition(Span *rest, MarkdownDialect dialect, Span *label,
                              MarkdownDestination *destination);

#define HTML2TEXT_DEFINITION_INDENT "   "

/* Whether @line starts as html2text's definitions do: with that indent, and a number. */
bool markdown_starts_numbered_definition(Span line);

/* The position after the backslash at @at and after the punctuation, if any, that it escapes. */
static inline const char *markdown_skip_escape(const char *at, const char *end)
{
    return end - at > 1 && g_ascii_ispunct(at[1]) ? at + 2 : at + 1;
}
