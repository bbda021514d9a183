/* The text of a part in UTF-8, and where the references in it lead. */
#pragma once

#include "present/presentation.h"
#include "walk/document.h"
#include "walk/loose-text.h"

/*
 * A Source points into itself, and so must not be moved. While it is open, a copy of it may stand
 * for other text that has the same base. Such a copy is not cleared.
 */
struct Source {
    Presentation *presentation;
    const Part *part;
    Span text;
    bool is_html; /* text/enriched has been turned into HTML, and Wingdings into Unicode */
    bool xml;
    bool flowed; /* plain text that a renderer wraps (RFC 3676) */

    Document document;
    StandIn stand_in;
    Buffer converted;
};

void source_open(Source *source, Presentation *presentation, const Part *part);

/* Opens plain @text that comes from @part but is not its body. */
void source_open_text(Source *source, Presentation *presentation, const Part *part, Span text,
                      TextOrigin origin);
void source_clear(Source *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Source, source_clear)

/* What a reference refers to. It lasts until the next is resolved. */
typedef struct {
    Span url;         /* absolute, or a fragment, or else empty */
    const Part *part; /* or NULL */
    Link link;
} Referent;

/* Nothing is stored, so even a link that a rewrite would keep, as in signed mail, is resolved. */
Referent source_resolve(Source *source, const Reference *reference);

/* Whether a click on @url leads to the network or a well-known program, not to code or a file. */
bool url_is_clickable(Span url);

/*
 * Appends the plain text, if any, that follows a hyperlink to @url whose visible text is @text:
 * the URL itself if it is for a program that no click may start, or the host of a suspicious link.
 */
void source_append_remark(const Source *source, Span url, Span text, Buffer *out);
