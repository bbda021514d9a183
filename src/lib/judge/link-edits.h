/* Turning what is to become of a link into the smallest edits that do it. */
#pragma once

#include "bytes/edits.h"
#include "judge/link.h"

/* Where the edits of one passage go. */
typedef struct {
    Edits *edits;
    Buffer *scratch;
    /* From here on, the bytes between two edits may be written again as they are; or NULL. */
    const char *joins_from;
} LinkEditor;

/* Makes @link absolute, or gives it its new target. Its own bytes stay wherever they survive. */
void link_edits_make_usual(const LinkEditor *editor, const Link *link);

/* Writes @url, which has been through url_append_ascii(), in place of @link. */
void link_edits_replace(const LinkEditor *editor, const Link *link, Span url);

/* Removes the attribute of a ROLE_BASE @reference. */
void link_edits_remove_attribute(Edits *edits, const Reference *reference);
