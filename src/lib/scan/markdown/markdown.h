/* The references in Markdown: the destinations of links, images and definitions outside code. */
#pragma once

#include "scan/markdown/link.h"
#include "scan/text/text.h"

/*
 * Reports each destination, each <URL:...>, and the bare URLs that @rules ask for, all in order.
 * A definition has the role and the text of the first link or image that uses it.
 */
void markdown_scan(Span text, MarkdownDialect dialect, TextRules rules, const Sink *sink);
