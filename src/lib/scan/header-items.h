/* A first look at the <...> items of a header field, which in list mail are many and absolute. */
#pragma once

#include "bytes/span.h"
#include "bytes/wide.h"

/* False if each item of @field starts with a scheme and none may be in an encoded-word. */
DECLARE_WIDE(bool, header_may_have_relative_items, Span field);
#define header_may_have_relative_items WIDE(header_may_have_relative_items)
