/* The text of a part in UTF-8, and where the references in it lead. */
#pragma once

#include "page/page.h"
#include "walk/document.h"

/*
 * A Source points into itself, and so must not be moved. While it is open, a copy of it may stand
 * for other text that has the same base. Such a copy is not cleared.
 */
typedef struct {
    Page *page;
    const Part *part;
    Span text;
    bool xml;
    Document document;
} Source;

void source_open(Source *source, Page *page, const Part *part);
void source_clear(Source *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Source, source_clear)

typedef struct {
    Span url;         /* absolute, or a fragment, or else empty; it lasts until the next is found */
    const Part *part; /* or NULL */
} Destination;

/* Nothing is stored, so even a link that a rewrite would keep, as in signed mail, is resolved. */
Destination source_resolve(Source *source, const Reference *reference);

/* Reports the references of plain text or Markdown, in order. */
void source_scan_text(const Source *source, const Sink *sink);

/* Whether @entity has this @type and one of the @subtypes, a list for span_in_list_nocase(). */
bool entity_is(const Entity *entity, const char *type, const char *subtypes);

bool entity_is_html(const Entity *entity);
