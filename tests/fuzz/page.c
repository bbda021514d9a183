/* Any input gives a page of valid UTF-8 within the growth limit, with nothing in it that acts. */
#include "bytes/search.h"
#include "scan/html/html.h"
#include "target.h"

#define GROWTH ((size_t)256 << 10)

static void check_url(const Reference *reference, void *data)
{
    const bool *remote = data;
    Span url = reference->raw;

    if (reference->role == ROLE_HYPERLINK)
        g_assert_false(span_in_list_nocase(url, "javascript:* vbscript:* file:* data:text/html*"));
    else if (url.length > 0 && *url.data != '#' && !span_starts_nocase(url, SPAN("data:")))
        g_assert_true(*remote && span_in_list_nocase(url, "http://* https://*"));
}

static void check_tag(const Token *tag)
{
    Attribute attribute;

    g_assert_false(span_in_list_nocase(
        tag->name, "script link base object embed applet frame frameset animate set plaintext"));
    for (Span rest = tag->attributes; html_take_attribute(&rest, &attribute);)
        g_assert_false(span_in_list_nocase(attribute.name, "on* action formaction ping popover*"));
}

static void check_page(Span page, bool remote)
{
    size_t policies = 0;
    HtmlReader reader;
    Token token;

    g_assert_true(g_utf8_validate_len(page.data, page.length, NULL));
    g_assert_false(span_has(page, '\x1B'));
    html_reader_init(&reader, page, 0);
    while (html_reader_next(&reader, &token) != TOKEN_END) {
        if (token.kind != TOKEN_START_TAG)
            continue;
        check_tag(&token);
        policies += html_is_equivalent_of(&token, SPAN("content-security-policy")) ? 1 : 0;
    }
    g_assert_cmpuint(policies, ==, 1);
    html_scan((Markup){page, false}, &(Sink){check_url, &remote, &(Memory){0}});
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
    check_page(span_of_bytes(page), remote);
}
