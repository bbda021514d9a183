#include "charset/converter.h"

#include <errno.h>
#include <stdatomic.h>

/*
 * The C library loads a shared object to open a converter, and unloads it soon after it is
 * closed. So one idle converter of each charset is kept, for any thread to take.
 */
static _Atomic(GIConv) idle_converters[CHARSET_SLOTS];

GIConv converter_take(const Charset *charset)
{
    GIConv converter = atomic_exchange(&idle_converters[charset_index(charset)], NULL);

    if (converter == NULL)
        converter = g_iconv_open("UTF-8", charset->name);
    return converter != (GIConv)-1 ? converter : NULL;
}

void converter_return(const Charset *charset, GIConv converter)
{
    GIConv displaced = atomic_exchange(&idle_converters[charset_index(charset)], converter);

    if (displaced != NULL)
        g_iconv_close(displaced);
}

bool converter_step(GIConv converter, Span *text, char **to, size_t *room)
{
    char *from = text != NULL ? (char *)text->data : NULL;
    gsize left = text != NULL ? text->length : 0;
    bool is_valid = g_iconv(converter, text != NULL ? &from : NULL, &left, to, room) != (gsize)-1 ||
                    errno == E2BIG;

    if (text != NULL)
        *text = (Span){from, left};
    return is_valid;
}
