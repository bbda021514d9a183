/* What the public types are called, in output and in GLib's type system. */
#include "rewrite/job.h"

static const char *const sources[] = {
    [BASEMAIL_SOURCE_CONTENT] = "content",
    [BASEMAIL_SOURCE_BASE] = "base",
    [BASEMAIL_SOURCE_CONTENT_BASE] = "content-base",
    [BASEMAIL_SOURCE_CONTENT_LOCATION] = "content-location",
    [BASEMAIL_SOURCE_RETRIEVAL] = "retrieval",
};

static const char *const actions[] = {
    [BASEMAIL_ACTION_ABSOLUTE] = "absolute",
    [BASEMAIL_ACTION_RESOLVED] = "resolved",
    [BASEMAIL_ACTION_KEPT] = "kept",
};

static const struct {
    const char *name;
    const char *explanation;
} reasons[REASON_COUNT] = {
    [BASEMAIL_REASON_NO_BASE] = {"no-base", "nothing names a base"},
    [BASEMAIL_REASON_SCHEME] = {"scheme", "the scheme of the base is not allowed"},
    [BASEMAIL_REASON_FRAGMENT] = {"fragment", "it points within this part"},
    [BASEMAIL_REASON_EMPTY] = {"empty", "it is empty and loads nothing"},
    [BASEMAIL_REASON_TEMPLATE] = {"template", "it is a template field that was never filled in"},
    [BASEMAIL_REASON_HOST] = {"host", "it is a host without a scheme"},
    [BASEMAIL_REASON_ADDRESS] = {"address", "it is a mail address without mailto:"},
    [BASEMAIL_REASON_RELATED] = {"related", "it is matched to an embedded part only as written"},
    [BASEMAIL_REASON_CONTENT_ID] = {"content-id", "it is the Content-ID of an embedded part"},
    [BASEMAIL_REASON_SIGNED] = {"signed", "it is in signed or encrypted content"},
    [BASEMAIL_REASON_DKIM] = {"dkim", "the message is DKIM-signed"},
    [BASEMAIL_REASON_ATTACHMENT] = {"attachment", "it is in an attached file"},
    [BASEMAIL_REASON_ENCODING] = {"encoding", "the base64 of this part is damaged"},
    [BASEMAIL_REASON_CHARSET] = {"charset", "the text is not valid in its charset"},
};

const char *basemail_source_name(BasemailSource source)
{
    return source < G_N_ELEMENTS(sources) ? sources[source] : NULL;
}

const char *basemail_action_name(BasemailAction action)
{
    return action < G_N_ELEMENTS(actions) ? actions[action] : NULL;
}

const char *basemail_reason_name(BasemailReason reason)
{
    return reason < REASON_COUNT ? reasons[reason].name : NULL;
}

const char *basemail_reason_explain(BasemailReason reason)
{
    return reason < REASON_COUNT ? reasons[reason].explanation : NULL;
}

GQuark basemail_error_quark(void)
{
    return g_quark_from_static_string("basemail-error-quark");
}
