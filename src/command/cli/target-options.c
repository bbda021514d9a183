#include "cli/target-options.h"

static struct {
    bool unwrap;
    bool strip_tracking;
    BasemailMap *map;
    GPtrArray *rule_texts; /* of GBytes, for the digest */
    char *digest;
} given;

/* Takes @text, whose rules are about to be added to the map that this returns. */
static BasemailMap *note_rules(GBytes *text)
{
    if (given.map == NULL) {
        given.map = basemail_map_new();
        given.rule_texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    }
    g_ptr_array_add(given.rule_texts, text);
    return given.map;
}

static bool add_rule(const char *option, const char *rule, GError **error)
{
    if (basemail_map_add_rule(note_rules(g_bytes_new_static(rule, strlen(rule))), rule, error))
        return true;
    g_prefix_error(error, "%s: ", option);
    return false;
}

static bool parse_map(const char *rule, GError **error)
{
    return add_rule("--map", rule, error);
}

static bool parse_wayback(G_GNUC_UNUSED const char *argument, GError **error)
{
    return add_rule("--wayback", "* wayback", error);
}

static bool parse_map_file(const char *path, GError **error)
{
    char *contents = NULL;
    gsize size = 0;

    if (!g_file_get_contents(path, &contents, &size, error))
        return false;

    GBytes *text = g_bytes_new_take(contents, size);
    if (basemail_map_add_rules(note_rules(text), text, error))
        return true;
    g_prefix_error(error, "%s: ", path);
    return false;
}

const Option target_options[] = {
    {"unwrap", 0, NULL, "Take links out of Safe Links and other wrappers", .flag = &given.unwrap,
     .heading = "Where links lead"},
    {"strip-tracking", 0, NULL, "Remove utm_* and click ids from links",
     .flag = &given.strip_tracking},
    {"map", 0, "RULE", "'OLD NEW' for a site that moved; repeatable", .parse = parse_map},
    {"map-file", 0, "FILE", "Such rules, one a line; repeatable", .parse = parse_map_file},
    {"wayback", 0, NULL, "Lead to the Wayback Machine as of the mail's date",
     .parse = parse_wayback},
    {0},
};

void target_options_apply(BasemailOptions *options)
{
    basemail_options_set_unwrap(options, given.unwrap);
    basemail_options_set_strip_tracking(options, given.strip_tracking);
    basemail_options_set_map(options, given.map);
}

const char *target_options_digest(void)
{
    if (!given.unwrap && !given.strip_tracking && given.map == NULL)
        return "";
    if (given.digest != NULL)
        return given.digest;

    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    const guchar steps[] = {given.unwrap, given.strip_tracking};

    g_checksum_update(checksum, steps, sizeof steps);
    for (guint i = 0; given.map != NULL && i < given.rule_texts->len; i++) {
        Span text = span_of_bytes(given.rule_texts->pdata[i]);

        g_checksum_update(checksum, (const guchar *)text.data, (gssize)text.length);
        g_checksum_update(checksum, (const guchar *)"\n", 1);
    }
    return given.digest = g_strdup(g_checksum_get_string(checksum));
}

void target_options_clear(void)
{
    g_clear_pointer(&given.map, basemail_map_unref);
    g_clear_pointer(&given.rule_texts, g_ptr_array_unref);
    g_clear_pointer(&given.digest, g_free);
}
