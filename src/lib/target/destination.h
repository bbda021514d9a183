/* Where a link leads once its wrappers are off, and what is odd about that. */
#pragma once

#include "target/wrappers.h"

#include <basemail.h>

/* It serves one link after another. Its spans last until the next, and may point into the URL. */
typedef struct {
    Span url;  /* with every wrapper removed */
    Span host; /* as a browser reads it; empty if there is none, or a browser would refuse it */
    WrapperNames wrappers;
    BasemailWarnings warnings;

    Unwrapper unwrapper;
    Buffer host_storage;
} Destination;

Destination destination_new(Memory *memory);
void destination_clear(Destination *destination);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Destination, destination_clear)

/* @url is absolute. @text is what a reader sees of a hyperlink, and is empty for anything else. */
void destination_find(Destination *destination, Span url, Span text);
