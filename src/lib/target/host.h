/* The host of a URL as a browser reads it, by the WHATWG URL Standard. */
#pragma once

#include "bytes/buffer.h"

/* An absolute URL, split where a browser splits it. Nothing is decoded. */
typedef struct {
    Span scheme;    /* without its colon */
    Span user_info; /* with its "@" */
    Span host;
    Span port;   /* with its colon */
    Span rest;   /* the path, query and fragment */
    bool is_web; /* the scheme is http or https */
} Authority;

Authority authority_of_url(Span url);

/* The same for @text that has no scheme and starts with its host. */
Authority authority_of_text(Span text);

typedef enum {
    HOST_NONE, /* there is none, or a browser would refuse it */
    HOST_NAME,
    HOST_ADDRESS,
} HostKind;

/* Appends the @written host decoded, in lower case and punycode, or as an address is written. */
HostKind host_append(Buffer *out, Span written);

/* Whether a label of @host, as host_append() writes it, mixes scripts that no language mixes. */
bool host_mixes_scripts(Span host);

/* Appends @text with each @mark and two hexadecimal digits as a byte. False if those lack. */
bool append_hex_decoded(Buffer *out, Span text, char mark);

/* Puts the ASCII letters of @text, from @start on, in lower case. */
static inline void lower_from(Buffer *text, size_t start)
{
    char *bytes = text->data;

    for (size_t i = start, length = text->length; i < length; i++)
        bytes[i] = byte_lower(bytes[i]);
}
