#include "scan/reference.h"

#include "bytes/search.h"

void emit(Emitter *emitter, Span url)
{
    const Place *place = &emitter->reference.place;
    const char *end = span_end(url);

    url = span_trim_controls(url);
    /* In a CSS string, a line break is the end of an escape and must go where that goes. */
    if (place->language == LANGUAGE_CSS && place->inner_quote != '\0' &&
        search_any(span_end(url), end, "\n\r\f") < end)
        url = span_between(url.data, end);
    emitter->reference.raw =
        emitter->outer != NULL ? unescaped_locate_span(emitter->outer, url) : url;
    emitter->sink->found(&emitter->reference, emitter->sink->data);
}
