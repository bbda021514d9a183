/* Today's mail: the bases of feed mail, links without a scheme, and what a listing says of a link.
 */
#include "support/cases.h"

#define HTML "Content-Type: text/html\n\n"
#define FEED2EXEC "User-Agent: feed2exec (0.19.0)\nArchived-At: http://feed/a\n"
#define RSS "X-RSS-URL: http://feed/a\n"
#define MIXED "Content-Type: multipart/mixed; boundary=b\n\n"
#define LINK(base) "\n[a]([[" base "]]g)\n"

static const Case feeds[] = {
    {"rss2email", RSS LINK("http://feed/")},
    {"the rss2email in Go", "x-rss-link: http://feed/a\n" HTML "<img src='[[http://feed/]]g'>"},
    {"it writes no Markdown", "X-RSS-Link: http://feed/a\n\nhandlers[name](event)"},
    {"feed2exec", FEED2EXEC LINK("http://feed/")},
    {"an encoded URL",
     "X-RSS-URL: =?utf-8?q?http=3A//feed/=C3=A9/?=\n" LINK("http://feed/%C3%A9/")},
    {"a mailing list", "User-Agent: Mutt\nArchived-At: <http://list/1>\n\n[a](g) <URL:g>",
     .kept = "no-base"},
    {"the next header", "X-RSS-URL: tag:1\nX-RSS-Link: http://feed/a\n" LINK("http://feed/")},
    {"a feed on disk", "X-RSS-URL: file:///a\n\n[a](g)", .kept = "scheme"},
    {"Content-Base first", RSS "Content-Base: http://own/\n" LINK("http://own/")},
    {"then the base", RSS LINK("http://user/"), "base=http://user/"},
    {"a base header before both", RSS "X-Own: http://own/\n" LINK("http://own/"),
     "base=http://user/ base-header=X-Own"},
    {"a base header on a part", MIXED "--b\nX-Own: http://own/\n\n<URL:[[http://own/]]g>\n--b--\n",
     "base-header=X-Own"},
    {"each part of a digest",
     RSS MIXED "--b\nX-RSS-URL: http://part/\n" LINK("http://part/") "--b\n" LINK("http://feed/")},
    {"not the part beside one", MIXED "--b\n" RSS LINK("http://feed/") "--b\n\n[a](g) <URL:g>\n",
     .kept = "no-base"},
    {"a message in an item is not Markdown",
     RSS "Content-Type: message/rfc822\n\nSubject: s\n\n[a](g)"},
    {"fragments lead to the item", RSS "\n[1]([[http://feed/a]]#note)"},
    {"no base is made for a second run",
     "User-Agent: feed2exec\nArchived-At: <//feed/a>\nX-RSS-URL: <URL://feed/>\n\n[a](g)",
     "default-scheme=https", "no-base no-base no-base"},
};

static const Case schemes[] = {
    {"HTML", HTML "<img src='[[ftp:]]//a/g'><a href='[[ftp://]]www.a.org/g'><a href=g>",
     .kept = "no-base"},
    {"an image is no host", HTML "<img src=www.a.org/g>", .kept = "no-base"},
    {"an address is none", HTML "<a href=me@a.org>", .kept = "address"},
    {"a base has its own", "Base: <URL:http://b/>\n" HTML "<a href='[[http:]]//a/'>"},
    {"CSS", "Content-Type: text/css\n\na{b:url([[ftp:]]//a/g)}"},
    {"Markdown", "Content-Type: text/markdown\n\n[a]([[ftp:]]//a/g) [a]([[ftp://]]a.org)"},
    {"signed mail", "DKIM-Signature: v=1\n" HTML "<img src=//a/g>", .kept = "dkim"},
    {"only on request", HTML "<img src=//a/g><a href=www.a.org>", "", "no-base host"},
    {"AMP", "Content-Type: text/x-amp-html\n\n<amp-img src='[[ftp:]]//a/g'></amp-img>"},
};

/* A message, and "KIND URL TEXT" for each of its references. */
static const char *const listings[][2] = {
    {HTML "<a href=//a/>Read\n <b>this</b> &amp; go</a><img src=//b/ alt='A logo'>",
     "link https://a/ Read this & go|image https://b/ A logo|"},
    {HTML "<a href=www.a.org><img alt=Logo src=//b/></a><area href=//c/ alt=Map>",
     "link https://www.a.org Logo|image https://b/ Logo|link https://c/ Map|"},
    {HTML "<link rel=stylesheet href=//a><script src=//b></script><iframe src=//c></iframe>"
          "<video src=//d poster=//e></video><form action=//f><link rel=preconnect href=//g>",
     "style https://a -|script https://b -|frame https://c -|media https://d -|"
     "image https://e -|form https://f -|other https://g -|"},
    {HTML "<style>@import '//a'; b{c:url(//b)}</style>", "style https://a -|image https://b -|"},
    {FEED2EXEC "\n![A *cat*][1] [more\ncats](b) http://c/\n\n   [1]: <cat.png>",
     "header http://feed/a -|link http://feed/b more cats|link http://c/ -|"
     "image http://feed/cat.png A cat|"},
};

static void note_reference(const BasemailReference *reference, void *data)
{
    g_string_append_printf(data, "%s %s %s|", basemail_kind_name(reference->kind), reference->url,
                           reference->text != NULL ? reference->text : "-");
}

static void note_entity(const BasemailEntity *entity, void *data)
{
    g_string_append_printf(data, "%s %s|", entity->base_header != NULL ? entity->base_header : "-",
                           entity->suggested_header != NULL ? entity->suggested_header : "-");
}

static void check_visit(const char *message, BasemailEntityFunc on_entity,
                        BasemailReferenceFunc on_reference, const char *expected)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(message, strlen(message));
    g_autoptr(GString) notes = g_string_new(NULL);

    assert_true(basemail_visit(NULL, bytes, on_entity, notes, on_reference, notes, NULL));
    assert_string_equal(notes->str, expected);
}

TEST(a_link_has_a_kind_and_a_text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(listings); i++)
        check_visit(listings[i][0], NULL, note_reference, listings[i][1]);
}

TEST(an_entity_names_the_header_that_serves_or_might)
{
    check_visit(RSS MIXED "--b\n\n--b--\n", note_entity, NULL, "X-RSS-URL -|X-RSS-URL -|");
    check_visit("archived-at: <http://list/1>\n" MIXED "--b\n\n--b--\n", note_entity, NULL,
                "- Archived-At|- -|");
    check_visit("X-URL: my page\n\n", note_entity, NULL, "- -|");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_link_has_a_kind_and_a_text),
        cmocka_unit_test(an_entity_names_the_header_that_serves_or_might),
    };

    return CASES_RUN(feeds, "") + CASES_RUN(schemes, "default-scheme=ftp") +
           cmocka_run_group_tests(tests, NULL, NULL);
}
