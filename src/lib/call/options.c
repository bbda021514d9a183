#include "call/options.h"

#define KIB ((gsize)1 << 10)
#define MIB ((gsize)1 << 20)
#define GIB ((gsize)1 << 30)

static const BasemailOptions defaults = {
    .keep_dkim = true,
    .limits = {.nesting = 100,
               .parts = 10000,
               .header_size = 16 * KIB,
               .base_size = 8 * KIB,
               .message_size = GIB,
               .growth_size = 16 * MIB,
               .growth_factor = 4},
};

const BasemailOptions *options_or_defaults(const BasemailOptions *options)
{
    return options != NULL ? options : &defaults;
}

bool names_contain(const GPtrArray *names, Span name)
{
    for (size_t i = 0; i < names_count(names); i++) {
        if (span_equal_nocase(name, names_get(names, i)))
            return true;
    }
    return false;
}
