/* A base URL, with where it came from and whether links may be resolved against it. */
#pragma once

#include "call/call.h"
#include "url/resolve.h"

typedef struct {
    UrlBase url; /* its text is NUL-terminated ASCII */
    BasemailSource source;
    Span header_name;  /* of the field that it was read from; otherwise empty */
    bool is_from_feed; /* a retrieval URL that the user did not ask for */
    /* Why no link is resolved against it, or NONE. Either way it hides the bases outside it. */
    BasemailReason refusal;
    bool is_assumed;          /* it was written "//host/...", and serves only for showing links */
    bool follows_browsers;    /* mail clients honour it, so links must lead where they do there */
    bool is_special;          /* a backslash in HTML and CSS is a slash, as in a browser */
    bool has_uncertain_query; /* a browser would encode its query in some other charset */
    bool is_plain;            /* it has none of the bytes that some places escape */
    char storage[];
} Base;

/* Whether @url is absolute and has a hierarchy to resolve in. */
bool base_is_well_formed(Span url);

/*
 * A base from the message; NULL if the UTF-8 @url is none. A relative @url is resolved against
 * @outer, and is no base without one. Free it with g_free().
 */
Base *base_new(Call *call, Span url, BasemailSource source, const Base *outer);

/* The base that the user gave, or NULL. */
Base *base_new_from_options(Call *call);

static inline bool base_is_usable(const Base *base)
{
    return base != NULL && base->refusal == BASEMAIL_REASON_NONE;
}

/* Whether @reference must lead where a browser takes it, and the resolver alone would not. */
bool base_needs_respelling(const Base *base, Span reference, bool is_base_element);

/* Appends the URL that @reference means under @base. */
void base_append_resolved(const Base *base, Span reference, bool is_base_element, Buffer *out);
