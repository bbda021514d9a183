/* The options that say where links are to lead, and maps. */
#include "call/options.h"
#include "target/map.h"

BasemailMap *basemail_map_new(void)
{
    BasemailMap *map = g_atomic_rc_box_new(BasemailMap);

    map_init(map);
    return map;
}

BasemailMap *basemail_map_ref(BasemailMap *map)
{
    g_return_val_if_fail(map != NULL, NULL);

    return g_atomic_rc_box_acquire(map);
}

static void clear_map(void *map)
{
    map_clear(map);
}

void basemail_map_unref(BasemailMap *map)
{
    g_return_if_fail(map != NULL);

    g_atomic_rc_box_release_full(map, clear_map);
}

gboolean basemail_map_add_rule(BasemailMap *map, const char *rule, GError **error)
{
    g_return_val_if_fail(map != NULL && rule != NULL, FALSE);

    return map_add_rule(map, span_of_string(rule), error);
}

gboolean basemail_map_add_rules(BasemailMap *map, GBytes *text, GError **error)
{
    g_return_val_if_fail(map != NULL && text != NULL, FALSE);

    return map_add_rules(map, span_of_bytes(text), error);
}

void basemail_options_set_unwrap(BasemailOptions *options, gboolean unwrap)
{
    g_return_if_fail(options != NULL);

    options->unwrap = unwrap;
}

void basemail_options_set_strip_tracking(BasemailOptions *options, gboolean strip)
{
    g_return_if_fail(options != NULL);

    options->strip_tracking = strip;
}

void basemail_options_set_map(BasemailOptions *options, BasemailMap *map)
{
    g_return_if_fail(options != NULL);

    if (map != NULL)
        basemail_map_ref(map);
    g_clear_pointer(&options->map, basemail_map_unref);
    options->map = map;
}
