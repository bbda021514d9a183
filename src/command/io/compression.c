#include "io/compression.h"

#include <bzlib.h>
#include <dlfcn.h>
#include <libdeflate.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

/* Three times as fast as the gzip program, for about 4% in size. */
#define GZIP_LEVEL 4
#define GZIP_MEMBER_SIZE ((size_t)1 << 20)
#define GZIP_WINDOW (MAX_WBITS + 16)
#define BZIP2_LEVEL 9
/* The strongest that needs less than 64 MiB. */
#define XZ_LEVEL 4
/* That of --long=31, where addresses allow it. */
#define ZSTD_LARGEST_WINDOW (sizeof(size_t) > 4 ? 31 : 30)

/* The function @name of the codec's library. */
#define CALL(name) ((__typeof__(&(name)))dlsym(codec->library, #name))

typedef enum {
    STEP_MORE,
    STEP_END, /* of one stream */
    STEP_DAMAGED,
    STEP_NO_MEMORY,
} StepResult;

/* libdeflate is twice as fast as zlib, but makes only whole members. A gzip file may have many. */
typedef struct {
    struct libdeflate_compressor *compressor;
    char *member;
    Span unwritten; /* of the member */
} GzipWriter;

typedef struct Engine Engine;

struct Codec {
    const Compression *compression;
    const Engine *engine;
    bool compresses;
    const char *path;
    void *library;
    bool in_stream;
    bool has_ended_stream;
    union {
        z_stream gzip;
        GzipWriter gzip_writer;
        bz_stream bzip2;
        lzma_stream xz;
        void *zstd;
    } state;
};

struct Engine {
    const char *library;
    bool (*start)(Codec *codec);
    StepResult (*step)(Codec *codec, CodecStep *step);
    void (*end)(Codec *codec);
};

struct Compression {
    const char *name;
    const char *suffix;
    Span magic;
    const Engine *engines[2]; /* by CodecDirection */
    bool allows_trailer;      /* as its own program does */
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

static bool gunzip_start(Codec *codec)
{
    return CALL(inflateInit2_)(&codec->state.gzip, GZIP_WINDOW, ZLIB_VERSION, sizeof(z_stream)) ==
           Z_OK;
}

static StepResult gunzip_step(Codec *codec, CodecStep *step)
{
    z_stream *stream = &codec->state.gzip;

    stream->next_in = (Bytef *)step->from.data;
    stream->avail_in = narrow(step->from.length);
    stream->next_out = (Bytef *)step->to;
    stream->avail_out = narrow(step->room);

    int status = CALL(inflate)(stream, Z_NO_FLUSH);
    advance(step, stream->next_in, stream->next_out);
    if (status == Z_OK || status == Z_BUF_ERROR)
        return STEP_MORE;
    if (status == Z_MEM_ERROR)
        return STEP_NO_MEMORY;
    return status == Z_STREAM_END ? STEP_END : STEP_DAMAGED;
}

static void gunzip_end(Codec *codec)
{
    CALL(inflateEnd)(&codec->state.gzip);
}

static bool gzip_start(Codec *codec)
{
    codec->state.gzip_writer.compressor = CALL(libdeflate_alloc_compressor)(GZIP_LEVEL);
    return codec->state.gzip_writer.compressor != NULL;
}

static StepResult gzip_step(Codec *codec, CodecStep *step)
{
    GzipWriter *writer = &codec->state.gzip_writer;

    if (writer->unwritten.length == 0 && (step->from.length > 0 || writer->member == NULL)) {
        Span plain = span_head(step->from, GZIP_MEMBER_SIZE);
        size_t size = CALL(libdeflate_gzip_compress_bound)(writer->compressor, plain.length);

        g_free(writer->member);
        writer->member = g_try_malloc(size);
        if (writer->member == NULL)
            return STEP_NO_MEMORY;
        size = CALL(libdeflate_gzip_compress)(writer->compressor, plain.data, plain.length,
                                              writer->member, size);
        writer->unwritten = (Span){writer->member, size};
        step->from = span_skip(step->from, plain.length);
    }

    Span piece = span_head(writer->unwritten, step->room);
    advance(step, step->from.data, mempcpy(step->to, piece.data, piece.length));
    writer->unwritten = span_skip(writer->unwritten, piece.length);
    return step->is_last && step->from.length + writer->unwritten.length == 0 ? STEP_END
                                                                              : STEP_MORE;
}

static void gzip_end(Codec *codec)
{
    CALL(libdeflate_free_compressor)(codec->state.gzip_writer.compressor);
    g_free(codec->state.gzip_writer.member);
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
    if (code == ZSTD_error_memory_allocation || code == ZSTD_error_frameParameter_windowTooLarge)
        return STEP_NO_MEMORY;
    if (code != ZSTD_error_no_error)
        return STEP_DAMAGED;
    return left == 0 && (step->is_last || !codec->compresses) ? STEP_END : STEP_MORE;
}

static void zstd_end(Codec *codec)
{
    if (codec->compresses)
        CALL(ZSTD_freeCCtx)(codec->state.zstd);
    else
        CALL(ZSTD_freeDCtx)(codec->state.zstd);
}

static const Engine gzip = {"libdeflate.so.0", gzip_start, gzip_step, gzip_end};
static const Engine gunzip = {"libz.so.1", gunzip_start, gunzip_step, gunzip_end};
static const Engine bzip2 = {"libbz2.so.1", bzip2_start, bzip2_step, bzip2_end};
static const Engine xz = {"liblzma.so.5", xz_start, xz_step, xz_end};
static const Engine zstd = {"libzstd.so.1", zstd_start, zstd_step, zstd_end};

/* zstd data may start with a frame that is to be skipped. Its low four bits may be anything. */
#define SKIPPABLE_FRAME "\x50\x2A\x4D\x18"

static const Compression compressions[] = {
    {"gzip", ".gz", SPAN_INIT("\x1F\x8B\x08"), {&gzip, &gunzip}, true},
    {"bzip2", ".bz2", SPAN_INIT("BZh"), {&bzip2, &bzip2}, true},
    {"xz", ".xz", SPAN_INIT("\3757zXZ\0"), {&xz, &xz}, false},
    {"zstd", ".zst", SPAN_INIT("\x28\xB5\x2F\xFD"), {&zstd, &zstd}, false},
    {"zstd", ".zstd", SPAN_INIT(SKIPPABLE_FRAME), {&zstd, &zstd}, false},
};

/* "BZh" alone could be text. A digit follows, and then the mark of a block or of the end. */
static bool is_bzip2(Span opening)
{
    Span mark = span_skip(opening, strlen("BZh9"));

    return span_starts(mark, SPAN("1AY&SY")) || span_starts(mark, SPAN("\x17rE8P\x90"));
}

static bool opens_with_magic(Span opening, const Compression *compression)
{
    Span magic = compression->magic;

    if (span_equal(magic, SPAN(SKIPPABLE_FRAME)))
        return span_starts(span_skip(opening, 1), span_skip(magic, 1)) &&
               (*opening.data & 0xF0) == *magic.data;
    return span_starts(opening, magic) && (compression->engines[0] != &bzip2 || is_bzip2(opening));
}

const Compression *compression_recognise(Span opening)
{
    for (size_t i = 0; i < G_N_ELEMENTS(compressions); i++) {
        if (opens_with_magic(opening, &compressions[i]))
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
    const Engine *engine = compression->engines[direction];
    void *library = dlopen(engine->library, RTLD_NOW);

    if (library == NULL) {
        g_set_error(error, IO_ERROR, IO_ERROR_READ, "%s: cannot load %s: %s", path,
                    compression->name, dlerror());
        return NULL;
    }

    Codec *codec = g_new(Codec, 1);
    *codec = (Codec){.compression = compression,
                     .engine = engine,
                     .compresses = direction == CODEC_COMPRESS,
                     .path = path,
                     .library = library};
    return codec;
}

void codec_free(Codec *codec)
{
    if (codec->in_stream)
        codec->engine->end(codec);
    g_free(codec);
}

static StepResult step_in_stream(Codec *codec, CodecStep *step)
{
    const CodecStep before = *step;

    if (!codec->in_stream) {
        memset(&codec->state, 0, sizeof codec->state);
        codec->in_stream = codec->engine->start(codec);
    }
    if (!codec->in_stream)
        return STEP_NO_MEMORY;

    StepResult result = codec->engine->step(codec, step);
    if (result == STEP_END) {
        codec->engine->end(codec);
        codec->in_stream = false;
        codec->has_ended_stream = true;
    }

    bool is_stuck = step->is_last && step->to == before.to && step->from.data == before.from.data;
    return result == STEP_MORE && is_stuck && !codec->compresses ? STEP_DAMAGED : result;
}

/* Whether @rest, which follows a stream, is not another one, not even one that is cut short. */
static bool is_trailer(const Codec *codec, Span rest)
{
    Span magic = span_head(codec->compression->magic, CODEC_LOOKAHEAD);

    return codec->has_ended_stream && codec->compression->allows_trailer &&
           !span_starts(magic, span_head(rest, magic.length));
}

bool codec_step(Codec *codec, CodecStep *step, GError **error)
{
    if (!codec->compresses && !codec->in_stream) {
        /* Tapes and some exporters pad a stream with zeros. */
        while (span_starts(step->from, SPAN("\0")))
            step->from = span_skip(step->from, 1);
        step->is_done = (step->from.length == 0 && step->is_last) || is_trailer(codec, step->from);
        if (step->is_done || (step->from.length < CODEC_LOOKAHEAD && !step->is_last))
            return true;
    }

    StepResult result = step_in_stream(codec, step);
    step->is_done = codec->compresses && result == STEP_END;
    if (result == STEP_NO_MEMORY)
        g_set_error(error, IO_ERROR, IO_ERROR_MEMORY,
                    "%s: out of memory: the %s data needs more than is allowed", codec->path,
                    codec->compression->name);
    if (result == STEP_DAMAGED)
        g_set_error(error, IO_ERROR, IO_ERROR_DATA, "%s: the %s data is damaged or cut short",
                    codec->path, codec->compression->name);
    return result == STEP_MORE || result == STEP_END;
}
