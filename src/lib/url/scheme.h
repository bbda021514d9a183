/* What a URL's scheme means for its use as a base. */
#pragma once

#include "url/split.h"

typedef enum {
    SCHEME_UNKNOWN,
    SCHEME_WEB,     /* http and https */
    SCHEME_NETWORK, /* the other schemes that RFC 1808 section 2.3 gives relative URLs */
    SCHEME_FILE,
    SCHEME_NEVER_RELATIVE, /* by that same section */
    SCHEME_SCRIPT,         /* would turn a harmless link into code */
} SchemeClass;

typedef struct {
    Span name;
    SchemeClass class;
    bool is_special; /* to a browser, it always has a host, and a backslash in it is a slash */
} Scheme;

/* @name is in any letter case, without its colon. An unknown one has an entry too. */
const Scheme *scheme_find(Span name);

/* The scheme of @url without its colon; empty if it has none. */
Span scheme_name(Span url);
