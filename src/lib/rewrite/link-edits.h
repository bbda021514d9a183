/* Turning what is to become of a link into the smallest edits that do it. */
#pragma once

#include "bytes/edits.h"
#include "judge/verdict.h"

/* Where the edits of one passage go. */
typedef struct {
    Edits *edits;
    Buffer *scratch;
    bool may_join; /* the bytes between two edits can be written again just as they are */
} LinkEditor;

/* Makes @link absolute. Its own bytes stay wherever they survive. */
void link_edits_resolve(const LinkEditor *editor, const Link *link);

/* Writes the absolute @url in place of @link. */
void link_edits_replace(const LinkEditor *editor, const Link *link, Span url);

/* Removes the attribute of a ROLE_BASE @reference. */
void link_edits_remove_attribute(Edits *edits, const Reference *reference);
