#include "judge/link.h"

#include "scan/purpose.h"
#include "url/not-urls.h"
#include "url/scheme.h"
#include "url/whatwg.h"

void link_reader_init(LinkReader *reader, Memory *memory)
{
    reading_init(&reader->own, memory);
    utf8_reading_init(&reader->utf8, memory);
    reader->retargeter.call = NULL;
    reader->meaning = buffer_new(memory);
}

void link_reader_clear(LinkReader *reader)
{
    reading_clear(&reader->own);
    utf8_reading_clear(&reader->utf8);
    if (reader->retargeter.call != NULL)
        retargeter_clear(&reader->retargeter);
    buffer_clear(&reader->meaning);
}

static bool is_read_by_browsers(const Reference *reference)
{
    return reference->place.language == LANGUAGE_HTML || reference->place.language == LANGUAGE_CSS;
}

static bool reads_backslash_as_slash(const Link *link, Span url)
{
    const Base *base = link->base;

    if (url_is_absolute(url, URL_RFC3986))
        return scheme_find(scheme_name(url))->class == SCHEME_WEB;
    return base != NULL && base->is_special;
}

/* Finishes the reading in the reference's own bytes, and reads it again in UTF-8 if that differs.
 */
NEVER_INLINE const Reading *read_escapes(const Link *link, LinkReader *reader)
{
    const Reference *reference = link->reference;
    bool straightens = is_read_by_browsers(reference) && span_has(reader->own.url, '\\') &&
                       reads_backslash_as_slash(link, reader->own.url);
    if (straightens)
        reading_straighten_slashes(&reader->own);
    if (ascii_view_is_plain(link->passage->view, reference->raw))
        return &reader->own;

    utf8_reading_decode(&reader->utf8, link->passage->view, reference);
    if (straightens)
        reading_straighten_slashes(&reader->utf8.reading);
    return &reader->utf8.reading;
}

static bool is_local_fragment(const Link *link)
{
    Anchors *anchors = link->passage->anchors;

    if (!span_starts(link->url, SPAN("#")) || link->reference->role == ROLE_BASE)
        return false;
    return link->reference->local_fragments ||
           (anchors != NULL && anchors_contain(anchors, span_skip(link->url, 1)));
}

static BasemailReason find_form(const Link *link)
{
    const Reference *reference = link->reference;
    Role role = reference->role;
    bool typed = role == ROLE_HYPERLINK || role == ROLE_PROSE || role == ROLE_LIST_ITEM;
    Span url = link->url;

    if (reference->has_unknown_base)
        return BASEMAIL_REASON_AMBIGUOUS;
    if (url.length == 0)
        return role == ROLE_HYPERLINK && !reference->local_fragments ? BASEMAIL_REASON_NONE
                                                                     : BASEMAIL_REASON_EMPTY;
    if (is_local_fragment(link))
        return BASEMAIL_REASON_FRAGMENT;
    if (looks_like_template(url))
        return BASEMAIL_REASON_TEMPLATE;
    if (!typed || *url.data == '/')
        return BASEMAIL_REASON_NONE;
    if (looks_like_address(url, role == ROLE_LIST_ITEM))
        return BASEMAIL_REASON_ADDRESS;
    return looks_like_host(url) ? BASEMAIL_REASON_HOST : BASEMAIL_REASON_NONE;
}

/* A client that honours the base resolves whatever it finds. Only "www." is surely no file. */
static bool means_url_under_base(const Link *link)
{
    const Base *base = link->base;

    if (base == NULL || !(base_is_usable(base) || base->is_assumed))
        return false;
    if (link->form == BASEMAIL_REASON_HOST)
        return base->follows_browsers && !span_starts_nocase(link->url, SPAN("www."));
    return link->form == BASEMAIL_REASON_NONE ||
           (link->form == BASEMAIL_REASON_TEMPLATE && base->follows_browsers);
}

static void read_relative(Link *link)
{
    link->form = find_form(link);
    link->resolves = means_url_under_base(link);
    if (link->form == BASEMAIL_REASON_HOST && !link->resolves)
        link->lacks = SPAN("://");
    /* A location is given no scheme, since it would then become a base. */
    if (link->base == NULL && link->form == BASEMAIL_REASON_NONE &&
        link->reference->role != ROLE_LOCATION && url_net_loc(link->url).length > 2)
        link->lacks = SPAN(":");
}

/* A base, a location and the name of an embedded part are not links that lead anywhere. */
NEVER_INLINE void find_new_target(Link *link, LinkReader *reader)
{
    Role role = link->reference->role;
    Related *related = link->passage->related;

    reader->meaning.length = 0;
    if (role == ROLE_BASE || role == ROLE_LOCATION || !link_append_url(link, &reader->meaning) ||
        (related != NULL && related_find(related, buffer_span(&reader->meaning)) != NULL))
        return;
    if (reader->retargeter.call == NULL)
        reader->retargeter = retargeter_new(link->passage->call);
    link->retargeted = retarget(&reader->retargeter, buffer_span(&reader->meaning),
                                reference_kind(link->reference));
}

void link_read(Link *link, const Reference *reference, Passage *passage, LinkReader *reader)
{
    const Base *base =
        reference->role == ROLE_BASE ? passage_outer_base(passage) : passage_base(passage);

    *link = (Link){.reference = reference, .passage = passage, .base = base, .own = &reader->own};
    link->utf8 = link->own;
    link->url = reference->raw;
    reading_decode(link->own, reference->raw, reference->place);
    if (UNLIKELY(reading_has_escapes(link->own))) {
        link->utf8 = read_escapes(link, reader);
        link->url = link->utf8->url;
    }
    link->is_absolute = url_is_absolute(link->url, base != NULL ? base->url.rules : URL_RFC3986);
    if (!link->is_absolute)
        read_relative(link);
    if (options_retarget(passage->call->options))
        find_new_target(link, reader);
}

/* To a browser, "http:g" under an http base is relative. This is the "g", or else the whole URL. */
static Span drop_redundant_scheme(const Link *link)
{
    if (!base_is_usable(link->base) || !link->base->follows_browsers ||
        link->reference->has_unknown_base)
        return link->url;
    return whatwg_drop_scheme(link->url, scheme_name(link->base->url.text));
}

G_GNUC_NO_INLINE bool link_leans_on_base(const Link *link)
{
    if (!link->is_absolute)
        return link->form != BASEMAIL_REASON_FRAGMENT && link->form != BASEMAIL_REASON_EMPTY;

    /* Without the element, such a link would depend on the base around it. */
    Span scheme = scheme_name(link->url);
    return whatwg_drop_scheme(link->url, scheme).length < link->url.length;
}

static void append_with_scheme(const Link *link, Buffer *out)
{
    Span scheme = options_assumed_scheme(link->passage->call->options);
    size_t start = out->length;

    buffer_append(out, scheme);
    buffer_append(out, link->lacks);
    buffer_append(out, link->url);
    if (is_read_by_browsers(link->reference) && scheme_find(scheme)->class == SCHEME_WEB)
        whatwg_straighten_slashes(out, start);
}

bool link_append_url(const Link *link, Buffer *out)
{
    bool is_base_element = link->reference->role == ROLE_BASE;

    if (link->retargeted.changes != BASEMAIL_CHANGE_NONE) {
        buffer_append(out, link->retargeted.url);
    } else if (link->is_absolute) {
        Span rest = drop_redundant_scheme(link);

        if (rest.length < link->url.length && !url_is_absolute(rest, URL_RFC3986))
            base_append_resolved(link->base, rest, is_base_element, out);
        else
            buffer_append(out, link->url);
    } else if (link->lacks.length > 0) {
        append_with_scheme(link, out);
    } else if (link->resolves) {
        base_append_resolved(link->base, link->url, is_base_element, out);
    } else if (link->form == BASEMAIL_REASON_ADDRESS && link->target == NULL) {
        buffer_append(out, SPAN("mailto:"));
        buffer_append(out, link->url);
    } else {
        return false;
    }
    return true;
}
