/* The public types in GLib's type system. Only this file needs GObject. */
#include <basemail.h>

G_DEFINE_BOXED_TYPE(BasemailUrl, basemail_url, basemail_url_ref, basemail_url_unref)
G_DEFINE_BOXED_TYPE(BasemailMap, basemail_map, basemail_map_ref, basemail_map_unref)
G_DEFINE_BOXED_TYPE(BasemailOptions, basemail_options, basemail_options_ref, basemail_options_unref)
G_DEFINE_BOXED_TYPE(BasemailResult, basemail_result, basemail_result_ref, basemail_result_unref)
G_DEFINE_BOXED_TYPE(BasemailEntity, basemail_entity, basemail_entity_copy, basemail_entity_free)
G_DEFINE_BOXED_TYPE(BasemailReference, basemail_reference, basemail_reference_copy,
                    basemail_reference_free)
