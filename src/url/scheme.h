/* What a URL's scheme means for its use as a base. */
#pragma once

#include "bytes/span.h"

typedef enum {
    SCHEME_UNKNOWN,
    SCHEME_WEB,     /* http and https, where browsers read a backslash as a slash */
    SCHEME_NETWORK, /* the other schemes that RFC 1808 section 2.3 gives relative URLs */
    SCHEME_FILE,
    SCHEME_NEVER_RELATIVE, /* by that same section */
    SCHEME_SCRIPT,         /* would turn a harmless link into code */
} SchemeClass;

/* @name is in any letter case, without its colon. */
SchemeClass scheme_classify(Span name);

/* The scheme of @url without its colon; empty if it has none. */
Span scheme_name(Span url);
