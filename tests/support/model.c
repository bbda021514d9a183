#include "support/model.h"

#include <stdbool.h>
#include <string.h>

enum {
    SCHEME,
    NET_LOC,
    PATH,
    PARAMS,
    QUERY,
    FRAGMENT,
    COMPONENTS
};

/* The components, each with its delimiter. */
static char **split(const char *url, bool rfc1808)
{
    const char *scheme_bytes = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+-.";
    char **parts = g_new0(char *, COMPONENTS + 1);

    for (int part = SCHEME; part < COMPONENTS; part++) {
        size_t length = strlen(url);

        if (part == SCHEME) {
            length = strspn(url, scheme_bytes);
            length = length > 0 && url[length] == ':' && (rfc1808 || g_ascii_isalpha(*url))
                         ? length + 1
                         : 0;
        } else if (part == NET_LOC) {
            length = g_str_has_prefix(url, "//") ? 2 + strcspn(url + 2, "/?#") : 0;
        } else if (part != FRAGMENT) {
            length = strcspn(url, part == PATH && rfc1808 ? ";?#" : part == QUERY ? "#" : "?#");
        }
        parts[part] = g_strndup(url, length);
        url += length;
    }
    return parts;
}

/* @path starts with a slash. RFC 1808 keeps a ".." that has nothing to remove. */
static char *remove_dots(const char *path, bool rfc1808)
{
    g_auto(GStrv) segments = g_strsplit(path + 1, "/", -1);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();

    g_ptr_array_add(kept, "");
    for (char **segment = segments; *segment != NULL; segment++) {
        bool climbs = strcmp(*segment, "..") == 0;
        bool removes = climbs && kept->len > 1 && strcmp(kept->pdata[kept->len - 1], "..") != 0;

        if (removes)
            g_ptr_array_set_size(kept, (int)kept->len - 1);
        if (climbs ? !removes && rfc1808 : strcmp(*segment, ".") != 0)
            g_ptr_array_add(kept, *segment);
        else if (segment[1] == NULL)
            g_ptr_array_add(kept, "");
    }
    g_ptr_array_add(kept, NULL);
    return path[1] != '\0' ? g_strjoinv("/", (char **)kept->pdata) : g_strdup(path);
}

static void set(char **parts, int part, char *text)
{
    g_free(parts[part]);
    parts[part] = text;
}

static void resolve_path(char **base, char **own, bool rfc1808)
{
    const char *slash = strrchr(base[PATH], '/');
    g_autofree char *merged = g_strdup_printf(
        "%.*s/%s", slash != NULL ? (int)(slash - base[PATH]) : 0, base[PATH], own[PATH]);

    if (*own[PATH] != '/')
        set(own, PATH, remove_dots(merged, rfc1808));
    else if (!rfc1808)
        set(own, PATH, remove_dots(own[PATH], false));
}

static void inherit_path(char **base, char **own, bool rfc1808)
{
    size_t absent = rfc1808 ? 1 : 0;

    if (strlen(own[PARAMS]) > absent) {
        set(own, PATH, g_strdup(*base[PATH] != '\0' ? base[PATH] : "/"));
        return;
    }
    set(own, PATH, g_strdup(base[PATH]));
    set(own, PARAMS, g_strdup(base[PARAMS]));
    if (strlen(own[QUERY]) <= absent)
        set(own, QUERY, g_strdup(base[QUERY]));
}

char *model_resolve(const char *base_text, const char *reference, BasemailRules rules)
{
    bool rfc1808 = rules != BASEMAIL_RULES_RFC3986;
    g_auto(GStrv) base = split(base_text, rfc1808);
    g_auto(GStrv) own = split(reference, rfc1808);

    if (*own[SCHEME] != '\0')
        return g_strdup(reference);
    if (*reference == '\0' && rfc1808)
        return g_strdup(base_text);
    set(own, SCHEME, g_strdup(base[SCHEME]));
    if (strlen(own[NET_LOC]) > (rfc1808 ? 2U : 0U)) {
        if (*own[PATH] != '\0')
            resolve_path(base, own, rfc1808);
    } else {
        set(own, NET_LOC, g_strdup(base[NET_LOC]));
        (*own[PATH] != '\0' ? resolve_path : inherit_path)(base, own, rfc1808);
    }
    return g_strjoinv("", own);
}
