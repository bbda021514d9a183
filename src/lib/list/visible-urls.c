#include "list/visible-urls.h"

#include "bytes/search.h"
#include "scan/html/entities.h"

/* A URL shows one of these, even if its colon or its slashes are character references. */
static const Span signs[URL_SIGN_COUNT] = {
    SPAN_INIT("://"), SPAN_INIT("mailto:"), SPAN_INIT(":&#"), SPAN_INIT("&#58"), SPAN_INIT("&#x3a"),
};

static void pass_signs_before(VisibleUrls *urls, const char *position)
{
    const char *end = span_end(urls->reader.document);

    urls->first_sign = end;
    for (size_t i = 0; i < URL_SIGN_COUNT; i++) {
        if (urls->signs[i] == NULL || urls->signs[i] < position)
            urls->signs[i] = search_text_nocase(position, end, signs[i]);
        urls->first_sign = MIN(urls->first_sign, urls->signs[i]);
    }
}

void visible_urls_init(VisibleUrls *urls, Markup markup, const AsciiView *view)
{
    html_reader_init(&urls->reader, markup.text, markup.xml ? HTML_XML : 0);
    urls->rules = text_rules_for(view, SPAN(""), true);
    urls->last_link = markup.text.data;
    urls->is_in_link = false;
    memset((void *)urls->signs, 0, sizeof urls->signs);
    pass_signs_before(urls, markup.text.data);
}

static void scan_text(const VisibleUrls *urls, Span written, bool has_entities, const Sink *sink)
{
    g_auto(Buffer) storage = buffer_new(sink->memory);
    Unescaped text;

    unescape(&text, has_entities ? &entity_syntax : NULL, written, &storage);

    TextScanner scanner = text_scanner_new(text.text, urls->rules, sink);
    scanner.emitter.outer = &text;
    /* Character references are read only in a place that is an attribute. */
    scanner.emitter.reference.place = (Place){
        .language = LANGUAGE_HTML, .attribute = has_entities ? QUOTING_DOUBLE : QUOTING_NONE};
    scanner.emitter.reference.role = ROLE_HYPERLINK;
    text_scanner_scan_bare(&scanner, text.text);
}

/* A link that is left open ends with its table cell. */
static void follow_links(VisibleUrls *urls, const Token *token)
{
    if (token->kind != TOKEN_START_TAG && token->kind != TOKEN_END_TAG)
        return;

    unsigned traits = token->element->traits;
    if ((traits & TRAIT_HYPERLINK) && !(traits & TRAIT_NEVER_OPEN))
        urls->is_in_link = token->kind == TOKEN_START_TAG &&
                           html_attribute_value(token, SPAN("href")).data != NULL;
    else if (traits & TRAIT_TABLE_PART)
        urls->is_in_link = false;
}

static bool is_plain_link(const Reference *reference)
{
    const Token *tag = reference->tag;

    return reference->role == ROLE_HYPERLINK && reference->place.frames == 0 && tag != NULL &&
           !tag->foreign && !tag->inert && tag->reader->open.count == 0 &&
           !(tag->element->traits & TRAIT_NEVER_OPEN);
}

void visible_urls_scan_before(VisibleUrls *urls, const Reference *next, const Sink *sink)
{
    const char *end = span_end(urls->reader.document);
    Span raw = next != NULL ? next->raw : (Span){end, 0};

    if (urls->first_sign < raw.data && urls->reader.at < urls->last_link)
        html_reader_init(&urls->reader, span_between(urls->last_link, end), urls->reader.flags);
    while (urls->first_sign < raw.data) {
        bool is_shown = !urls->is_in_link && urls->reader.templates == 0;
        Token token;

        html_reader_next(&urls->reader, &token);
        if (is_shown && urls->first_sign < span_end(token.text_before))
            scan_text(urls, token.text_before, true, sink);
        if (is_shown && token.kind == TOKEN_START_TAG &&
            span_in_list_nocase(token.name, "textarea xmp plaintext"))
            scan_text(urls, token.content, span_equal_nocase(token.name, SPAN("textarea")), sink);
        follow_links(urls, &token);
        if (urls->first_sign < urls->reader.at)
            pass_signs_before(urls, urls->reader.at);
    }
    if (urls->first_sign < span_end(raw))
        pass_signs_before(urls, span_end(raw));
    if (next != NULL && is_plain_link(next))
        urls->last_link = next->tag->source.data;
}
