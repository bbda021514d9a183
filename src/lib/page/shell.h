/* What surrounds the content of a page: its head, with the guards, and the notices. */
#pragma once

#include "page/page.h"

/* Appends the @doctype of a sender's document, which may be empty, or one of the same effect. */
void shell_append_doctype(Span doctype, Buffer *out);

/* Appends the meta elements that set the charset and forbid scripts, connections and referrers. */
void shell_append_guards(BasemailPageFlags flags, Buffer *out);

/* Appends everything up to the content, for a page in our own style. @title is HTML text. */
void shell_append_opening(Span doctype, BasemailPageFlags flags, Span title, Span more_head,
                          Buffer *out);

#define SHELL_CLOSING "</main></body></html>\n"

/* Completes the page of a message. Its notices go at @notices, a position in page->out. */
void shell_finish_message(Page *page, size_t notices);

/* Completes a saved page. The notices and the list of @files go in a corner of the window. */
void shell_finish_saved_page(Page *page, Span files, size_t file_count);
