/* Strings that parse as relative URLs but were not meant as any. Resolving would only hide that. */
#pragma once

#include "bytes/span.h"

/* A field that a mail-merge tool has yet to fill in. */
bool looks_like_template(Span url);

/* A host whose scheme was left out, such as "www.example.org/x". */
bool looks_like_host(Span url);

/* A mail address whose "mailto:" was left out. Unless @in_any_host, it needs a full domain. */
bool looks_like_address(Span url, bool in_any_host);
