/* gzip, bzip2, xz and zstd behind one interface. Each library is loaded when it is first needed. */
#pragma once

#include "io/error.h"

typedef struct Compression Compression;

/* The compression of the data that starts with @opening, or NULL. */
const Compression *compression_recognise(Span opening);

/* @name without a suffix such as ".gz". */
Span compression_strip_suffix(Span name);

/* A compressor or a decompressor at work. */
typedef struct Codec Codec;

typedef enum {
    CODEC_COMPRESS,
    CODEC_DECOMPRESS,
} CodecDirection;

/* @path is for error messages. */
Codec *codec_new(const Compression *compression, CodecDirection direction, const char *path,
                 GError **error);
void codec_free(Codec *codec);

typedef struct {
    Span from;    /* a step takes bytes off this... */
    bool is_last; /* no more bytes will follow those */
    char *to;     /* ...and puts bytes here */
    size_t room;
    bool is_done; /* set once all is out */
} CodecStep;

/* A decompressor may take nothing until @from has this many bytes, or the last ones. */
#define CODEC_LOOKAHEAD 2

/*
 * Decompresses streams that follow one another as one. Anything else after them is left in @from by
 * gzip and bzip2, and is an error to the others.
 */
bool codec_step(Codec *codec, CodecStep *step, GError **error);
