#include "rewrite/verdict.h"

#include "bytes/search.h"
#include "rewrite/guess.h"

static bool is_local_fragment(const Site *site, const Reference *reference, Span url)
{
    if (!span_starts(url, SPAN("#")) || reference->role == ROLE_BASE)
        return false;
    return reference->local_fragments ||
           (site->anchors != NULL && anchors_contain(site->anchors, span_skip(url, 1)));
}

/* Why @url is not a link to resolve under any base. */
static BasemailReason judge_form(const Site *site, const Reference *reference, Span url)
{
    Role role = reference->role;
    bool typed = role == ROLE_HYPERLINK || role == ROLE_PROSE || role == ROLE_LIST_ITEM;

    if (url.length == 0)
        return role == ROLE_HYPERLINK && !reference->local_fragments ? BASEMAIL_REASON_NONE
                                                                     : BASEMAIL_REASON_EMPTY;
    if (is_local_fragment(site, reference, url))
        return BASEMAIL_REASON_FRAGMENT;
    if (guess_is_template(url) || place_forbids_resolving(reference->place, url))
        return BASEMAIL_REASON_TEMPLATE;
    if (role == ROLE_LIST_ITEM && guess_is_address(url))
        return BASEMAIL_REASON_ADDRESS;
    if (typed && guess_is_host(url))
        return guess_is_address(url) ? BASEMAIL_REASON_ADDRESS : BASEMAIL_REASON_HOST;
    return BASEMAIL_REASON_NONE;
}

static BasemailReason judge_base(const Base *base)
{
    if (base == NULL)
        return BASEMAIL_REASON_NO_BASE;
    return base->usable ? BASEMAIL_REASON_NONE : BASEMAIL_REASON_SCHEME;
}

static BasemailReason judge_protection(Site *site, const Reference *reference)
{
    if (site->keep == BASEMAIL_REASON_NONE && site->armour.text.data != NULL &&
        armour_covers(&site->armour, reference->raw))
        return BASEMAIL_REASON_SIGNED;
    return site->keep;
}

static Tie judge_ties(const Site *site, const Finding *finding, bool stays)
{
    Span own = site->job->reading.written;

    if (site->related == NULL || finding->reference->role == ROLE_BASE)
        return (Tie){BASEMAIL_REASON_NONE, false};
    if (finding->reference->role == ROLE_LOCATION)
        return (Tie){related_check_location(site->related, own), true};
    return related_check_reference(site->related, site->job,
                                   (Span[]){finding->meaning->written, own},
                                   stays ? NULL : finding->base);
}

/* Whether a callback must leave the absolute @url alone. */
static bool is_fixed(Site *site, const Reference *reference, Span url)
{
    return judge_protection(site, reference) != BASEMAIL_REASON_NONE ||
           (site->related != NULL && related_has_location(site->related, site->job, url));
}

void verdict_reach(Site *site, Finding *finding)
{
    const Reference *reference = finding->reference;
    const Base *base = finding->base;
    Span url = finding->meaning->url;

    if (url_is_absolute(url, base != NULL ? base->url.rules : URL_RFC3986)) {
        finding->action = BASEMAIL_ACTION_ABSOLUTE;
        finding->fixed = site->job->visitor.replace == NULL || is_fixed(site, reference, url);
        return;
    }

    BasemailReason protection = judge_protection(site, reference);
    BasemailReason reason = judge_form(site, reference, url);

    if (reason == BASEMAIL_REASON_NONE)
        reason = judge_base(base);
    finding->resolvable = reason == BASEMAIL_REASON_NONE;
    if (reason == BASEMAIL_REASON_NONE)
        reason = protection;

    Tie tie = judge_ties(site, finding, reason != BASEMAIL_REASON_NONE);
    finding->reason = reason != BASEMAIL_REASON_NONE ? reason : tie.keep;
    finding->action =
        finding->reason == BASEMAIL_REASON_NONE ? BASEMAIL_ACTION_RESOLVED : BASEMAIL_ACTION_KEPT;
    finding->fixed = protection != BASEMAIL_REASON_NONE || tie.tied;
}
