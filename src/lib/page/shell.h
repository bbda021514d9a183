/* What surrounds the content of a page: its head, with the guards, and the notices. */
#pragma once

#include "page/page.h"

/* Writes the meta elements that set the charset and forbid scripts, connections and referrers. */
void shell_write_guards(Writer *out, BasemailPageFlags flags);

/* What differs between pages in our own style. Only the title is needed. */
typedef struct {
    Span title;
    BasemailPageFlags flags;
    const Buffer *doctype; /* of a sender's document */
    const char *style;     /* comes after page.css */
    const Writer *fonts;
    const char *script; /* the only one that the policy lets run, with the files that it loads */
} Head;

/* Writes everything up to and with the start tag of the main element. */
void shell_open(Writer *out, const Head *head);
void shell_close(Writer *out, const Head *head);

/* Completes the page of a message. Its notices go at the mark @notices. */
void shell_finish_message(Page *page, WriterMark notices);

/* Completes a saved page. The notices and the list of @files go in a corner of the window. */
void shell_finish_saved_page(Page *page, const Writer *files, size_t file_count);
