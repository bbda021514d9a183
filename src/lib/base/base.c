#include "base/base.h"

#include "charset/to-utf8.h"
#include "scan/place.h"
#include "url/ascii.h"
#include "url/scheme.h"
#include "url/whatwg.h"

/* Where a URL that is to be a base comes from, and what follows from that. */
typedef struct {
    BasemailSource source;
    UrlRules rules;
    bool
        may_be_file; /* a person named it, so it is not Word or Netscape noting the sender's disk */
} Origin;

/* @rest is what follows the colon of a URL with this @scheme. */
static bool has_hierarchy(const Scheme *scheme, Span rest)
{
    /* Against "http://" and no host, a link's first segment would become the host. */
    if (scheme->class == SCHEME_WEB || scheme->class == SCHEME_NETWORK)
        return span_starts(rest, SPAN("//")) && rest.length > 2 &&
               !byte_is_one_of(rest.data[2], "/?#");
    return span_starts(rest, SPAN("/"));
}

bool base_is_well_formed(Span url)
{
    Span name = scheme_name(url);

    return name.length > 0 && has_hierarchy(scheme_find(name), span_skip(url, name.length + 1));
}

static BasemailReason find_refusal(const BasemailOptions *options, const UrlBase *url,
                                   const Scheme *scheme, Origin origin)
{
    Span name = url->parts.scheme;

    if (name.length == 0 || !(scheme->class == SCHEME_WEB || scheme->class == SCHEME_NETWORK ||
                              (scheme->class == SCHEME_FILE && origin.may_be_file) ||
                              names_contain(options->schemes, span_head(name, name.length - 1))))
        return BASEMAIL_REASON_SCHEME;
    if (origin.rules == URL_RFC3986 && scheme->is_special && whatwg_refuses(url->parts.net_loc))
        return BASEMAIL_REASON_AMBIGUOUS;
    return BASEMAIL_REASON_NONE;
}

/* A base with only its URL set, which is @url in the bytes that are safe everywhere. */
static Base *allocate(Call *call, Span url, UrlRules rules)
{
    g_auto(Buffer) ascii = buffer_new(call->memory);
    bool is_garbled = false;

    if (!url_is_ascii(url)) {
        is_garbled = span_has_text(url, REPLACEMENT_CHARACTER);
        url_append_ascii(&ascii, url);
        url = buffer_span(&ascii);
    }

    Base *base = memory_allocate(call->memory, sizeof *base + 2 * (url.length + 1));
    if (base == NULL)
        return NULL;
    *base = (Base){.refusal = is_garbled ? BASEMAIL_REASON_CHARSET : BASEMAIL_REASON_NONE};
    base->is_plain = search_any(url.data, span_end(url), PLACE_ESCAPED) == span_end(url);
    *(char *)mempcpy(base->storage, url.data, url.length) = '\0';
    url_base_init(&base->url, (Span){base->storage, url.length}, rules,
                  base->storage + url.length + 1);
    return base;
}

/* @url is absolute. */
static Base *create(Call *call, Span url, Origin origin)
{
    g_auto(Buffer) respelled = buffer_new(call->memory);
    bool follows_browsers = origin.rules == URL_RFC3986;
    Span name = scheme_name(url);
    const Scheme *scheme = scheme_find(name);

    if (follows_browsers) {
        whatwg_append_respelled(&respelled, url, scheme->is_special);
        url = buffer_span(&respelled);
    }

    /* A browser obeys a base element even if it is of no use, such as "about:blank". */
    bool well_formed = has_hierarchy(scheme, span_skip(url, name.length + 1));
    if (!well_formed && origin.source != BASEMAIL_SOURCE_CONTENT)
        return NULL;
    if (url.length > call->options->limits.base_size) {
        call_exceed(call, LIMIT_BASE);
        return NULL;
    }

    Base *base = allocate(call, url, origin.rules);
    if (base == NULL)
        return NULL;
    base->source = origin.source;
    base->follows_browsers = follows_browsers;
    base->is_special = follows_browsers ? scheme->is_special : scheme->class == SCHEME_WEB;
    if (base->refusal == BASEMAIL_REASON_NONE)
        base->refusal = well_formed ? find_refusal(call->options, &base->url, scheme, origin)
                                    : BASEMAIL_REASON_SCHEME;
    return base;
}

static UrlRules choose_rules(const Call *call, bool prefers_rfc1808)
{
    BasemailRules rules = call->options->rules;

    return (rules == BASEMAIL_RULES_AUTO ? prefers_rfc1808 : rules == BASEMAIL_RULES_RFC1808)
               ? URL_RFC1808
               : URL_RFC3986;
}

bool base_needs_respelling(const Base *base, Span reference, bool is_base_element)
{
    /* A base element is read as browsers read it, whatever the rules of the base around it. */
    return (base->follows_browsers || is_base_element) &&
           whatwg_differs(reference, base->is_special);
}

void base_append_resolved(const Base *base, Span reference, bool is_base_element, Buffer *out)
{
    g_auto(Buffer) respelled = buffer_new(out->memory);

    if (base_needs_respelling(base, reference, is_base_element)) {
        whatwg_append_respelled(&respelled, reference, base->is_special);
        reference = buffer_span(&respelled);
    }
    url_resolve_append(&base->url, reference, out);
}

static Base *create_relative(Call *call, Span url, Origin origin, const Base *outer)
{
    g_auto(Buffer) resolved = buffer_new(call->memory);

    base_append_resolved(outer, url, origin.source == BASEMAIL_SOURCE_CONTENT, &resolved);
    call_derive(call, resolved.length);

    /* It has the scheme of the outer base, which has been found usable. */
    origin.may_be_file = true;
    return create(call, buffer_span(&resolved), origin);
}

static Base *create_with_assumed_scheme(Call *call, Span url, Origin origin)
{
    g_auto(Buffer) whole = buffer_new(call->memory);

    buffer_append(&whole, options_assumed_scheme(call->options));
    buffer_append_byte(&whole, ':');
    buffer_append(&whole, url);

    Base *base = create(call, buffer_span(&whole), origin);
    if (base_is_usable(base) && call->options->default_scheme == NULL) {
        base->refusal = BASEMAIL_REASON_NO_BASE;
        base->is_assumed = true;
    }
    return base;
}

Base *base_new(Call *call, Span url, BasemailSource source, const Base *outer)
{
    bool is_base_header = source == BASEMAIL_SOURCE_BASE;
    Origin origin = {source, choose_rules(call, is_base_header), is_base_header};

    if (origin.rules == URL_RFC3986 && base_is_usable(outer))
        url = whatwg_drop_scheme(url, scheme_name(outer->url.text));
    if (url_is_absolute(url, outer != NULL ? outer->url.rules : URL_RFC1808))
        return create(call, url, origin);
    if (outer == NULL && source == BASEMAIL_SOURCE_CONTENT && url_net_loc(url).length > 2)
        return create_with_assumed_scheme(call, url, origin);
    return base_is_usable(outer) && url.length > 0 ? create_relative(call, url, origin, outer)
                                                   : NULL;
}

Base *base_new_from_options(Call *call)
{
    if (call->options->base == NULL)
        return NULL;

    /* To RFC 1808, all of "/app;v=1/x/y" after "/app" is a parameter. No web server means that. */
    Span url = span_of_string(call->options->base);
    bool has_inner_parameter = scheme_find(scheme_name(url))->class == SCHEME_WEB &&
                               span_has(url_split(url, URL_RFC1808).params, '/');

    return create(
        call, url,
        (Origin){BASEMAIL_SOURCE_RETRIEVAL, choose_rules(call, !has_inner_parameter), true});
}
