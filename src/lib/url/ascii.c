#include "url/ascii.h"

#include "bytes/search.h"
#include "url/split.h"

/* No DNS name has more characters, and GLib's conversion is not linear. */
#define LONGEST_HOST 253
#define LONGEST_LABEL 63

static const char *search_unsafe(const char *at, const char *end)
{
    return search_unprintable_or(at, end, " \"<>`\\");
}

bool url_is_ascii(Span url)
{
    return search_unsafe(url.data, span_end(url)) == span_end(url);
}

static void append_percent_encoded(Buffer *out, Span text)
{
    const char *end = span_end(text);
    const char *plain = text.data;

    for (const char *at; (at = search_unsafe(plain, end)) < end; plain = at + 1) {
        buffer_append(out, span_between(plain, at));
        buffer_append_hex(out, "%", *at);
    }
    buffer_append(out, span_between(plain, end));
}

/* GLib follows IDNA 2003, which maps these letters and joiners to others. Browsers keep them. */
static bool has_deviation(const char *name)
{
    static const gunichar deviations[] = {0xDF, 0x3C2, 0x1E9E, 0x200C, 0x200D};

    for (size_t i = 0; i < G_N_ELEMENTS(deviations); i++) {
        if (g_utf8_strchr(name, -1, deviations[i]) != NULL)
            return true;
    }
    return false;
}

static bool fits_dns(const char *name)
{
    glong label = 0;

    for (const char *at = name; *at != '\0' && label <= LONGEST_LABEL; at = g_utf8_next_char(at))
        label = *at == '.' ? 0 : label + 1;
    return label <= LONGEST_LABEL && g_utf8_strlen(name, -1) <= LONGEST_HOST;
}

/* NULL if @host needs no conversion or is not a valid name. */
static char *to_punycode(Span host)
{
    if (span_is_ascii(host) || !g_utf8_validate_len(host.data, host.length, NULL))
        return NULL;

    g_autofree char *name = g_strndup(host.data, host.length);
    char *ascii = fits_dns(name) && !has_deviation(name) ? g_hostname_to_ascii(name) : NULL;

    /* Normalisation turns the full-width forms of delimiters into real ones. */
    if (ascii != NULL && strpbrk(ascii, "/?#@:") != NULL)
        g_clear_pointer(&ascii, g_free);
    return ascii;
}

void url_append_ascii(Buffer *out, Span url)
{
    Span net_loc = url_net_loc(span_skip(url, url_scheme(url, URL_RFC1808).length));
    const char *start = span_end(url_user_info(net_loc));
    Span host = span_between(start, search_byte(start, span_end(net_loc), ':'));
    g_autofree char *punycode = to_punycode(host);

    if (punycode != NULL) {
        append_percent_encoded(out, span_between(url.data, host.data));
        append_percent_encoded(out, span_of_string(punycode));
        url = span_between(span_end(host), span_end(url));
    }
    append_percent_encoded(out, url);
}
