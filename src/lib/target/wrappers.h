/* Links that a gateway or a click counter has put another link into, and taking that out again. */
#pragma once

#include "target/host.h"

#define MOST_WRAPPERS 5

typedef struct {
    const char *names[MOST_WRAPPERS + 1]; /* static strings, outermost first, and then NULL */
} WrapperNames;

typedef struct {
    Buffer decoded;
    Buffer url;
} Unwrapper;

static inline Unwrapper unwrapper_new(Memory *memory)
{
    return (Unwrapper){buffer_new(memory), buffer_new(memory)};
}

static inline void unwrapper_clear(Unwrapper *unwrapper)
{
    buffer_clear(&unwrapper->decoded);
    buffer_clear(&unwrapper->url);
}

/* Whether @link has the host and the path of a wrapper, whatever it holds. */
bool is_wrapper(const Authority *link);

/*
 * The URL within all the wrappers of @url, in ASCII, or else @url itself. A wrapper stays on if it
 * is damaged or holds no http, https, ftp or mailto URL. All stay on if there are more than
 * MOST_WRAPPERS, since otherwise a second run would take off more. @link is the authority of @url,
 * and is set to that of the result.
 */
Span unwrap(Unwrapper *unwrapper, Span url, Authority *link, WrapperNames *removed);
