#include "rewrite/base.h"

#include "rewrite/guess.h"
#include "url/ascii.h"
#include "url/scheme.h"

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

/*
 * @deliberate: RFC 1808 governs it, not a browser. @local_files: a person named it, so a file URL
 * is not just Word or Netscape recording the sender's disk.
 */
static Base *create(Job *job, Span url, BasemailSource source, bool deliberate, bool local_files)
{
    if (!base_is_well_formed(url))
        return NULL;
    if (url.length > job->options->limits.base_size) {
        job_exceed(job, LIMIT_BASE);
        return NULL;
    }
    job->scratch.length = 0;
    url_append_ascii(&job->scratch, url);

    Span text = buffer_span(&job->scratch);
    Base *base = job->memory.exhausted ? NULL : g_try_malloc(sizeof *base + 2 * (text.length + 1));
    if (base == NULL) {
        job->memory.exhausted = true;
        return NULL;
    }

    BasemailRules rules = job->options->rules;
    bool rfc1808 = rules == BASEMAIL_RULES_AUTO ? deliberate : rules == BASEMAIL_RULES_RFC1808;
    Span scheme = scheme_name(url);
    SchemeClass class = scheme_classify(scheme);

    memcpy(base->storage, text.data, text.length);
    base->storage[text.length] = '\0';
    url_base_init(&base->url, (Span){base->storage, text.length},
                  rfc1808 ? URL_RFC1808 : URL_RFC3986, base->storage + text.length + 1);
    base->source = source;
    base->web = class == SCHEME_WEB;
    base->usable = base->url.parts.scheme.length > 0 &&
                   (base->web || class == SCHEME_NETWORK || (class == SCHEME_FILE && local_files) ||
                    names_contain(job->options->schemes, scheme));
    return base;
}

Base *base_new(Job *job, Span url, BasemailSource source, const Base *outer)
{
    bool deliberate = source == BASEMAIL_SOURCE_BASE;

    if (url_is_absolute(url, outer != NULL ? outer->url.rules : URL_RFC1808))
        return create(job, url, source, deliberate, deliberate);
    if (!base_is_usable(outer) || url.length == 0 || guess_is_template(url))
        return NULL;
    job->resolved.length = 0;
    url_resolve_append(&outer->url, url, &job->resolved);
    job_unpack(job, job->resolved.length);
    /* It has the scheme of the outer base, which has been found usable. */
    return create(job, buffer_span(&job->resolved), source, deliberate, true);
}

Base *base_new_from_options(Job *job)
{
    const char *url = job->options->base;

    return url != NULL ? create(job, span_of_string(url), BASEMAIL_SOURCE_RETRIEVAL, true, true)
                       : NULL;
}
