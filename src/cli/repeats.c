#include "cli/repeats.h"

#include "bytes/search.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct Repeats {
    bool prefers_text;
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
    *repeats =
        (Repeats){prefers_text, g_string_chunk_new(1 << 16),
                  g_hash_table_new(hash_url, g_str_equal), g_hash_table_new(hash_url, g_str_equal)};
    return repeats;
}

void repeats_free(Repeats *repeats)
{
    g_string_chunk_free(repeats->urls);
    g_hash_table_unref(repeats->listed);
    g_hash_table_unref(repeats->with_text);
    g_free(repeats);
}

/* The line that follows the key @url in @report. */
static Span line_after(const char *url, const Report *report)
{
    const char *start = url + strlen(url) + 1;

    return span_between(start, search_next_line(start, span_end(report->text)));
}

static void find_texts(Repeats *repeats, const Report *report)
{
    g_hash_table_remove_all(repeats->with_text);
    for (const char *url = report->text.data; url < span_end(report->text);) {
        Span line = line_after(url, report);

        if (!span_ends(line, SPAN("\t\n")) && !g_hash_table_contains(repeats->with_text, url))
            g_hash_table_add(repeats->with_text, (char *)url);
        url = span_end(line);
    }
}

bool repeats_filter(const Report *report, Output *output, void *data, GError **error)
{
    Repeats *repeats = data;

    if (repeats->prefers_text)
        find_texts(repeats, report);
    for (const char *url = report->text.data; url < span_end(report->text);
         url = span_end(line_after(url, report))) {
        if (g_hash_table_contains(repeats->listed, url))
            continue;
        g_hash_table_add(repeats->listed, g_string_chunk_insert(repeats->urls, url));

        const char *better = g_hash_table_lookup(repeats->with_text, url);
        output_write(output, line_after(better != NULL ? better : url, report));
    }
    return output_check(output, error);
}
