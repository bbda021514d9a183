#include "url/scheme.h"

#include "url/split.h"

static const struct {
    const char *names;
    SchemeClass class;
} schemes[] = {
    {"http https", SCHEME_WEB},
    {"ftp nntp gopher wais prospero", SCHEME_NETWORK},
    {"file", SCHEME_FILE},
    {"mailto news telnet", SCHEME_NEVER_RELATIVE},
    {"javascript vbscript data", SCHEME_SCRIPT},
};

SchemeClass scheme_classify(Span name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(schemes); i++) {
        if (span_in_list_nocase(name, schemes[i].names))
            return schemes[i].class;
    }
    return SCHEME_UNKNOWN;
}

Span scheme_name(Span url)
{
    Span scheme = url_scheme(url, URL_RFC1808);

    return scheme.length > 0 ? span_head(scheme, scheme.length - 1) : scheme;
}
