/*
 * Writing what a container holds as a multipart/mixed entity. Every body is in base64 and every
 * parameter in percent escapes, so nothing from the container can pass for MIME.
 */
#pragma once

#include "bytes/buffer.h"

typedef struct {
    const char *type; /* NULL to go by the name */
    Span name;        /* in UTF-8; with one, the part is an attached file */
    Span charset;
    Span format; /* these two are the parameters of RFC 3676 */
    Span delsp;
    Span content_id;
    Span content;
} RepackedPart;

void repack_begin(Buffer *out);
void repack_add(Buffer *out, const RepackedPart *part);
void repack_end(Buffer *out);
