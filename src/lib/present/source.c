#include "present/source.h"

#include "charset/to-utf8.h"
#include "mime/parameter.h"
#include "present/enriched.h"
#include "present/wingdings.h"
#include "url/split.h"

#define LONGEST_REMARK 2000

static void open_document(Source *source, Presentation *presentation, const Part *part)
{
    Document *document = &source->document;

    document_open(document, part, DOCUMENT_IN_UTF8, presentation->call);
    /* References are resolved here in any order, and PGP armour is looked for only forwards. */
    document->passage.armour.text = (Span){NULL, 0};
    source->presentation = presentation;
    source->part = part;
    source->text = document->view.text;
    source->is_html = entity_is_html(part->entity);
    source->xml = document->syntax == SYNTAX_XML;
    source->flowed = parameter_is_one_of(part->entity->parameters, SPAN("format"), "flowed");
    source->converted = buffer_new(presentation->call->memory);
    problems_check_body(&presentation->problems, &document->body);
}

void source_open(Source *source, Presentation *presentation, const Part *part)
{
    open_document(source, presentation, part);
    if (source->is_html ? wingdings_replace(source->text, source->xml, &source->converted)
                        : enriched_append_html(part->entity, source->text, &source->converted)) {
        source->text = buffer_span(&source->converted);
        source->is_html = true;
    }
}

void source_open_text(Source *source, Presentation *presentation, const Part *part, Span text,
                      TextOrigin origin)
{
    open_document(source, presentation, stand_in_init(&source->stand_in, part, text, origin));
}

void source_clear(Source *source)
{
    document_clear(&source->document);
    buffer_clear(&source->converted);
}

/* No stored byte changes, so the host may replace any link that does not lead to a part. */
static void ask_host(Source *source, const Referent *referent, Buffer *url)
{
    const LinkHook *hook = &source->presentation->call->options->link_hook;
    Describer *describer = &source->presentation->describer;
    BasemailReference reference;

    describer->part_number.length = 0;
    part_append_number(source->part, &describer->part_number);
    if (!describe_link(describer, source->part, &referent->link, &reference))
        return;
    reference.replaceable = referent->part == NULL;

    g_autofree char *answer = hook->replace(&reference, hook->data);
    if (answer == NULL || !reference.replaceable || strcmp(answer, reference.raw) == 0)
        return;
    url->length = 0;
    if (url_is_absolute(span_of_string(answer), URL_RFC3986))
        charset_append_utf8(url, charset_utf8(), span_of_string(answer));
}

Referent source_resolve(Source *source, const Reference *reference)
{
    Presentation *presentation = source->presentation;
    Buffer *url = &presentation->url;
    Referent referent;

    link_judge(&referent.link, reference, &source->document.passage, &presentation->reader);
    url->length = 0;
    if (!link_append_url(&referent.link, url) && span_starts(referent.link.url, SPAN("#")))
        buffer_append(url, referent.link.url);
    referent.part = link_find_target(&referent.link, source->part, presentation->call);
    if (presentation->call->options->link_hook.replace != NULL)
        ask_host(source, &referent, url);
    referent.url = buffer_span(url);
    return referent;
}

bool url_is_clickable(Span url)
{
    return span_in_list_nocase(url, "https://* http://* mailto:* tel:* sms:* ftp://* ftps://* "
                                    "news:* nntp://* gopher://* gemini://* irc://* ircs://* "
                                    "xmpp:* matrix:* sip:* geo:* webcal://* magnet:*");
}

/* Code, content and a place on the sender's own computer are of no use to copy. */
static bool is_worth_copying(Span url)
{
    Span scheme = url_split(url, URL_RFC3986).scheme;

    return scheme.length > strlen("c:") && url.length > scheme.length + 1 &&
           url.length <= LONGEST_REMARK &&
           !span_in_list_nocase(url, "javascript:* vbscript:* data:* blob:* about:* cid:* mid:* "
                                     "file:* mhtml:* thismessage:* view-source:* jar:*");
}

void source_append_remark(const Source *source, Span url, Span text, Buffer *out)
{
    Destination *destination = &source->presentation->destination;
    Span remark = SPAN("");

    if (url_is_clickable(url)) {
        destination_find(destination, url, text);
        remark = destination->warnings != 0 ? destination->host : remark;
    } else if (is_worth_copying(url) && !span_equal(span_trim(text), url)) {
        remark = url;
    }
    if (remark.length == 0)
        return;
    buffer_append(out, SPAN(" ("));
    buffer_append(out, remark);
    buffer_append(out, SPAN(")"));
}
