#include "base/header-url.h"

#include "mime/encoded-words.h"
#include "mime/field.h"

void header_url_init(HeaderUrl *url, Call *call, Span field, HeaderKind kind)
{
    url->reference = header_single_url(field, kind);
    url->encoded = SPAN("");
    url->unreadable = !field_fits(field, call->options->limits.header_size);
    url->storage = buffer_new(call->memory);
    reading_init(&url->reading, call->memory);

    if (url->unreadable) {
        call_exceed(call, LIMIT_HEADER);
    } else if (words_are_in_url(url->reference.raw)) {
        url->unreadable = !words_decode(url->reference.raw, &url->storage);
        if (!url->unreadable) {
            url->encoded = url->reference.raw;
            url->reference.raw = span_trim(buffer_span(&url->storage));
        }
    }
}

void header_url_clear(HeaderUrl *url)
{
    buffer_clear(&url->storage);
    reading_clear(&url->reading);
}

Span header_url_read(HeaderUrl *url)
{
    if (url->unreadable)
        return SPAN("");
    reading_decode(&url->reading, url->reference.raw, url->reference.place);
    return url->reading.url;
}
