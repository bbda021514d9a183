/* Plain text is also the simplest way into every charset. */
#include "support/promises.h"
#include "target.h"

void fuzz(Span input)
{
    static const char link[] = "<URL:planted>\n\n";
    /* The last two do not read ASCII as it is, so nothing is planted in them. */
    static const char *const types[][2] = {
        {"text/plain", link},
        {"text/plain; format=flowed; delsp=yes", link},
        {"text/uri-list", "planted\n"},
        {"text/plain; charset=iso-2022-jp", link},
        {"text/plain; charset=shift_jis", link},
        {"text/plain; charset=hz-gb-2312", link},
        {"text/plain; charset=utf-7", NULL},
        {"text/plain; charset=utf-16le", NULL},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        promises_check_part(types[i][0], types[i][1], input);
}
