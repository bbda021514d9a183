/* Which parts a listing cannot search in full, and why. */
#pragma once

#include "walk/document.h"

typedef enum {
    COVERAGE_FULL,
    COVERAGE_FAULTY, /* the part is damaged, encrypted or missing */
    COVERAGE_OPAQUE, /* it is a file in a format that is not searched */
} Coverage;

/* Unless that is COVERAGE_FULL, appends the cause. @document is the part's body, or NULL. */
Coverage coverage_of(const Part *part, const Document *document, Call *call, Buffer *cause);
