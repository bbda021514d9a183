#include "walk/links.h"

#include "judge/read-back.h"
#include "mime/field.h"
#include "scan/header-items.h"
#include "scan/text/text.h"

/* One passage being scanned. */
typedef struct {
    LinkFinder *finder;
    const Part *part;
    Passage *passage;
    const char *base_href; /* where the value of the base element that counts starts */
    bool has_named_reason; /* some link was kept for the reason that the whole passage has */
} Scan;

FLATTENED static void judge_reference(const Reference *reference, void *data)
{
    Scan *scan = data;
    LinkFinder *finder = scan->finder;
    Consumer *consumer = finder->consumer;
    bool is_base = reference->role == ROLE_BASE;
    bool wants_absolute = consumer->wants_absolute && !is_base;
    Link link;

    /* No escape can take a scheme away, so most references need not be decoded. */
    if ((!wants_absolute && url_is_absolute(reference->raw, URL_RFC3986)) ||
        (is_base && reference->raw.data != scan->base_href) || !call_may_go_on(finder->call))
        return;
    /* Only now is it known whether a field that looked like a base is one. */
    if (UNLIKELY(scope_base(&scan->part->scope) == NULL) &&
        !links_are_wanted(finder, scan->passage->own_base != NULL))
        return;
    link_judge(&link, reference, scan->passage, &finder->reader);
    scan->has_named_reason |= link.reason == scan->passage->keep;
    if ((wants_absolute || link.action != BASEMAIL_ACTION_ABSOLUTE) &&
        !call_has_failed(finder->call))
        consumer->link(consumer, scan->part, &link);
}

/* What could not be decoded may hold references too, so one empty link stands for them. */
static void add_link_for_damage(const Scan *scan)
{
    Passage *passage = scan->passage;

    if ((passage->keep != BASEMAIL_REASON_ENCODING && passage->keep != BASEMAIL_REASON_CHARSET) ||
        scan->has_named_reason || !base_is_usable(passage_base(passage)) ||
        call_has_failed(scan->finder->call))
        return;

    Span nothing = {span_end(passage->view->text), 0};
    Reference reference = {.raw = nothing, .name = SPAN("body"), .place.language = LANGUAGE_TEXT};
    Link link = {&reference,
                 passage,
                 passage_base(passage),
                 .url = nothing,
                 .action = BASEMAIL_ACTION_KEPT,
                 .reason = passage->keep};

    scan->finder->consumer->link(scan->finder->consumer, scan->part, &link);
}

static Language language_of(Syntax syntax)
{
    static const Language languages[] = {
        [SYNTAX_TEXT] = LANGUAGE_TEXT,         [SYNTAX_FEED_TEXT] = LANGUAGE_MARKDOWN,
        [SYNTAX_MARKDOWN] = LANGUAGE_MARKDOWN, [SYNTAX_URI_LIST] = LANGUAGE_URI_LIST,
        [SYNTAX_CSS] = LANGUAGE_CSS,           [SYNTAX_HTML] = LANGUAGE_HTML,
        [SYNTAX_XML] = LANGUAGE_HTML,
    };

    return languages[syntax];
}

static void scan_as_document(const void *data, Span text, const Sink *sink)
{
    Document with_text = *(const Document *)data;

    with_text.view.text = text;
    document_scan(&with_text, true, sink);
}

void links_find_in_document(LinkFinder *finder, Document *document)
{
    Consumer *consumer = finder->consumer;
    Scan scan = {finder, document->part, &document->passage, document->base_href, false};

    if (!links_are_wanted(finder, document->own_base != NULL ||
                                      scope_may_have_base(&document->part->scope)))
        return;

    Proofs proofs = {language_of(document->syntax), scan_as_document, .data = document};

    document->passage.proofs = &proofs;
    document_scan(document, consumer->wants_absolute,
                  &(Sink){judge_reference, &scan, .memory = finder->call->memory});
    add_link_for_damage(&scan);
    if (consumer->end_document != NULL && !call_has_failed(finder->call))
        consumer->end_document(consumer, document);
    document->passage.proofs = NULL;
    proofs_clear(&proofs);
}

/* How the text of a field is to be read. */
typedef struct {
    Span field;
    HeaderKind kind;
    bool is_one_reference;
    const HeaderUrl *encoded_url; /* unless NULL, the text is its decoded form and not the field */
} FieldSyntax;

static void scan_as_field(const void *data, Span text, const Sink *sink)
{
    const FieldSyntax *syntax = data;
    const HeaderUrl *encoded = syntax->encoded_url;

    if (!syntax->is_one_reference) {
        header_scan(field_name(syntax->field), encoded != NULL ? text : field_value(text),
                    syntax->kind, sink);
        return;
    }

    Reference reference =
        encoded != NULL ? encoded->reference : header_single_url(text, syntax->kind);
    if (encoded != NULL)
        reference.raw = text;
    sink->found(&reference, sink->data);
}

/* A field is @unreadable if it has encoded-words that cannot be decoded. */
static void scan_field_as(LinkFinder *finder, const Part *part, FieldSyntax syntax, bool unreadable)
{
    Call *call = finder->call;
    Consumer *consumer = finder->consumer;
    const HeaderUrl *encoded = syntax.encoded_url;
    AsciiView view = ascii_view_of_utf8(encoded != NULL ? encoded->reference.raw : syntax.field);
    Proofs proofs = {LANGUAGE_HEADER, scan_as_field, .data = &syntax,
                     .is_plain_field = !span_has_text(view.text, SPAN("=?")) &&
                                       !span_has_text(view.text, SPAN("?="))};
    Passage passage = {.call = call,
                       .view = &view,
                       .own_base = scope_base(&part->scope),
                       .keep = part->protection.reason,
                       .proofs = &proofs};
    Scan scan = {finder, part, &passage, NULL, false};

    if (syntax.kind == HEADER_LOCATION) {
        passage.own_base = scope_location_base(&part->scope);
        passage.related = part->related;
    } else if (scope_would_obey(&part->scope, call->options, syntax.field)) {
        passage.own_base = NULL;
        passage.keep = BASEMAIL_REASON_NO_BASE;
    }
    if (unreadable)
        passage.keep = BASEMAIL_REASON_CHARSET;
    scan_as_field(&syntax, view.text, &(Sink){judge_reference, &scan, .memory = call->memory});
    if (consumer->end_field != NULL && !call_has_failed(call))
        consumer->end_field(consumer, part, (ScannedField){syntax.field, encoded});
    proofs_clear(&proofs);
}

static void scan_field(LinkFinder *finder, const Part *part, Span field, HeaderKind kind)
{
    if (kind == HEADER_OTHER ||
        (header_kind_has_items(kind) && !header_has_encoded_items(field_value(field)))) {
        scan_field_as(finder, part, (FieldSyntax){field, kind, false, NULL}, false);
        return;
    }

    g_auto(HeaderUrl) url;
    header_url_init(&url, finder->call, field, kind);

    /* Where the items of an unreadable field end is not known, so its value stands for them. */
    FieldSyntax syntax = {field, kind, !header_kind_has_items(kind) || url.encoded.length == 0,
                          url.encoded.length > 0 ? &url : NULL};
    scan_field_as(finder, part, syntax, url.unreadable);
}

ALWAYS_INLINE HeaderKind classify(const BasemailOptions *options, Span field)
{
    HeaderKind kind = header_kind(field);

    return kind == HEADER_OTHER && options->url_headers != NULL &&
                   names_contain(options->url_headers, field_name(field))
               ? HEADER_URL
               : kind;
}

/* False if it is plain to see that the field at @index, of this @kind, has no wanted link. */
static bool is_worth_scanning(const LinkFinder *finder, const Entity *entity, size_t index,
                              HeaderKind kind)
{
    Span field = entity_field_at(entity, index);

    if (header_kind_has_items(kind))
        return finder->consumer->wants_absolute || header_may_have_relative_items(field);
    return kind != HEADER_OTHER || (field_set_has(entity->bracketed, index) &&
                                    search_text_nocase(field.data, span_end(field),
                                                       TEXT_WRAPPER_OPENING) < span_end(field));
}

void links_find_in_header(LinkFinder *finder, const Part *part)
{
    const BasemailOptions *options = finder->call->options;
    const Entity *entity = part->entity;
    /* A Base field has a wrapper as a rule, but is untouchable. */
    FieldSet bracketed = entity->bracketed & ~field_set_of((size_t)entity->known[FIELD_BASE] - 1);
    FieldSet fields = options->url_headers != NULL ? ~(FieldSet)0 : entity->linking | bracketed;

    if (!links_are_wanted(finder, scope_may_have_base(&part->scope)))
        return;
    for (size_t i = 0; (i = field_set_next(fields, i)) < entity->field_count; i++) {
        Span field = entity_field_at(entity, i);
        HeaderKind kind = classify(options, field);

        if (is_worth_scanning(finder, entity, i, kind))
            scan_field(finder, part, field, kind);
    }
}
