#include "rewrite/site.h"

#include "rewrite/edit.h"
#include "rewrite/report.h"
#include "rewrite/verdict.h"

/* Reads @reference into job->reading. Returns that, or another Reading if UTF-8 would differ. */
static Reading *read_reference(const Site *site, const Reference *reference)
{
    Job *job = site->job;

    reading_decode(&job->reading, reference->raw, reference->place);
    if (ascii_view_is_plain(site->view, reference->raw))
        return &job->reading;
    meaning_read(&job->meaning, site->view, reference);
    return &job->meaning.reading;
}

static Finding examine(Site *site, const Reference *reference, const Base *base)
{
    Language language = reference->place.language;
    Reading *meaning = read_reference(site, reference);
    if (base != NULL && base->web && (language == LANGUAGE_HTML || language == LANGUAGE_CSS)) {
        reading_straighten_slashes(&site->job->reading);
        reading_straighten_slashes(meaning);
    }

    Finding finding = {.reference = reference, .base = base, .meaning = meaning};
    verdict_reach(site, &finding);
    return finding;
}

/* To a browser, "http:g" under an http base is relative. */
static bool leans_on_base(const Finding *finding)
{
    Span url = finding->meaning->url;

    if (finding->action != BASEMAIL_ACTION_ABSOLUTE)
        return finding->action == BASEMAIL_ACTION_KEPT && finding->resolvable;

    Span scheme = url_scheme(url, URL_RFC1808);
    return span_in_list_nocase(scheme, "http: https: ftp:") &&
           url_net_loc(span_skip(url, scheme.length)).length == 0;
}

static void act(Site *site, const Finding *finding)
{
    Job *job = site->job;
    g_autofree char *replacement = NULL;

    if ((job->visitor.on_reference != NULL || job->visitor.replace != NULL) &&
        !report_reference(site, finding, &replacement))
        return;
    if (replacement != NULL) {
        job->counts[BASEMAIL_REASON_NONE]++;
        edit_replace(job, finding->reference, replacement, site->edits);
    } else if (finding->action != BASEMAIL_ACTION_ABSOLUTE) {
        job->counts[finding->reason]++;
        if (finding->action == BASEMAIL_ACTION_RESOLVED && job->editing)
            edit_resolve(job, finding->reference, finding->base, site->edits);
    }
}

static void handle_base_element(Site *site, const Reference *reference)
{
    if (site->edits == NULL) {
        site->base_needed |= armour_covers(&site->armour, reference->whole);
    } else if (site->strip_base) {
        edit_remove_attribute(reference, site->edits);
    } else if (reference->raw.data == site->base_href) {
        Finding finding = examine(site, reference, site->outer_base);

        if (finding.action != BASEMAIL_ACTION_ABSOLUTE)
            act(site, &finding);
    }
}

static void handle_reference(const Reference *reference, void *data)
{
    Site *site = data;
    bool surveying = site->edits == NULL;

    if (job_has_failed(site->job))
        return;
    if (reference->role == ROLE_BASE) {
        handle_base_element(site, reference);
        return;
    }
    /* No escape can take a scheme away, so most references need not be decoded. */
    if (!surveying && !job_is_listening(site->job) && url_is_absolute(reference->raw, URL_RFC3986))
        return;

    Finding finding = examine(site, reference, site->base);
    if (surveying)
        site->base_needed |= leans_on_base(&finding);
    else
        act(site, &finding);
}

Sink site_sink(Site *site)
{
    return (Sink){handle_reference, site, &site->job->memory};
}
