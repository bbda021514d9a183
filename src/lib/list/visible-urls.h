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
    const char *last_link; /* the reader can skip to this tag, since nothing before it counts */
    bool is_in_link;
} VisibleUrls;

void visible_urls_init(VisibleUrls *urls, Markup markup, const AsciiView *view);

/* Reports those that come before the reference @next, which is being reported; all if it is NULL.
 */
void visible_urls_scan_before(VisibleUrls *urls, const Reference *next, const Sink *sink);
