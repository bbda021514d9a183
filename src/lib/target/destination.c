#include "target/destination.h"

#include "bytes/shared-library.h"
#include "target/archive.h"
#include "url/scheme.h"

#include <libpsl.h>

static SharedLibrary psl = {.file = SONAME_PSL};

/* Top-level domains that far more often end the name of a file. */
static const char file_extensions[] = "java md mov pm ps py rs sh so zip";

Destination destination_new(Memory *memory)
{
    return (Destination){.unwrapper = unwrapper_new(memory), .host_storage = buffer_new(memory)};
}

void destination_clear(Destination *destination)
{
    unwrapper_clear(&destination->unwrapper);
    buffer_clear(&destination->host_storage);
}

/* The host that a text or a URL names, as a string without a final dot. */
typedef struct {
    Buffer name;
    HostKind kind;
} Site;

static Site site_new(Span host, Memory *memory)
{
    Site site = {buffer_new(memory), HOST_NONE};

    site.kind = host_append(&site.name, host);
    site.name.length -= span_ends(buffer_span(&site.name), SPAN(".")) ? 1 : 0;
    return site;
}

static void site_clear(Site *site)
{
    buffer_clear(&site->name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Site, site_clear)

static const psl_ctx_t *suffix_list(void)
{
    return shared_library_load(&psl) ? SHARED(psl, psl_builtin)() : NULL;
}

/* Without the list, any two hosts count as different sites. */
static const char *registrable_domain(Site *site)
{
    const char *name = buffer_string(&site->name);
    const psl_ctx_t *list = site->kind == HOST_NAME ? suffix_list() : NULL;
    const char *domain = list != NULL ? SHARED(psl, psl_registrable_domain)(list, name) : NULL;

    return domain != NULL ? domain : name;
}

/* Whether a reader would take @site, which is written without a scheme, for one. */
static bool reads_as_host(Site *site, const Authority *shown)
{
    const char *name = buffer_string(&site->name);
    const char *dot = strrchr(name, '.');

    /* To a browser "9.99" is an address too. */
    if (site->kind == HOST_ADDRESS)
        return span_equal(buffer_span(&site->name), shown->host);
    if (dot == NULL)
        return false;
    if (g_str_has_prefix(name, "www.") || strcmp(dot, ".example") == 0)
        return true;
    if (shown->rest.length == 0 && span_in_list_nocase(span_of_string(dot + 1), file_extensions))
        return false;

    const psl_ctx_t *list = suffix_list();
    return list != NULL && SHARED(psl, psl_is_public_suffix2)(
                               list, SHARED(psl, psl_unregistrable_domain)(list, name),
                               PSL_TYPE_ANY | PSL_TYPE_NO_STAR_RULE);
}

static bool is_mark(const char *at, const char *end)
{
    gunichar character = g_utf8_get_char_validated(at, end - at);

    return g_unichar_isspace(character) || g_unichar_type(character) == G_UNICODE_FORMAT ||
           (g_unichar_ispunct(character) && *at != '/');
}

/* @text without the punctuation and the invisible characters around it. */
static Span trim_marks(Span text)
{
    const char *start = text.data;
    const char *end = span_end(text);

    while (start < end && is_mark(start, end))
        start = g_utf8_next_char(start);
    for (const char *last;
         (last = g_utf8_find_prev_char(start, end)) != NULL && is_mark(last, end);)
        end = last;
    return span_between(start, end);
}

/* A copy in the archive belongs to the site that it is a copy of. */
static Authority look_through_archive(Authority link)
{
    Authority original = authority_of_url(archive_original(&link));

    return original.is_web ? original : link;
}

static Span last_two_labels(const Site *site)
{
    Span name = buffer_span(&site->name);
    const char *dot = memrchr(name.data, '.', name.length);

    dot = dot != NULL ? memrchr(name.data, '.', (size_t)(dot - name.data)) : NULL;
    return dot != NULL ? span_between(dot + 1, span_end(name)) : name;
}

/* A registrable domain has two labels or more, so the list is needed only if those agree. */
static bool have_one_domain(Site *one, Site *other)
{
    return span_equal(last_two_labels(one), last_two_labels(other)) &&
           strcmp(registrable_domain(one), registrable_domain(other)) == 0;
}

static bool names_other_site(const Authority *shown, const Authority *link, Memory *memory)
{
    g_auto(Site) named = site_new(shown->host, memory);
    g_auto(Site) reached = site_new(link->host, memory);

    return named.kind != HOST_NONE &&
           !span_equal(buffer_span(&named.name), buffer_span(&reached.name)) &&
           (shown->is_web || reads_as_host(&named, shown)) && !have_one_domain(&named, &reached);
}

G_GNUC_NO_INLINE static bool text_mismatches(Span text, Span url, const Authority *link,
                                             Memory *memory)
{
    text = trim_marks(text);

    Span word =
        trim_marks(span_between(text.data, search_any(text.data, span_end(text), " \t\r\n")));
    Authority shown = authority_of_url(word);

    /* Words may follow a URL, but a host among words is part of a sentence. */
    if (!shown.is_web && shown.host.length == 0) {
        shown = authority_of_text(word);
        if (word.length < text.length || shown.user_info.length > 0)
            return false;
    }
    /* A gateway wraps the text too, if that was the URL. It is long, and so may have been cut. */
    if (is_wrapper(&shown) && span_starts(url, word))
        return false;

    Unwrapper unwrapper = unwrapper_new(memory);
    WrapperNames removed;

    unwrap(&unwrapper, word, &shown, &removed);
    shown = look_through_archive(shown);

    Authority reached = look_through_archive(*link);
    bool mismatches = names_other_site(&shown, &reached, memory);

    unwrapper_clear(&unwrapper);
    return mismatches;
}

void destination_find(Destination *destination, Span url, Span text)
{
    Buffer *host = &destination->host_storage;
    Authority link = authority_of_url(url);
    BasemailWarnings warnings = 0;

    destination->url = unwrap(&destination->unwrapper, url, &link, &destination->wrappers);
    host->length = 0;
    if (host_append(host, link.host) == HOST_ADDRESS)
        warnings |= BASEMAIL_WARNING_IP_ADDRESS;
    destination->host = buffer_span(host);
    if (link.user_info.length > 0)
        warnings |= BASEMAIL_WARNING_USERINFO;
    if (host_mixes_scripts(destination->host))
        warnings |= BASEMAIL_WARNING_MIXED_SCRIPT;
    if (link.host.length > 0 && text.length > 0 && span_has(text, '.') &&
        text_mismatches(text, url, &link, host->memory))
        warnings |= BASEMAIL_WARNING_TEXT_MISMATCH;
    destination->warnings = warnings;
}
