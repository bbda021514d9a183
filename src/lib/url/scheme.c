#include "url/scheme.h"

static const Scheme schemes[] = {
    {SPAN_INIT("http"), SCHEME_WEB, true},
    {SPAN_INIT("https"), SCHEME_WEB, true},
    {SPAN_INIT("ftp"), SCHEME_NETWORK, true},
    {SPAN_INIT("nntp"), SCHEME_NETWORK, false},
    {SPAN_INIT("gopher"), SCHEME_NETWORK, false},
    {SPAN_INIT("wais"), SCHEME_NETWORK, false},
    {SPAN_INIT("prospero"), SCHEME_NETWORK, false},
    {SPAN_INIT("file"), SCHEME_FILE, false},
    {SPAN_INIT("mailto"), SCHEME_NEVER_RELATIVE, false},
    {SPAN_INIT("news"), SCHEME_NEVER_RELATIVE, false},
    {SPAN_INIT("telnet"), SCHEME_NEVER_RELATIVE, false},
    {SPAN_INIT("javascript"), SCHEME_SCRIPT, false},
    {SPAN_INIT("vbscript"), SCHEME_SCRIPT, false},
    {SPAN_INIT("data"), SCHEME_SCRIPT, false},
    {SPAN_INIT("ws"), SCHEME_UNKNOWN, true},
    {SPAN_INIT("wss"), SCHEME_UNKNOWN, true},
    {SPAN_INIT(""), SCHEME_UNKNOWN, false},
};

const Scheme *scheme_find(Span name)
{
    const Scheme *scheme = schemes;

    while (scheme->name.length > 0 && !span_equal_nocase(name, scheme->name))
        scheme++;
    return scheme;
}

Span scheme_name(Span url)
{
    Span scheme = url_scheme(url, URL_RFC1808);

    return scheme.length > 0 ? span_head(scheme, scheme.length - 1) : scheme;
}
