/* The Wayback Machine's copy of a URL, as of some date. */
#pragma once

#include "call/call.h"
#include "target/host.h"

/* Whether it keeps copies of what references of @kind lead to. A form posted to one would fail. */
static inline bool archive_serves(BasemailKind kind)
{
    return kind == BASEMAIL_KIND_LINK || kind == BASEMAIL_KIND_IMAGE || kind == BASEMAIL_KIND_STYLE;
}

bool archive_holds(const Authority *link);

/* The URL of which @link is a copy; empty if it is no copy. */
Span archive_original(const Authority *link);

/* Appends what goes before a URL, for the copy nearest to the date of the call's message. */
void archive_append_prefix(Call *call, BasemailKind kind, Buffer *out);
