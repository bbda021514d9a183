/* The stage between resolving and editing: it unwraps a URL, cleans it and follows the map. */
#pragma once

#include "call/call.h"
#include "target/wrappers.h"

typedef struct {
    Span url;                /* the one that was given, if there are no changes */
    BasemailChanges changes; /* what was done to it */
    WrapperNames removed;
} Retargeted;

/* It serves one link after another, and allocates nothing until a URL changes. */
typedef struct {
    Call *call;
    Buffer url;
    Buffer spare;
    Unwrapper unwrapper;
} Retargeter;

Retargeter retargeter_new(Call *call);
void retargeter_clear(Retargeter *retargeter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Retargeter, retargeter_clear)

/* Whether any step is on. If so, absolute links and parts without a base must be read too. */
static inline bool options_retarget(const BasemailOptions *options)
{
    return options->unwrap || options->strip_tracking || options->map != NULL;
}

/*
 * Where the absolute @url, in UTF-8, is to lead under the options of the call. Retargeting the
 * result changes nothing. It lasts until the next call, and only bytes of @url in it are not ASCII.
 */
Retargeted retarget(Retargeter *retargeter, Span url, BasemailKind kind);
