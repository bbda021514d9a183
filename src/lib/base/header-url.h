/* The URL of a header field that holds just one, which may be written in RFC 2047 words. */
#pragma once

#include "call/call.h"
#include "scan/header.h"
#include "scan/reading.h"

typedef struct {
    Reference reference; /* its raw bytes are in the storage if the value is encoded */
    Span encoded;        /* the encoded-words; empty if there are none */
    bool unreadable;
    Buffer storage;
    Reading reading;
} HeaderUrl;

void header_url_init(HeaderUrl *url, Call *call, Span field, HeaderKind kind);
void header_url_clear(HeaderUrl *url);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HeaderUrl, header_url_clear)

/* The URL without its folds. It is empty if it is unreadable. */
Span header_url_read(HeaderUrl *url);
