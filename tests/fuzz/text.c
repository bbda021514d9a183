/* Plain text is also the simplest way into every charset. */
#include "support/promises.h"
#include "target.h"

void fuzz(Span input)
{
    static const char *const types[] = {
        "text/plain",
        "text/plain; format=flowed; delsp=yes",
        "text/uri-list",
        "text/plain; charset=iso-2022-jp",
        "text/plain; charset=shift_jis",
        "text/plain; charset=utf-7",
        "text/plain; charset=utf-16le",
        "text/plain; charset=hz-gb-2312",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        promises_check_part(types[i], input);
}
