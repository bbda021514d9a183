/* The parameters of a Content-Type. */
#pragma once

#include "bytes/span.h"

/*
 * The value of the lower-case parameter @name in @parameters; empty if there is none. A value
 * that needs decoding is allocated, and *@decoded is set for the caller to free.
 */
Span parameter_find(Span parameters, Span name, char **decoded);
