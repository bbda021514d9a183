/*
 * Any input gives a page of valid UTF-8 within the growth limit, with nothing in it that acts.
 * Gumbo reads the page, so that a mistake of our own tokenizer cannot hide itself.
 */
#include "bytes/search.h"
#include "target.h"

#include <basemail.h>
#include <gumbo.h>

#define GROWTH ((size_t)256 << 10)
#define FRAME_URL "data:text/html;charset=utf-8;base64,"
#define SHEET_URL "data:text/css;charset=utf-8;base64,"

typedef struct {
    bool remote;
    size_t policies;
} Findings;

static void check_document(Span page, bool remote);
static void check_css(Span css, bool remote);

static void check_decoded(Span url, const char *start, void (*check)(Span, bool), bool remote)
{
    g_autofree char *text = g_strndup(url.data + strlen(start), url.length - strlen(start));
    gsize length = 0;

    if (*text != '\0')
        g_base64_decode_inplace(text, &length);
    check((Span){text, length}, remote);
}

static void check_resource(Span url, bool remote)
{
    g_assert_false(span_has(url, '#'));
    g_assert_true(span_in_list_nocase(url,
                                      "data:, data:image/* data:font/* data:audio/* "
                                      "data:video/* data:text/plain* data:application/pdf* "
                                      "data:application/zip* data:application/octet-stream*") ||
                  (remote && span_in_list_nocase(url, "http://* https://*")));
}

/* This needs no tokenizer: wherever the text "url(" stands, a harmless URL must follow. */
static void check_css(Span css, bool remote)
{
    const char *end = span_end(css);

    for (const char *at = css.data; (at = search_text_nocase(at, end, SPAN("url("))) < end;) {
        at += strlen("url(");
        g_assert_true(at < end && *at == '"');

        Span url = span_between(at + 1, search_byte(at + 1, end, '"'));
        if (span_starts(url, SPAN(SHEET_URL)))
            check_decoded(url, SHEET_URL, check_css, remote);
        else if (!span_starts(url, SPAN("#")))
            check_resource(url, remote);
    }
}

static void check_srcset(const char *value, bool remote)
{
    g_auto(GStrv) candidates = g_strsplit(value, ", ", -1);

    for (char **each = candidates; *each != NULL; each++)
        check_resource((Span){*each, strcspn(*each, " ")}, remote);
}

static void check_attribute(Span element, const GumboAttribute *attribute, bool remote)
{
    Span name = span_of_string(attribute->name);
    Span value = span_of_string(attribute->value);
    bool is_href = span_in_list_nocase(name, "href xlink:href");

    g_assert_false(
        span_in_list_nocase(name, "on* action formaction ping popover* data attributename"));
    if (span_equal(name, SPAN("srcdoc")))
        check_document(value, remote);
    else if (span_equal(name, SPAN("src")) && span_equal_nocase(element, SPAN("iframe")))
        check_decoded(value, FRAME_URL, check_document, remote);
    else if (span_in_list_nocase(name, "style fill stroke filter mask clip-path marker-*"))
        check_css(value, remote);
    else if (span_equal(name, SPAN("srcset")))
        check_srcset(attribute->value, remote);
    else if (is_href && span_in_list_nocase(element, "a area"))
        g_assert_false(span_in_list_nocase(value, "javascript:* vbscript:* file:* data:text/html* "
                                                  "data:image/svg+*"));
    else if (span_in_list_nocase(name, "src background poster") ||
             (is_href && !span_starts(value, SPAN("#"))))
        check_resource(value, remote);
}

static void check_element(const GumboElement *element, Findings *findings)
{
    Span name = span_of_string(gumbo_normalized_tagname(element->tag));
    const GumboAttribute *header = gumbo_get_attribute(&element->attributes, "http-equiv");

    g_assert_false(span_in_list_nocase(name, "script link base object embed applet frame frameset "
                                             "plaintext"));
    if (header != NULL && strcmp(header->value, "x-dns-prefetch-control") != 0) {
        g_assert_cmpstr(header->value, ==, "Content-Security-Policy");
        findings->policies++;
    }
    if (element->tag == GUMBO_TAG_IFRAME)
        g_assert_nonnull(gumbo_get_attribute(&element->attributes, "sandbox"));
    for (unsigned i = 0; i < element->attributes.length; i++)
        check_attribute(name, element->attributes.data[i], findings->remote);
}

static void check_node(const GumboNode *node, Findings *findings)
{
    const GumboNode *parent = node->parent;
    bool in_style = parent->type == GUMBO_NODE_ELEMENT && parent->v.element.tag == GUMBO_TAG_STYLE;

    /* No comment is ever written, so one would be the rest of a broken tag. */
    g_assert_cmpint(node->type, !=, GUMBO_NODE_COMMENT);
    if (node->type != GUMBO_NODE_ELEMENT && node->type != GUMBO_NODE_TEMPLATE) {
        if (in_style)
            check_css(span_of_string(node->v.text.text), findings->remote);
        return;
    }
    g_assert_false(in_style);
    check_element(&node->v.element, findings);
    for (unsigned i = 0; i < node->v.element.children.length; i++)
        check_node(node->v.element.children.data[i], findings);
}

static void check_document(Span page, bool remote)
{
    GumboOptions options = kGumboDefaultOptions;
    Findings findings = {.remote = remote};

    g_assert_true(g_utf8_validate_len(page.data, page.length, NULL));
    g_assert_false(span_has(page, '\x1B'));
    options.max_errors = 0;

    GumboOutput *output = gumbo_parse_with_options(&options, page.data, page.length);
    check_node(output->root, &findings);
    g_assert_cmpuint(findings.policies, ==, 1);
    gumbo_destroy_output(&options, output);
}

void fuzz(Span input)
{
    g_autoptr(BasemailOptions) options = basemail_options_new();
    g_autoptr(GBytes) bytes = g_bytes_new_static(input.data, input.length);
    g_autoptr(GError) error = NULL;
    g_autofree char *omissions = NULL;
    bool remote = input.length % 3 == 0;
    BasemailLimits limits;

    basemail_options_get_limits(options, &limits);
    limits.growth_size = GROWTH;
    if (input.length % 7 == 0)
        limits.nesting = limits.parts = 3;
    basemail_options_set_limits(options, &limits);
    if (input.length % 2 == 0)
        basemail_options_set_base(options, "https://example.org/news/index.html", NULL);

    g_autoptr(GBytes) page = basemail_render_page(
        options, bytes, remote ? BASEMAIL_PAGE_REMOTE : BASEMAIL_PAGE_DEFAULT, &omissions, &error);
    if (page == NULL) {
        g_assert_error(error, BASEMAIL_ERROR, BASEMAIL_ERROR_UNSUPPORTED);
        return;
    }
    g_assert_cmpuint(g_bytes_get_size(page), <=, GROWTH + 5 * input.length);
    check_document(span_of_bytes(page), remote);
}
