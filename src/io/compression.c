#include "io/compression.h"

#include <bzlib.h>
#include <dlfcn.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

/* More than twice as fast as gzip's own default, for about 2% in size. */
#define GZIP_LEVEL 5
#define GZIP_WINDOW (MAX_WBITS + 16)
#define GZIP_MEMORY_LEVEL 8
#define BZIP2_LEVEL 9
/* The strongest that needs less than 64 MiB. */
#define XZ_LEVEL 4
#define ZSTD_LARGEST_WINDOW 30

/* The function @name of the codec's library. */
#define CALL(name) ((__typeof__(&(name)))dlsym(codec->library, #name))

typedef enum {
    STEP_MORE,
    STEP_END, /* of one stream */
    STEP_DAMAGED,
    STEP_NO_MEMORY,
} StepResult;

struct Codec {
    const Compression *compression;
    bool compresses;
    const char *path;
    void *library;
    bool in_stream;
    union {
        z_stream gzip;
        bz_stream bzip2;
        lzma_stream xz;
        void *zstd;
    } state;
};

struct Compression {
    const char *name;
    const char *suffix;
    Span magic;
    const char *library;
    bool (*start)(Codec *codec);
    StepResult (*step)(Codec *codec, CodecStep *step);
    void (*end)(Codec *codec);
};

/* zlib and bzip2 count in an int. */
static unsigned narrow(size_t length)
{
    return (unsigned)MIN(length, G_MAXINT);
}

static void advance(CodecStep *step, const void *from, void *to)
{
    step->from = span_between(from, span_end(step->from));
    step->room -= (size_t)((char *)to - step->to);
    step->to = to;
}

static bool gzip_start(Codec *codec)
{
    z_stream *stream = &codec->state.gzip;

    if (codec->compresses)
        return CALL(deflateInit2_)(stream, GZIP_LEVEL, Z_DEFLATED, GZIP_WINDOW, GZIP_MEMORY_LEVEL,
                                   Z_DEFAULT_STRATEGY, ZLIB_VERSION, sizeof *stream) == Z_OK;
    return CALL(inflateInit2_)(stream, GZIP_WINDOW, ZLIB_VERSION, sizeof *stream) == Z_OK;
}

static StepResult gzip_step(Codec *codec, CodecStep *step)
{
    z_stream *stream = &codec->state.gzip;

    stream->next_in = (Bytef *)step->from.data;
    stream->avail_in = narrow(step->from.length);
    stream->next_out = (Bytef *)step->to;
    stream->avail_out = narrow(step->room);

    int status = codec->compresses ? CALL(deflate)(stream, step->is_last ? Z_FINISH : Z_NO_FLUSH)
                                   : CALL(inflate)(stream, Z_NO_FLUSH);
    advance(step, stream->next_in, stream->next_out);
    if (status == Z_OK || status == Z_BUF_ERROR)
        return STEP_MORE;
    return status == Z_STREAM_END  ? STEP_END
           : status == Z_MEM_ERROR ? STEP_NO_MEMORY
                                   : STEP_DAMAGED;
}

static void gzip_end(Codec *codec)
{
    (codec->compresses ? CALL(deflateEnd) : CALL(inflateEnd))(&codec->state.gzip);
}

static bool bzip2_start(Codec *codec)
{
    return (codec->compresses ? CALL(BZ2_bzCompressInit)(&codec->state.bzip2, BZIP2_LEVEL, 0, 0)
                              : CALL(BZ2_bzDecompressInit)(&codec->state.bzip2, 0, 0)) == BZ_OK;
}

static StepResult bzip2_step(Codec *codec, CodecStep *step)
{
    bz_stream *stream = &codec->state.bzip2;

    stream->next_in = (char *)step->from.data;
    stream->avail_in = narrow(step->from.length);
    stream->next_out = step->to;
    stream->avail_out = narrow(step->room);

    int status = codec->compresses
                     ? CALL(BZ2_bzCompress)(stream, step->is_last ? BZ_FINISH : BZ_RUN)
                     : CALL(BZ2_bzDecompress)(stream);
    advance(step, stream->next_in, stream->next_out);
    if (status >= BZ_OK)
        return status == BZ_STREAM_END ? STEP_END : STEP_MORE;
    return status == BZ_MEM_ERROR ? STEP_NO_MEMORY : STEP_DAMAGED;
}

static void bzip2_end(Codec *codec)
{
    (codec->compresses ? CALL(BZ2_bzCompressEnd) : CALL(BZ2_bzDecompressEnd))(&codec->state.bzip2);
}

static bool xz_start(Codec *codec)
{
    lzma_stream *stream = &codec->state.xz;

    return (codec->compresses ? CALL(lzma_easy_encoder)(stream, XZ_LEVEL, LZMA_CHECK_CRC64)
                              : CALL(lzma_stream_decoder)(stream, UINT64_MAX, 0)) == LZMA_OK;
}

static StepResult xz_step(Codec *codec, CodecStep *step)
{
    lzma_stream *stream = &codec->state.xz;

    stream->next_in = (const uint8_t *)step->from.data;
    stream->avail_in = step->from.length;
    stream->next_out = (uint8_t *)step->to;
    stream->avail_out = step->room;

    lzma_ret status = CALL(lzma_code)(stream, step->is_last ? LZMA_FINISH : LZMA_RUN);
    advance(step, stream->next_in, stream->next_out);
    if (status == LZMA_OK || status == LZMA_BUF_ERROR)
        return STEP_MORE;
    if (status == LZMA_MEM_ERROR)
        return STEP_NO_MEMORY;
    return status == LZMA_STREAM_END ? STEP_END : STEP_DAMAGED;
}

static void xz_end(Codec *codec)
{
    CALL(lzma_end)(&codec->state.xz);
}

static bool zstd_start(Codec *codec)
{
    void *context = codec->compresses ? (void *)CALL(ZSTD_createCCtx)() : CALL(ZSTD_createDCtx)();

    if (context != NULL && codec->compresses)
        CALL(ZSTD_CCtx_setParameter)(context, ZSTD_c_checksumFlag, 1);
    else if (context != NULL)
        CALL(ZSTD_DCtx_setParameter)(context, ZSTD_d_windowLogMax, ZSTD_LARGEST_WINDOW);
    codec->state.zstd = context;
    return context != NULL;
}

static StepResult zstd_step(Codec *codec, CodecStep *step)
{
    ZSTD_inBuffer from = {step->from.data, step->from.length, 0};
    ZSTD_outBuffer to = {step->to, step->room, 0};
    size_t left = codec->compresses
                      ? CALL(ZSTD_compressStream2)(codec->state.zstd, &to, &from,
                                                   step->is_last ? ZSTD_e_end : ZSTD_e_continue)
                      : CALL(ZSTD_decompressStream)(codec->state.zstd, &to, &from);
    ZSTD_ErrorCode code = CALL(ZSTD_getErrorCode)(left);

    advance(step, step->from.data + from.pos, step->to + to.pos);
    if (code != ZSTD_error_no_error)
        return code == ZSTD_error_memory_allocation ? STEP_NO_MEMORY : STEP_DAMAGED;
    return left == 0 && (step->is_last || !codec->compresses) ? STEP_END : STEP_MORE;
}

static void zstd_end(Codec *codec)
{
    if (codec->compresses)
        CALL(ZSTD_freeCCtx)(codec->state.zstd);
    else
        CALL(ZSTD_freeDCtx)(codec->state.zstd);
}

static const Compression compressions[] = {
    {"gzip", ".gz", SPAN_INIT("\x1F\x8B\x08"), "libz.so.1", gzip_start, gzip_step, gzip_end},
    {"bzip2", ".bz2", SPAN_INIT("BZh"), "libbz2.so.1", bzip2_start, bzip2_step, bzip2_end},
    {"xz", ".xz", SPAN_INIT("\3757zXZ\0"), "liblzma.so.5", xz_start, xz_step, xz_end},
    {"zstd", ".zst", SPAN_INIT("\x28\xB5\x2F\xFD"), "libzstd.so.1", zstd_start, zstd_step,
     zstd_end},
    /* pzstd starts with a frame that is to be skipped. */
    {"zstd", ".zstd", SPAN_INIT("\x50\x2A\x4D\x18"), "libzstd.so.1", zstd_start, zstd_step,
     zstd_end},
};

/* "BZh" alone could be text. A digit follows, and then the mark of a block or of the end. */
static bool is_bzip2(Span opening)
{
    Span mark = span_skip(opening, strlen("BZh9"));

    return span_starts(mark, SPAN("1AY&SY")) || span_starts(mark, SPAN("\x17rE8P\x90"));
}

const Compression *compression_recognise(Span opening)
{
    for (size_t i = 0; i < G_N_ELEMENTS(compressions); i++) {
        if (span_starts(opening, compressions[i].magic) &&
            (compressions[i].start != bzip2_start || is_bzip2(opening)))
            return &compressions[i];
    }
    return NULL;
}

Span compression_strip_suffix(Span name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(compressions); i++) {
        Span suffix = span_of_string(compressions[i].suffix);

        if (name.length > suffix.length &&
            span_equal_nocase(span_skip(name, name.length - suffix.length), suffix))
            return span_head(name, name.length - suffix.length);
    }
    return name;
}

Codec *codec_new(const Compression *compression, CodecDirection direction, const char *path,
                 GError **error)
{
    void *library = dlopen(compression->library, RTLD_NOW);

    if (library == NULL) {
        g_set_error(error, IO_ERROR, IO_ERROR_READ, "%s: cannot load %s: %s", path,
                    compression->name, dlerror());
        return NULL;
    }

    Codec *codec = g_new(Codec, 1);
    *codec = (Codec){.compression = compression,
                     .compresses = direction == CODEC_COMPRESS,
                     .path = path,
                     .library = library};
    return codec;
}

void codec_free(Codec *codec)
{
    if (codec->in_stream)
        codec->compression->end(codec);
    g_free(codec);
}

static StepResult step_in_stream(Codec *codec, CodecStep *step)
{
    const CodecStep before = *step;

    if (!codec->in_stream) {
        memset(&codec->state, 0, sizeof codec->state);
        codec->in_stream = codec->compression->start(codec);
    }
    if (!codec->in_stream)
        return STEP_NO_MEMORY;

    StepResult result = codec->compression->step(codec, step);
    if (result == STEP_END) {
        codec->compression->end(codec);
        codec->in_stream = false;
    }

    bool is_stuck = step->is_last && step->to == before.to && step->from.data == before.from.data;
    return result == STEP_MORE && is_stuck && !codec->compresses ? STEP_DAMAGED : result;
}

bool codec_step(Codec *codec, CodecStep *step, GError **error)
{
    if (!codec->compresses && !codec->in_stream) {
        /* Tapes and some exporters pad a stream with zeros. */
        while (span_starts(step->from, SPAN("\0")))
            step->from = span_skip(step->from, 1);
        step->is_done = step->from.length == 0 && step->is_last;
        if (step->from.length == 0)
            return true;
    }

    StepResult result = step_in_stream(codec, step);
    step->is_done = codec->compresses && result == STEP_END;
    if (result == STEP_NO_MEMORY)
        return fail_memory(error, codec->path);
    if (result == STEP_DAMAGED)
        g_set_error(error, IO_ERROR, IO_ERROR_DATA, "%s: the %s data is damaged or cut short",
                    codec->path, codec->compression->name);
    return result != STEP_DAMAGED;
}
