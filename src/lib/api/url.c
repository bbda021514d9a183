/* The resolver and the Base header, for callers that have no message. */
#include "base/base.h"
#include "base/header-url.h"
#include "url/scheme.h"

struct BasemailUrl {
    UrlBase base;
    bool takes_relative;
    char storage[];
};

BasemailUrl *basemail_url_new(const char *text, BasemailRules rules)
{
    g_return_val_if_fail(text != NULL, NULL);

    size_t length = strlen(text);
    BasemailUrl *url = g_atomic_rc_box_alloc(sizeof *url + 2 * (length + 1));

    memcpy(url->storage, text, length + 1);
    url_base_init(&url->base, (Span){url->storage, length},
                  rules == BASEMAIL_RULES_RFC3986 ? URL_RFC3986 : URL_RFC1808,
                  url->storage + length + 1);
    url->takes_relative = url->base.parts.scheme.length > 0 &&
                          scheme_find(scheme_name(url->base.text))->class != SCHEME_NEVER_RELATIVE;
    return url;
}

BasemailUrl *basemail_url_ref(BasemailUrl *url)
{
    g_return_val_if_fail(url != NULL, NULL);

    return g_atomic_rc_box_acquire(url);
}

void basemail_url_unref(BasemailUrl *url)
{
    g_return_if_fail(url != NULL);

    g_atomic_rc_box_release(url);
}

char *basemail_url_get(const BasemailUrl *url, BasemailComponent component)
{
    g_return_val_if_fail(url != NULL, NULL);

    const UrlParts *parts = &url->base.parts;
    const Span components[] = {
        [BASEMAIL_COMPONENT_SCHEME] = scheme_name(parts->scheme),
        [BASEMAIL_COMPONENT_NET_LOC] = span_skip(parts->net_loc, 2),
        [BASEMAIL_COMPONENT_PATH] = parts->path,
        [BASEMAIL_COMPONENT_PARAMS] = span_skip(parts->params, 1),
        [BASEMAIL_COMPONENT_QUERY] = span_skip(parts->query, 1),
        [BASEMAIL_COMPONENT_FRAGMENT] = span_skip(parts->fragment, 1),
    };
    Span text = component < G_N_ELEMENTS(components) ? components[component] : SPAN("");

    return g_strndup(text.data, text.length);
}

gssize basemail_url_resolve_into(const BasemailUrl *url, const char *reference, gsize length,
                                 char *buffer, gsize size)
{
    g_return_val_if_fail(url != NULL && reference != NULL && (buffer != NULL || size == 0), -1);

    Span text = {reference, length};

    if (url->takes_relative)
        length = url_resolve(&url->base, text, buffer, size);
    else if (url->base.text.length > 0 && !url_is_absolute(text, url->base.rules))
        return -1;
    else if (length < size)
        memcpy(buffer, reference, length);
    if (length < size)
        buffer[length] = '\0';
    return (gssize)length;
}

char *basemail_url_resolve(const BasemailUrl *url, const char *reference, GError **error)
{
    g_return_val_if_fail(url != NULL && reference != NULL, NULL);

    size_t length = strlen(reference);
    size_t size = url_resolve_bound(&url->base, length);
    g_autofree char *resolved = g_malloc(size);

    if (basemail_url_resolve_into(url, reference, length, resolved, size) >= 0)
        return g_steal_pointer(&resolved);
    g_set_error(error, BASEMAIL_ERROR, BASEMAIL_ERROR_INVALID,
                "cannot resolve '%s' against '%s', which %s", reference, url->storage,
                url->base.parts.scheme.length > 0 ? "has a scheme without relative URLs"
                                                  : "is not absolute");
    return NULL;
}

char *basemail_parse_base(const char *value)
{
    g_return_val_if_fail(value != NULL, NULL);

    g_autofree char *field = g_strconcat("Base:", value, NULL);
    Memory memory;
    g_auto(Call) call;
    g_auto(HeaderUrl) written;

    call_init(&call, NULL, SPAN(""), &memory);
    header_url_init(&written, &call, span_of_string(field), HEADER_URL);

    Span url = header_url_read(&written);
    return base_is_well_formed(url) ? g_strndup(url.data, url.length) : NULL;
}
