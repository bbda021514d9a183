#include "walk/document.h"

#include "mime/parameter.h"
#include "scan/css/css.h"
#include "scan/html/declared-charset.h"
#include "scan/markdown/markdown.h"

const Charset *content_charset(const Part *part, Span content, const Charset *override)
{
    const Charset *charset = charset_of_text(
        content, override != NULL ? override : parameters_charset(part->entity->parameters));
    Syntax syntax = part->syntax;
    bool may_declare = syntax_is_markup(syntax) || syntax == SYNTAX_CSS;

    if (charset != NULL && !(may_declare && charset_is_silent_on(charset, content)))
        return charset;
    if (syntax_is_markup(syntax))
        charset = markup_declared_charset((Markup){content, syntax == SYNTAX_XML});
    else if (syntax == SYNTAX_CSS)
        charset = css_declared_charset(content);
    return charset != NULL ? charset : charset_undeclared();
}

/* A browser writes the query of a URL in the charset of its document, and we write UTF-8. */
static bool has_uncertain_query(const Document *document, Span url)
{
    const Charset *charset = document->view.charset;

    return charset->family != CHARSET_UTF_8 && !charset_is_wide(charset) &&
           !span_is_ascii(url_split(url, URL_RFC3986).query);
}

static void find_own_base(Document *document, Call *call)
{
    Reference element;

    if (!html_find_base(document_markup(document), &element))
        return;

    g_auto(Utf8Reading) utf8;
    utf8_reading_init(&utf8, call->memory);

    Span url = utf8_reading_decode(&utf8, &document->view, &element);
    document->base_href = element.raw.data;
    document->own_base =
        base_new(call, url, BASEMAIL_SOURCE_CONTENT, scope_base(&document->part->scope));
    if (document->own_base != NULL)
        document->own_base->has_uncertain_query = has_uncertain_query(document, url);
}

static BasemailReason find_reason_to_keep(const Document *document)
{
    Protection protection = document->part->protection;

    if (protection.reason != BASEMAIL_REASON_NONE)
        return protection.reason;
    if (protection.is_attached_file)
        return BASEMAIL_REASON_ATTACHMENT;
    if (document->body.doubtful)
        return BASEMAIL_REASON_ENCODING;
    return document->view.findings.damaged ? BASEMAIL_REASON_CHARSET : BASEMAIL_REASON_NONE;
}

void document_open(Document *document, const Part *part, DocumentForm form, Call *call)
{
    Syntax syntax = part->syntax;

    document->part = part;
    document->syntax = syntax;
    document->own_base = NULL;
    document->base_href = NULL;
    body_decode(&document->body, part->entity, call->memory);
    (form == DOCUMENT_IN_UTF8 ? ascii_view_init_utf8 : ascii_view_init)(
        &document->view, document->body.content,
        content_charset(part, document->body.content,
                        part->is_in_utf8 ? NULL : call->options->charset),
        call->memory);
    document->anchors = anchors_new(&document->view, syntax == SYNTAX_XML, call->memory);
    if (syntax_is_markup(syntax))
        find_own_base(document, call);

    document->passage = (Passage){
        .call = call,
        .view = &document->view,
        .own_base = document->own_base,
        .scope = &part->scope,
        .keep = find_reason_to_keep(document),
        .related = part->related,
        .armour.text = document->view.text,
        .anchors = syntax_is_markup(syntax) ? &document->anchors : NULL,
    };
}

void document_clear(Document *document)
{
    anchors_clear(&document->anchors);
    ascii_view_clear(&document->view);
    body_clear(&document->body);
    g_free(document->own_base);
}

static TextRules rules_of_text(const Document *document, bool bare_urls)
{
    return text_rules_for(&document->view, document->part->entity->parameters, bare_urls);
}

void document_scan(const Document *document, bool wants_absolute, const Sink *sink)
{
    Span text = document->view.text;

    switch (document->syntax) {
    case SYNTAX_TEXT:
        text_scan(text, rules_of_text(document, wants_absolute), sink);
        break;
    case SYNTAX_FEED_TEXT:
        markdown_scan(text, MARKDOWN_HTML2TEXT, rules_of_text(document, wants_absolute), sink);
        break;
    case SYNTAX_MARKDOWN:
        markdown_scan(text, MARKDOWN_COMMONMARK, rules_of_text(document, wants_absolute), sink);
        break;
    case SYNTAX_URI_LIST:
        uri_list_scan(text, sink);
        break;
    case SYNTAX_CSS:
        css_scan(text, sink);
        break;
    case SYNTAX_HTML:
    case SYNTAX_XML:
        (wants_absolute ? html_scan : html_scan_relative)(document_markup(document), sink);
        break;
    case SYNTAX_NONE:
        break;
    }
}
