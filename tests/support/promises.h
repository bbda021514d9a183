/* The promises that hold for any input. A broken one aborts, which fuzzers and cmocka both see. */
#pragma once

#include "bytes/span.h"

#include <basemail.h>

/* Rewrites @text and checks the result against the input. */
void promises_check(const BasemailOptions *options, Span text);

/* The same for a bare part of @content_type, under bases that are awkward to write there. */
void promises_check_part(const char *content_type, Span text);
