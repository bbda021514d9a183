/* A base URL, with where it came from and whether links may be resolved against it. */
#pragma once

#include "rewrite/job.h"
#include "url/resolve.h"

typedef struct {
    UrlBase url; /* its text is NUL-terminated ASCII */
    BasemailSource source;
    bool usable; /* if not, it still hides the bases outside it */
    bool web;
    char storage[];
} Base;

/* Whether @url is absolute and has a hierarchy to resolve in. */
bool base_is_well_formed(Span url);

/*
 * A base from the message; NULL if @url is none. A relative @url is resolved against @outer, and
 * is no base without one. Free it with g_free().
 */
Base *base_new(Job *job, Span url, BasemailSource source, const Base *outer);

/* The base that the user gave, or NULL. */
Base *base_new_from_options(Job *job);

static inline bool base_is_usable(const Base *base)
{
    return base != NULL && base->usable;
}
