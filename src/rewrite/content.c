#include "rewrite/content.h"

#include "mime/parameter.h"
#include "rewrite/site.h"
#include "scan/css.h"
#include "scan/markdown.h"
#include "url/scheme.h"

static const struct {
    Span type;
    Span subtype;
    Syntax syntax;
} media_types[] = {
    {SPAN_INIT("text"), SPAN_INIT("plain"), SYNTAX_TEXT},
    {SPAN_INIT("text"), SPAN_INIT("html"), SYNTAX_HTML},
    {SPAN_INIT("text"), SPAN_INIT("css"), SYNTAX_CSS},
    {SPAN_INIT("text"), SPAN_INIT("markdown"), SYNTAX_MARKDOWN},
    {SPAN_INIT("text"), SPAN_INIT("x-markdown"), SYNTAX_MARKDOWN},
    {SPAN_INIT("text"), SPAN_INIT("uri-list"), SYNTAX_URI_LIST},
    {SPAN_INIT("application"), SPAN_INIT("xhtml+xml"), SYNTAX_XML},
    {SPAN_INIT("image"), SPAN_INIT("svg+xml"), SYNTAX_XML},
};

static Syntax find_syntax(const Entity *entity)
{
    for (size_t i = 0; i < G_N_ELEMENTS(media_types) && entity->encoding != ENCODING_UNKNOWN; i++) {
        if (span_equal_nocase(entity->subtype, media_types[i].subtype) &&
            span_equal_nocase(entity->type, media_types[i].type))
            return media_types[i].syntax;
    }
    return SYNTAX_NONE;
}

static bool is_markup(Syntax syntax)
{
    return syntax == SYNTAX_HTML || syntax == SYNTAX_XML;
}

static Markup markup_of(const Content *content, Span text)
{
    return (Markup){text, content->syntax == SYNTAX_XML};
}

static void open_view(Content *content, const Entity *entity)
{
    Span text = content->body.content;
    Span label = parameter_find(entity->parameters, SPAN("charset"), &content->decoded_label);

    if (label.length == 0 && is_markup(content->syntax))
        label = html_find_charset(markup_of(content, text));
    const Charset *charset = charset_of_text(text, charset_by_label(label));
    ascii_view_init(&content->view, text, charset != NULL ? charset : charset_undeclared(),
                    &content->job->memory);
}

static void find_own_base(Content *content)
{
    Job *job = content->job;
    const Base *outer = content->scope->base;
    Reference element;

    if (!html_find_base(markup_of(content, content->view.text), &element))
        return;

    Span url = meaning_read(&job->meaning, &content->view, &element);
    Span scheme = scheme_name(url);
    if (scheme.length > 0 ? scheme_classify(scheme) == SCHEME_WEB : outer != NULL && outer->web)
        reading_straighten_slashes(&job->meaning.reading);

    content->base_href = element.raw.data;
    content->own_base = base_new(job, job->meaning.reading.url, BASEMAIL_SOURCE_CONTENT, outer);
    if (content->own_base != NULL)
        content->base = content->own_base;
}

void content_open(Content *content, Job *job, const Entity *entity, const Scope *scope, bool always)
{
    Syntax syntax = find_syntax(entity);

    content->job = job;
    content->scope = scope;
    content->parameters = entity->parameters;
    content->base = scope->base;
    content->own_base = NULL;
    content->base_href = NULL;
    content->decoded_label = NULL;
    content->syntax = always || scope->base != NULL || is_markup(syntax) ? syntax : SYNTAX_NONE;
    if (content->syntax == SYNTAX_NONE)
        return;
    body_decode(&content->body, entity, &job->memory);
    open_view(content, entity);
    content->anchors = anchors_new(&content->view, syntax == SYNTAX_XML, &job->memory);
    if (is_markup(syntax))
        find_own_base(content);
}

void content_clear(Content *content)
{
    if (content->syntax == SYNTAX_NONE)
        return;
    anchors_clear(&content->anchors);
    ascii_view_clear(&content->view);
    body_clear(&content->body);
    g_free(content->own_base);
    g_free(content->decoded_label);
}

static BasemailReason find_protection(const Content *content)
{
    if (content->scope->keep != BASEMAIL_REASON_NONE)
        return content->scope->keep;
    if (content->scope->attached)
        return BASEMAIL_REASON_ATTACHMENT;
    if (content->body.doubtful)
        return BASEMAIL_REASON_ENCODING;
    return content->view.findings.damaged ? BASEMAIL_REASON_CHARSET : BASEMAIL_REASON_NONE;
}

static Site site_of(Content *content, Related *related, Edits *edits)
{
    return (Site){
        .job = content->job,
        .view = &content->view,
        .base = content->base,
        .outer_base = content->scope->base,
        .keep = find_protection(content),
        .related = related,
        .edits = edits,
        .armour.text = content->view.text,
        .anchors = is_markup(content->syntax) ? &content->anchors : NULL,
        .base_href = content->base_href,
    };
}

static void scan(const Content *content, Site *site)
{
    Sink sink = site_sink(site);
    Span text = content->view.text;
    bool bare = job_is_listening(content->job);

    if (content->syntax == SYNTAX_TEXT)
        text_scan(text, text_rules_for(content->parameters, bare), &sink);
    else if (content->syntax == SYNTAX_MARKDOWN)
        markdown_scan(text, MARKDOWN_COMMONMARK, (TextRules){.bare = bare}, &sink);
    else if (content->syntax == SYNTAX_URI_LIST)
        uri_list_scan(text, &sink);
    else if (content->syntax == SYNTAX_CSS)
        css_scan(text, &sink);
    else
        html_scan(markup_of(content, text), &sink);
}

bool content_survey(Content *content, Related *related)
{
    if (content->syntax == SYNTAX_NONE)
        return false;

    Site site = site_of(content, related, NULL);
    scan(content, &site);
    return site.base_needed;
}

void content_apply_edits(Job *job, Body *body, Edits *edits, Edits *out)
{
    if (job->editing && !job_has_failed(job) && !body_apply_edits(body, edits, out))
        job_fail(job, BASEMAIL_ERROR_UNSUPPORTED,
                 "the text after a base64 part would be read as data");
}

void content_rewrite(Content *content, Related *related, Edits *out)
{
    Job *job = content->job;

    if (content->syntax == SYNTAX_NONE || (content->base == NULL && !job_is_listening(job)))
        return;

    g_auto(Edits) edits = edits_new(&job->memory);
    Site site = site_of(content, related, &edits);
    size_t counted = job->counts[site.keep];

    site.strip_base = job->options->strip_base && base_is_usable(content->own_base) &&
                      site.keep == BASEMAIL_REASON_NONE && !content_survey(content, related);
    scan(content, &site);
    /* What could not be decoded may hold references too, and must not pass without a trace. */
    if (site.keep >= BASEMAIL_REASON_ENCODING && base_is_usable(content->base) &&
        job->counts[site.keep] == counted)
        job->counts[site.keep]++;
    if (edits_count(&edits) > 0 && !job_has_failed(job)) {
        ascii_view_translate_edits(&content->view, &edits);
        content_apply_edits(job, &content->body, &edits, out);
    }
}
