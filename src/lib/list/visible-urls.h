/*
 * The URLs in the visible text of HTML, outside any link. They are no references, so only a listing
 * wants them. Most documents have none, and are not tokenized for this.
 */
#pragma once

#include "scan/html/html.h"
#include "scan/text/text.h"

#define URL_SIGN_COUNT 5

typedef struct {
    HtmlReader reader;
    TextRules rules;
    const char *signs[URL_SIGN_COUNT]; /* where each is next found */
    const char *first_sign;
    bool is_in_link;
} VisibleUrls;

void visible_urls_init(VisibleUrls *urls, Markup markup, const AsciiView *view);

/* Reports those that come before the reference @next, which may be the empty end of the markup. */
void visible_urls_scan_before(VisibleUrls *urls, Span next, const Sink *sink);
