/* Turning the fate of a reference into the smallest edits that carry it out. */
#pragma once

#include "bytes/edits.h"
#include "rewrite/base.h"

/* Makes @reference, which is in job->reading, absolute. Its own bytes stay where they survive. */
void edit_resolve(Job *job, const Reference *reference, const Base *base, Edits *edits);

/* Writes @url, which must be absolute, in place of @reference. */
void edit_replace(Job *job, const Reference *reference, const char *url, Edits *edits);

/* Removes the attribute of a ROLE_BASE @reference. */
void edit_remove_attribute(const Reference *reference, Edits *edits);
