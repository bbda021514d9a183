#include "judge/verdict.h"

#include "url/not-urls.h"
#include "url/scheme.h"
#include "url/whatwg.h"

void link_reader_init(LinkReader *reader, Memory *memory)
{
    reading_init(&reader->own, memory);
    utf8_reading_init(&reader->utf8, memory);
}

void link_reader_clear(LinkReader *reader)
{
    reading_clear(&reader->own);
    utf8_reading_clear(&reader->utf8);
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

/* Reads the reference in its own bytes. Returns that reading, or another if UTF-8 would differ. */
static const Reading *read_link(const Link *link, LinkReader *reader)
{
    const Reference *reference = link->reference;

    reading_decode(&reader->own, reference->raw, reference->place);
    if (!reading_has_escapes(&reader->own))
        return &reader->own;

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

/* Why the link is not one to resolve under any base. */
static BasemailReason judge_form(const Link *link)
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
    if (looks_like_template(url) || place_forbids_resolving(reference->place, url))
        return BASEMAIL_REASON_TEMPLATE;
    if (role == ROLE_LIST_ITEM && looks_like_address(url))
        return BASEMAIL_REASON_ADDRESS;
    if (typed && looks_like_host(url))
        return looks_like_address(url) ? BASEMAIL_REASON_ADDRESS : BASEMAIL_REASON_HOST;
    return BASEMAIL_REASON_NONE;
}

/* Why the link cannot be resolved against its base. */
static BasemailReason judge_under_base(Link *link)
{
    const Base *base = link->base;

    if (base == NULL)
        return BASEMAIL_REASON_NO_BASE;
    link->resolves = base_is_usable(base) || base->is_assumed;
    if (!base_is_usable(base))
        return base->refusal;
    if (base->has_uncertain_query && (link->url.length == 0 || *link->url.data == '#'))
        return BASEMAIL_REASON_CHARSET;
    /* The reference is relative in UTF-8 but not in its own bytes, if those do not convert. */
    if (link->own->url.data != link->url.data && url_is_absolute(link->own->url, base->url.rules))
        return BASEMAIL_REASON_CHARSET;
    if (place_forbids_base(link->reference->place, base->url.text))
        return BASEMAIL_REASON_TEMPLATE;
    return base_needs_respelling(base, link->url, link->reference->role == ROLE_BASE)
               ? BASEMAIL_REASON_AMBIGUOUS
               : BASEMAIL_REASON_NONE;
}

/* Notes whether all that the link lacks is a scheme. An absolute location would become a base. */
static bool lacks_only_scheme(Link *link, BasemailReason reason)
{
    if (reason == BASEMAIL_REASON_HOST)
        link->lacks = SPAN("://");
    else if (reason == BASEMAIL_REASON_NO_BASE && link->base == NULL &&
             link->reference->role != ROLE_LOCATION && url_net_loc(link->url).length > 2)
        link->lacks = SPAN(":");
    return link->lacks.length > 0;
}

BasemailReason link_protection(const Link *link)
{
    Passage *passage = link->passage;

    if (passage->keep == BASEMAIL_REASON_NONE && passage->armour.text.data != NULL &&
        armour_covers(&passage->armour, link->reference->raw))
        return BASEMAIL_REASON_SIGNED;
    return passage->keep;
}

static Tie judge_ties(const Link *link, const Reading *utf8, bool stays)
{
    Related *related = link->passage->related;

    if (related == NULL || link->reference->role == ROLE_BASE)
        return (Tie){NULL, BASEMAIL_REASON_NONE};
    if (link->reference->role == ROLE_LOCATION)
        return (Tie){NULL, related_check_location(related, link->own->written)};
    return related_tie_reference(related, (Span[]){utf8->written, link->own->written},
                                 link->resolves ? link->base : NULL, stays);
}

void link_judge(Link *link, const Reference *reference, Passage *passage, LinkReader *reader)
{
    const Base *base = reference->role == ROLE_BASE ? passage->outer_base : passage->base;

    *link = (Link){.reference = reference,
                   .passage = passage,
                   .base = base,
                   .own = &reader->own,
                   .action = BASEMAIL_ACTION_ABSOLUTE};

    const Reading *utf8 = read_link(link, reader);
    link->url = utf8->url;
    if (url_is_absolute(link->url, base != NULL ? base->url.rules : URL_RFC3986))
        return;

    BasemailReason reason = judge_form(link);
    if (reason == BASEMAIL_REASON_NONE)
        reason = judge_under_base(link);
    if (lacks_only_scheme(link, reason) && passage->options->default_scheme != NULL)
        reason = BASEMAIL_REASON_NONE;
    if (reason == BASEMAIL_REASON_NONE)
        reason = link_protection(link);

    Tie tie = judge_ties(link, utf8, reason != BASEMAIL_REASON_NONE);
    link->target = tie.target;
    link->reason = reason != BASEMAIL_REASON_NONE ? reason : tie.keep;
    link->action =
        link->reason == BASEMAIL_REASON_NONE ? BASEMAIL_ACTION_RESOLVED : BASEMAIL_ACTION_KEPT;

    /* The name of a part is no host, and a Content-ID is no URL at all. */
    if (tie.target != NULL)
        link->lacks.length = 0;
    link->resolves &= tie.keep != BASEMAIL_REASON_CONTENT_ID;
}

/* To a browser, "http:g" under an http base is relative. This is the "g", or else the whole URL. */
static Span drop_redundant_scheme(const Link *link)
{
    if (!base_is_usable(link->base) || !link->base->follows_browsers ||
        link->reference->has_unknown_base)
        return link->url;
    return whatwg_drop_scheme(link->url, scheme_name(link->base->url.text));
}

bool link_leans_on_base(const Link *link)
{
    if (link->action != BASEMAIL_ACTION_ABSOLUTE)
        return link->reason != BASEMAIL_REASON_FRAGMENT && link->reason != BASEMAIL_REASON_EMPTY;

    /* Without the element, such a link would depend on the base around it. */
    Span scheme = scheme_name(link->url);
    return whatwg_drop_scheme(link->url, scheme).length < link->url.length;
}

static void append_with_scheme(const Link *link, Buffer *out)
{
    Span scheme = options_assumed_scheme(link->passage->options);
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

    if (link->action == BASEMAIL_ACTION_ABSOLUTE) {
        Span rest = drop_redundant_scheme(link);

        if (rest.length < link->url.length && !url_is_absolute(rest, URL_RFC3986))
            base_append_resolved(link->base, rest, is_base_element, out);
        else
            buffer_append(out, link->url);
    } else if (link->lacks.length > 0) {
        append_with_scheme(link, out);
    } else if (link->resolves) {
        base_append_resolved(link->base, link->url, is_base_element, out);
    } else {
        return false;
    }
    return true;
}
