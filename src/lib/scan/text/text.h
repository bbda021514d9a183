/* The references in plain text and in text/uri-list. */
#pragma once

#include "charset/ascii-view.h"
#include "scan/reference.h"
#include "scan/text/uuencode.h"

#define TEXT_WRAPPER_OPENING SPAN("<url:")

typedef struct {
    bool bare;           /* absolute URLs count even without <URL:...> */
    bool deletes_spaces; /* a line that ends in a space goes on in mid-word (RFC 3676 DelSp) */
    bool urls_are_ascii; /* not UTF-8, and in a script that puts no space after a URL */
} TextRules;

/* The rules for the text in @view, whose Content-Type has these @parameters. */
TextRules text_rules_for(const AsciiView *view, Span parameters, bool bare);

/*
 * Reports each <URL:...> (RFC 1738, appendix) and, if the rules say so, each bare URL. They come
 * in order and do not overlap. One that is wrapped holds its line ends and quote marks.
 */
void text_scan(Span text, TextRules rules, const Sink *sink);

/* For a caller that wants only some stretches of a text scanned. */
typedef struct {
    Span text;
    TextRules rules;
    Emitter emitter;
    UuencodedBlocks uuencoded;
} TextScanner;

TextScanner text_scanner_new(Span text, TextRules rules, const Sink *sink);

/* Does as text_scan() on a @stretch of the text, which lies after any earlier one. */
void text_scanner_scan(TextScanner *scanner, Span stretch);

/* The same, but blind to <URL:...>. Nothing that it reports is relative. */
void text_scanner_scan_bare(TextScanner *scanner, Span stretch);

/* Reports each line that is not a comment (RFC 2483 section 5). */
void uri_list_scan(Span text, const Sink *sink);
