#include "cli/repeats.h"

#include "bytes/search.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A longer URL is remembered by its SHA-256 digest. No URL starts with the space before that. */
#define LONGEST_KEY 4096

struct Repeats {
    bool prefers_text;
    bool is_within_line;   /* the last report ended before its last line did */
    bool wants_rest;       /* of that line */
    GHashTable *listed;    /* a set of keys */
    GHashTable *with_text; /* the start of the first line with a text, for each key of one report */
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
        .listed = g_hash_table_new_full(hash_url, g_str_equal, g_free, NULL),
        .with_text = g_hash_table_new(hash_url, g_str_equal),
    };
    return repeats;
}

void repeats_free(Repeats *repeats)
{
    g_hash_table_unref(repeats->listed);
    g_hash_table_unref(repeats->with_text);
    g_free(repeats);
}

void repeats_add_key(Message *message, const char *url)
{
    g_autofree char *digest = strlen(url) > LONGEST_KEY
                                  ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, url, -1)
                                  : NULL;

    if (message->value == NULL)
        message->value = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(message->value,
                    digest != NULL ? g_strconcat(" ", digest, NULL) : g_strdup(url));
}

static void find_texts(Repeats *repeats, const GPtrArray *keys, Span text)
{
    g_hash_table_remove_all(repeats->with_text);
    for (guint i = 0; i < keys->len; i++) {
        Span line = span_take_line(&text);

        if (span_ends(line, SPAN("\n")) && !span_ends(line, SPAN("\t\n")) &&
            !g_hash_table_contains(repeats->with_text, keys->pdata[i]))
            g_hash_table_insert(repeats->with_text, keys->pdata[i], (char *)line.data);
    }
}

bool repeats_filter(const Report *report, Output *output, void *data, GError **error)
{
    Repeats *repeats = data;
    GPtrArray *keys = report->value;
    Span text = report->text;

    if (repeats->is_within_line) {
        Span rest = span_take_line(&text);

        if (repeats->wants_rest)
            output_write(output, rest);
    }
    if (repeats->prefers_text && keys != NULL)
        find_texts(repeats, keys, text);
    for (guint i = 0; keys != NULL && i < keys->len; i++) {
        Span line = span_take_line(&text);

        repeats->wants_rest = !g_hash_table_contains(repeats->listed, keys->pdata[i]);
        if (!repeats->wants_rest)
            continue;

        const char *better = g_hash_table_lookup(repeats->with_text, keys->pdata[i]);
        g_hash_table_add(repeats->listed, g_steal_pointer(&keys->pdata[i]));
        output_write(output, better != NULL
                                 ? span_between(better, search_next_line(better, span_end(text)))
                                 : line);
    }
    repeats->is_within_line = !span_ends(report->text, SPAN("\n"));
    return output_check(output, error);
}
