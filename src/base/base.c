#include "base/base.h"

#include "charset/to-utf8.h"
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

bool base_is_well_formed(Span url)
{
    Span scheme = url_scheme(url, URL_RFC1808);
    Span rest = span_skip(url, scheme.length);

    if (scheme.length == 0 || !span_starts(rest, SPAN("/")))
        return false;

    /* Against "http://" and no host, a link's first segment would become the host. */
    SchemeClass class = scheme_classify(scheme_name(url));
    return url_net_loc(rest).length > 2 || (class != SCHEME_WEB && class != SCHEME_NETWORK);
}

static BasemailReason find_refusal(const BasemailOptions *options, Span url, Origin origin)
{
    Span scheme = scheme_name(url);
    SchemeClass class = scheme_classify(scheme);
    bool allowed = class == SCHEME_WEB || class == SCHEME_NETWORK ||
                   (class == SCHEME_FILE && origin.may_be_file) ||
                   names_contain(options->schemes, scheme);

    if (!allowed || !url_is_absolute(url, origin.rules))
        return BASEMAIL_REASON_SCHEME;
    if (!span_is_printable(url) && span_has_text(url, REPLACEMENT_CHARACTER))
        return BASEMAIL_REASON_CHARSET;
    if (origin.rules == URL_RFC3986 && whatwg_is_special(scheme) &&
        whatwg_refuses(url_net_loc(span_skip(url, scheme.length + 1))))
        return BASEMAIL_REASON_AMBIGUOUS;
    return BASEMAIL_REASON_NONE;
}

static Base *create(Budget *budget, Span url, Origin origin)
{
    g_auto(Buffer) respelled = buffer_new(budget->memory);
    g_auto(Buffer) ascii = buffer_new(budget->memory);
    bool follows_browsers = origin.rules == URL_RFC3986;
    Span scheme = scheme_name(url);
    bool is_special =
        follows_browsers ? whatwg_is_special(scheme) : scheme_classify(scheme) == SCHEME_WEB;

    if (follows_browsers) {
        whatwg_append_respelled(&respelled, url, is_special);
        url = buffer_span(&respelled);
    }

    /* A browser obeys a base element even if it is of no use, such as "about:blank". */
    bool well_formed = base_is_well_formed(url);
    if (!well_formed && origin.source != BASEMAIL_SOURCE_CONTENT)
        return NULL;
    if (url.length > budget->options->limits.base_size) {
        budget_exceed(budget, LIMIT_BASE);
        return NULL;
    }

    url_append_ascii(&ascii, url);
    Base *base = memory_allocate(budget->memory, sizeof *base + 2 * (ascii.length + 1));
    if (base == NULL)
        return NULL;
    *base = (Base){
        .source = origin.source,
        .refusal =
            well_formed ? find_refusal(budget->options, url, origin) : BASEMAIL_REASON_SCHEME,
        .follows_browsers = follows_browsers,
        .is_special = is_special,
    };
    memcpy(base->storage, buffer_string(&ascii), ascii.length + 1);
    url_base_init(&base->url, (Span){base->storage, ascii.length}, origin.rules,
                  base->storage + ascii.length + 1);
    return base;
}

static UrlRules choose_rules(const Budget *budget, bool prefers_rfc1808)
{
    BasemailRules rules = budget->options->rules;

    return (rules == BASEMAIL_RULES_AUTO ? prefers_rfc1808 : rules == BASEMAIL_RULES_RFC1808)
               ? URL_RFC1808
               : URL_RFC3986;
}

void base_append_resolved(const Base *base, Span reference, Buffer *out)
{
    g_auto(Buffer) respelled = buffer_new(out->memory);

    if (base->follows_browsers && whatwg_differs(reference, base->is_special)) {
        whatwg_append_respelled(&respelled, reference, base->is_special);
        reference = buffer_span(&respelled);
    }
    url_resolve_append(&base->url, reference, out);
}

static Base *create_relative(Budget *budget, Span url, Origin origin, const Base *outer)
{
    g_auto(Buffer) respelled = buffer_new(budget->memory);
    g_auto(Buffer) resolved = buffer_new(budget->memory);

    if (origin.source == BASEMAIL_SOURCE_CONTENT) {
        whatwg_append_respelled(&respelled, url, outer->is_special);
        url = buffer_span(&respelled);
    }
    base_append_resolved(outer, url, &resolved);
    budget_derive(budget, resolved.length);

    /* It has the scheme of the outer base, which has been found usable. */
    origin.may_be_file = true;
    return create(budget, buffer_span(&resolved), origin);
}

static Base *create_with_assumed_scheme(Budget *budget, Span url, Origin origin)
{
    g_auto(Buffer) whole = buffer_new(budget->memory);

    buffer_append(&whole, options_assumed_scheme(budget->options));
    buffer_append_byte(&whole, ':');
    buffer_append(&whole, url);

    Base *base = create(budget, buffer_span(&whole), origin);
    if (base_is_usable(base) && budget->options->default_scheme == NULL) {
        base->refusal = BASEMAIL_REASON_NO_BASE;
        base->is_assumed = true;
    }
    return base;
}

Base *base_new(Budget *budget, Span url, BasemailSource source, const Base *outer)
{
    bool is_base_header = source == BASEMAIL_SOURCE_BASE;
    Origin origin = {source, choose_rules(budget, is_base_header), is_base_header};

    if (origin.rules == URL_RFC3986 && base_is_usable(outer))
        url = whatwg_drop_scheme(url, scheme_name(outer->url.text));
    if (url_is_absolute(url, outer != NULL ? outer->url.rules : URL_RFC1808))
        return create(budget, url, origin);
    if (outer == NULL && source == BASEMAIL_SOURCE_CONTENT && url_net_loc(url).length > 2)
        return create_with_assumed_scheme(budget, url, origin);
    return base_is_usable(outer) && url.length > 0 ? create_relative(budget, url, origin, outer)
                                                   : NULL;
}

Base *base_new_from_options(Budget *budget)
{
    if (budget->options->base == NULL)
        return NULL;

    /* To RFC 1808, all of "/app;v=1/x/y" after "/app" is a parameter. No web server means that. */
    Span url = span_of_string(budget->options->base);
    bool has_inner_parameter = scheme_classify(scheme_name(url)) == SCHEME_WEB &&
                               span_has(url_split(url, URL_RFC1808).params, '/');

    return create(
        budget, url,
        (Origin){BASEMAIL_SOURCE_RETRIEVAL, choose_rules(budget, !has_inner_parameter), true});
}
