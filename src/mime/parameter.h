/* The parameters of a Content-Type or Content-Disposition. */
#pragma once

#include "bytes/buffer.h"

/*
 * The value of the lower-case parameter @name in @parameters; empty if there is none. A value
 * that needs decoding is allocated, and *@decoded is set for the caller to free.
 */
Span parameter_find(Span parameters, Span name, char **decoded);

/* Appends the value of a parameter that is meant for people, such as a file name, as UTF-8. */
void parameter_append_text(Span parameters, Span name, Buffer *out);
