#pragma once

#include "bytes/span.h"

#include <basemail.h>

struct BasemailOptions {
    char *base; /* without its user name and password */
    char *content_type;
    GPtrArray *base_headers; /* these three hold lower-case names, and may be NULL */
    GPtrArray *url_headers;
    GPtrArray *schemes;
    BasemailRules rules;
    bool attachments;
    bool keep_dkim;
    bool strip_base;
    bool count_all;
    BasemailLimits limits;
};

const BasemailOptions *options_or_defaults(const BasemailOptions *options);

static inline size_t names_count(const GPtrArray *names)
{
    return names != NULL ? names->len : 0;
}

static inline Span names_get(const GPtrArray *names, size_t index)
{
    return span_of_string(g_ptr_array_index(names, index));
}

bool names_contain(const GPtrArray *names, Span name);
