/* What the values of the public enumerations are called in output. */
#include <basemail.h>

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

static const char *const kinds[] = {
    [BASEMAIL_KIND_OTHER] = "other",   [BASEMAIL_KIND_LINK] = "link",
    [BASEMAIL_KIND_IMAGE] = "image",   [BASEMAIL_KIND_STYLE] = "style",
    [BASEMAIL_KIND_SCRIPT] = "script", [BASEMAIL_KIND_FRAME] = "frame",
    [BASEMAIL_KIND_MEDIA] = "media",   [BASEMAIL_KIND_FORM] = "form",
    [BASEMAIL_KIND_HEADER] = "header",
};

static const struct {
    const char *name;
    const char *explanation;
} reasons[BASEMAIL_N_REASONS] = {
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
    [BASEMAIL_REASON_AMBIGUOUS] = {"ambiguous", "mail clients would not agree on where it leads"},
    [BASEMAIL_REASON_MARKUP] = {"markup", "an edit would change how the text around it is read"},
    [BASEMAIL_REASON_READ_ONLY] = {"read-only", "it is in content that is never rewritten"},
};

static const char *const changes[BASEMAIL_N_CHANGES] = {"unwrapped", "stripped", "moved",
                                                        "archived"};

static const char *const warnings[] = {"text-mismatch", "userinfo", "ip-address", "mixed-script"};

/* @names are in the order of their bits. */
static const char *name_of_flag(unsigned flag, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (flag == 1U << i)
            return names[i];
    }
    return NULL;
}

const char *basemail_change_name(BasemailChanges change)
{
    return name_of_flag(change, changes, G_N_ELEMENTS(changes));
}

const char *basemail_warning_name(BasemailWarnings warning)
{
    return name_of_flag(warning, warnings, G_N_ELEMENTS(warnings));
}

const char *basemail_source_name(BasemailSource source)
{
    return source < G_N_ELEMENTS(sources) ? sources[source] : NULL;
}

const char *basemail_action_name(BasemailAction action)
{
    return action < G_N_ELEMENTS(actions) ? actions[action] : NULL;
}

const char *basemail_kind_name(BasemailKind kind)
{
    return kind < G_N_ELEMENTS(kinds) ? kinds[kind] : NULL;
}

const char *basemail_reason_name(BasemailReason reason)
{
    return reason < BASEMAIL_N_REASONS ? reasons[reason].name : NULL;
}

const char *basemail_reason_explain(BasemailReason reason)
{
    return reason < BASEMAIL_N_REASONS ? reasons[reason].explanation : NULL;
}

GQuark basemail_error_quark(void)
{
    return g_quark_from_static_string("basemail-error-quark");
}
