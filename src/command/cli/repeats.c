#include "cli/repeats.h"

#include "bytes/search.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A longer URL is remembered by its SHA-256 digest. No URL starts with the space before that. */
#define LONGEST_KEY 4096

struct Repeats {
    bool prefers_text;
    bool is_within_line; /* the last report ended before its last line did */
    bool wants_rest;     /* of that line */
    GStringChunk *urls;
    GHashTable *listed;    /* a set of those */
    GHashTable *with_text; /* the key of the first line with a text, for each URL of one report */
};

/* With g_str_hash(), a sender could fill a message with URLs that all hash alike. */
static guint32 seed;

static guint hash_url(const void *url)
{
    return (guint)XXH3_64bits_withSeed(url, strlen(url), seed);
}

Repeats *repeats_new(bool prefers_text)
{
    Repeats *repeats = g_new(Repeats, 1);

    seed = g_random_int();
    *repeats = (Repeats){
        .prefers_text = prefers_text,
        .urls = g_string_chunk_new(1 << 16),
        .listed = g_hash_table_new(hash_url, g_str_equal),
        .with_text = g_hash_table_new(hash_url, g_str_equal),
    };
    return repeats;
}

void repeats_free(Repeats *repeats)
{
    g_string_chunk_free(repeats->urls);
    g_hash_table_unref(repeats->listed);
    g_hash_table_unref(repeats->with_text);
    g_free(repeats);
}

void repeats_append_key(Buffer *out, const char *url)
{
    Span key = span_of_string(url);
    g_autofree char *digest = NULL;

    if (key.length > LONGEST_KEY) {
        digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, url, -1);
        buffer_append_byte(out, ' ');
        key = span_of_string(digest);
    }
    buffer_append(out, (Span){key.data, key.length + 1});
}

/* The line that follows the key @url in @text. */
static Span line_after(const char *url, Span text)
{
    const char *start = url + strlen(url) + 1;

    return span_between(start, search_next_line(start, span_end(text)));
}

static void find_texts(Repeats *repeats, Span text)
{
    g_hash_table_remove_all(repeats->with_text);
    for (const char *url = text.data; url < span_end(text);) {
        Span line = line_after(url, text);

        if (span_ends(line, SPAN("\n")) && !span_ends(line, SPAN("\t\n")) &&
            !g_hash_table_contains(repeats->with_text, url))
            g_hash_table_add(repeats->with_text, (char *)url);
        url = span_end(line);
    }
}

/* Writes the line for @url if it is new, and says whether it did. */
static bool write_if_new(Repeats *repeats, const char *url, Span text, Output *output)
{
    if (g_hash_table_contains(repeats->listed, url))
        return false;
    g_hash_table_add(repeats->listed, g_string_chunk_insert(repeats->urls, url));

    const char *better = g_hash_table_lookup(repeats->with_text, url);
    output_write(output, line_after(better != NULL ? better : url, text));
    return true;
}

bool repeats_filter(const Report *report, Output *output, void *data, GError **error)
{
    Repeats *repeats = data;
    Span text = report->text;

    if (repeats->is_within_line) {
        Span rest = span_take_line(&text);

        if (repeats->wants_rest)
            output_write(output, rest);
    }
    if (repeats->prefers_text)
        find_texts(repeats, text);
    for (const char *url = text.data; url < span_end(text); url = span_end(line_after(url, text)))
        repeats->wants_rest = write_if_new(repeats, url, text, output);
    repeats->is_within_line = !span_ends(report->text, SPAN("\n"));
    return output_check(output, error);
}
