#include "site/identity.h"

#include "bytes/shared-library.h"
#include "io/error.h"
#include "mime/body.h"
#include "mime/field.h"
#include "mime/tree.h"

#include <gnutls/crypto.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define SHA256_SIZE 32
#define OUTLINE_SIZE 400
#define OUTLINE_PARTS 32

static SharedLibrary gnutls = {.file = SONAME_GNUTLS};
static guint32 table_seed;

bool identity_prepare(GError **error)
{
    table_seed = g_random_int();
    return shared_library_load(&gnutls) ||
           fail(error, IO_ERROR_READ, SONAME_GNUTLS, "cannot be loaded, and a site needs it");
}

static Identity spell(const guchar digest[SHA256_SIZE])
{
    Identity identity;

    for (size_t i = 0; i < sizeof identity.digits; i++)
        identity.digits[i] = "0123456789abcdef"[digest[i / 2] >> (i % 2 == 0 ? 4 : 0) & 15];
    return identity;
}

Identity identity_of_text(Span text)
{
    guchar digest[SHA256_SIZE];

    if (SHARED(gnutls, gnutls_hash_fast)(GNUTLS_DIG_SHA256, text.data, text.length, digest) != 0)
        g_error("SHA-256 is not available");
    return spell(digest);
}

static void feed_buffer(void *buffer, Span bytes)
{
    buffer_append(buffer, bytes);
}

static void feed_digest(void *digest, Span bytes)
{
    SHARED(gnutls, gnutls_hash)(digest, bytes.data, bytes.length);
}

enum {
    NAMING_FIELDS = 2, /* one of these tells a message from the next of the same wording */
    PLAIN_FIELDS = 8,  /* these hold no URL */
};

/* The fields that say who wrote what, and those that change how the body and its links are read. */
static const Span identifying[] = {
    SPAN_INIT("message-id"),
    SPAN_INIT("date"),
    SPAN_INIT("from"),
    SPAN_INIT("subject"),
    SPAN_INIT("to"),
    SPAN_INIT("cc"),
    SPAN_INIT("reply-to"),
    SPAN_INIT("in-reply-to"),
    SPAN_INIT("references"),
    SPAN_INIT("content-type"),
    SPAN_INIT("content-transfer-encoding"),
    SPAN_INIT("content-disposition"),
    SPAN_INIT("content-base"),
    SPAN_INIT("content-location"),
    SPAN_INIT("base"),
    SPAN_INIT("x-rss-url"),
    SPAN_INIT("x-rss-link"),
};

static void append_field(Span field, Buffer *out)
{
    layout_feed_field(field, feed_buffer, out);
    buffer_append_byte(out, '\n');
}

/* Appends fields with one of the first @count names, and stray lines. True if one is naming. */
static bool append_fields(Span header, size_t count, Buffer *out)
{
    bool is_named = false;

    while (header.length > 0) {
        Span field = layout_take_field(&header);
        Span name = field_name(field);
        size_t index = 0;

        while (index < count && !span_equal_nocase(name, identifying[index]))
            index++;
        if (index < count || name.length == 0)
            append_field(field, out);
        is_named |= index < NAMING_FIELDS;
    }
    return is_named;
}

static void append_trace(Span header, Buffer *out)
{
    while (header.length > 0) {
        Span field = layout_take_field(&header);

        if (field_is(field, SPAN("received")))
            append_field(field, out);
    }
}

Identity identity_of_copy(const Layout *message, Memory *memory)
{
    g_auto(Buffer) fields = buffer_new(memory);
    gnutls_hash_hd_t state = NULL;
    guchar digest[SHA256_SIZE];

    if (!append_fields(message->header, G_N_ELEMENTS(identifying), &fields))
        append_trace(message->header, &fields);
    buffer_append_byte(&fields, '\n');
    if (SHARED(gnutls, gnutls_hash_init)(&state, GNUTLS_DIG_SHA256) != 0)
        g_error("SHA-256 is not available");
    feed_digest(state, buffer_span(&fields));
    layout_feed_body(message->body, feed_digest, state);
    SHARED(gnutls, gnutls_hash_deinit)(state, digest);
    return spell(digest);
}

/* A word that has any of a URL's punctuation is left out. The rest hardly ever changes. */
static void append_words(Span text, size_t limit, Buffer *out)
{
    const char *end = span_end(text);

    for (const char *at = text.data; at < end && out->length < limit;) {
        const char *stop = search_any(at, end, " \t\r\n<>/:=(\".");
        bool is_whole = stop == end || byte_is_one_of(*stop, " \t\r\n<>") ||
                        (*stop == '.' && (stop + 1 == end || byte_is_one_of(stop[1], " \r\n<")));

        if (is_whole)
            buffer_append(out, span_between(at, stop));
        at = is_whole ? stop : search_any(stop, end, " \t\r\n<>");
        at += at < end ? 1 : 0;
    }
}

guint64 identity_outline(const Layout *message, Memory *memory)
{
    g_auto(Buffer) outline = buffer_new(memory);
    g_auto(Tree) tree = tree_new(memory);

    if (!append_fields(message->header, PLAIN_FIELDS, &outline))
        return 0;
    append_trace(message->header, &outline);
    tree_parse(&tree, span_between(message->header.data, span_end(message->body)),
               &(TreeLimits){OUTLINE_PARTS, OUTLINE_PARTS, G_MAXINT});

    size_t limit = outline.length + OUTLINE_SIZE;
    for (size_t i = 0; i < BUFFER_COUNT(&tree.entities, Entity) && !memory->exhausted; i++) {
        const Entity *entity = tree_root(&tree) + i;
        Body body;

        if (outline.length >= limit || entity->kind != ENTITY_LEAF ||
            !span_equal_nocase(entity->type, SPAN("text")))
            continue;
        body_decode(&body, entity, memory);
        append_words(body.content, limit, &outline);
        body_clear(&body);
    }
    return signature_add(0, buffer_span(&outline));
}

bool identities_are_valid(Span text)
{
    return text.length % sizeof(Identity) == 0 &&
           search_word_end(text.data, span_end(text), "") == span_end(text);
}

guint64 signature_add(guint64 signature, Span bytes)
{
    return XXH3_64bits_withSeed(bytes.data, bytes.length, signature);
}

static guint hash_identity(const void *identity)
{
    return (guint)XXH3_64bits_withSeed(identity, sizeof(Identity), table_seed);
}

static gboolean are_same_identity(const void *left, const void *right)
{
    return identity_compare(left, right) == 0;
}

GHashTable *identity_table_new(void)
{
    return g_hash_table_new(hash_identity, are_same_identity);
}

static guint hash_span(const void *span)
{
    return (guint)signature_add(table_seed, *(const Span *)span);
}

static gboolean are_same_span(const void *left, const void *right)
{
    return span_equal(*(const Span *)left, *(const Span *)right);
}

GHashTable *span_table_new(void)
{
    return g_hash_table_new(hash_span, are_same_span);
}
