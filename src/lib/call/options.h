/* The options of a call, as the library reads them. api/options.c sets them. */
#pragma once

#include "charset/charset.h"

#include <basemail.h>

/* A GCancellable with the functions that go with it, so that only its setter needs GIO. */
typedef struct {
    GCancellable *cancellable;
    gboolean (*check)(GCancellable *cancellable, GError **error);
    GDestroyNotify release;
} Cancellation;

/* The host's say on each link of a page or a text. */
typedef struct {
    BasemailReplaceFunc replace; /* or NULL */
    void *data;
    GDestroyNotify release; /* or NULL */
} LinkHook;

struct BasemailOptions {
    char *base; /* without its user name and password */
    char *content_type;
    char *default_scheme;
    const Charset *charset;  /* of all text, whatever it declares; or NULL */
    GPtrArray *base_headers; /* these three hold lower-case names, and may be NULL */
    GPtrArray *url_headers;
    GPtrArray *schemes;
    BasemailRules rules;
    bool attachments;
    bool keep_dkim;
    bool strip_base;
    bool count_all;
    bool unwrap;
    bool strip_tracking;
    BasemailMap *map; /* or NULL */
    BasemailLimits limits;
    Cancellation cancellation;
    LinkHook link_hook;
};

const BasemailOptions *options_or_defaults(const BasemailOptions *options);

/* The scheme for a link that has none. What is only shown, and not stored, may assume https. */
static inline Span options_assumed_scheme(const BasemailOptions *options)
{
    return span_of_string(options->default_scheme != NULL ? options->default_scheme : "https");
}

static inline size_t names_count(const GPtrArray *names)
{
    return names != NULL ? names->len : 0;
}

static inline Span names_get(const GPtrArray *names, size_t index)
{
    return span_of_string(g_ptr_array_index(names, index));
}

bool names_contain(const GPtrArray *names, Span name);
