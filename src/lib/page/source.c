#include "page/source.h"

#include "scan/text/text.h"

void source_open(Source *source, Page *page, const Part *part)
{
    Document *document = &source->document;

    document_open(document, part, DOCUMENT_IN_UTF8, page->call);
    /* References are resolved here in any order, and PGP armour is looked for only forwards. */
    document->passage.armour.text = (Span){NULL, 0};
    source->page = page;
    source->part = part;
    source->text = document->view.text;
    source->xml = document->syntax == SYNTAX_XML;
    page_check_body(page, &document->body);
}

void source_clear(Source *source)
{
    document_clear(&source->document);
}

Destination source_resolve(Source *source, const Reference *reference)
{
    Page *page = source->page;
    Link link;

    link_judge(&link, reference, &source->document.passage, &page->reader);
    page->url.length = 0;
    if (!link_append_url(&link, &page->url) && span_starts(link.url, SPAN("#")))
        buffer_append(&page->url, link.url);
    return (Destination){buffer_span(&page->url),
                         link_find_target(&link, source->part, page->call)};
}

void source_scan_text(const Source *source, const Sink *sink)
{
    Syntax syntax = source->document.syntax;

    if (syntax != SYNTAX_NONE && syntax != SYNTAX_CSS && !syntax_is_markup(syntax))
        document_scan(&source->document, true, sink);
    else
        text_scan(source->text, (TextRules){.bare = true}, sink);
}

bool entity_is(const Entity *entity, const char *type, const char *subtypes)
{
    return span_equal_nocase(entity->type, span_of_string(type)) &&
           span_in_list_nocase(entity->subtype, subtypes);
}

bool entity_is_html(const Entity *entity)
{
    return entity_is(entity, "text", "html x-amp-html") ||
           entity_is(entity, "application", "xhtml+xml");
}
