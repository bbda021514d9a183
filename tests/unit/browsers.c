/* Under a base that mail clients honour, a link leads where it does in a browser, or it stays. */
#include "support/cases.h"

#define WEB "Content-Base: http://a/b/c\n"
#define HTML "Content-Type: text/html\n\n"
#define G "[[http://a/b/]]g"

static const Case references[] = {
    {"three slashes", WEB HTML "<a href=///o/../p><a href='/\\/o/'><a href=//?q>",
     .kept = "ambiguous ambiguous ambiguous"},
    {"encoded dots", WEB HTML "<a href=x/%2e%2E/../g><a href=.%2e><a href=" G "%2e/%2e%2e%2e?/%2e>",
     .kept = "ambiguous ambiguous"},
    {"a backslash in text", WEB "\n<URL:\\g>", .kept = "ambiguous"},
    {"a backslash under ftp", "Content-Base: ftp://a/b/\n" HTML "<a href=[[\\|ftp://a/]]g>"},
    {"RFC 1808 has no such doubts", "Base: http://a/b/\n" HTML "<a href=[[http://a/b/]]%2e%2e/g>"},
    {"a location that stays holds its references",
     WEB "Content-Type: multipart/related; boundary=x\n\n--x\n" HTML
         "<img src=i\\g>\n--x\nContent-Location: i\\g\n",
     .kept = "related ambiguous"},
};

static const Case bases[] = {
    {"ending in dots", HTML "<base href=http://a/b/c/..><a href=" G ">"},
    {"ending in encoded dots", "Content-Base: http://a/b/c/.%2E\n" HTML "<a href=" G ">"},
    {"encoded dots inside", HTML "<base href=http://a/b/c/%2e%2e/d/><a href=[[../|http://a/b/]]g>"},
    {"without its slashes", WEB HTML "<base href=https:o/z/><a href=[[https://o/z/]]g>"},
    {"with too many", "Content-Location: http:///a/b/\n" HTML "<a href=" G ">"},
    {"with backslashes", "Content-Location: http://a\\b\\c\n" HTML "<a href=" G ">"},
    {"with the scheme of the outer one", WEB HTML "<base href=http:z/><a href=[[http://a/b/z/]]g>"},
    {"relative and odd", WEB HTML "<base href=///o/z/><a href=[[http://o/z/]]g>",
     .kept = "ambiguous"},
    {"odd under RFC 1808",
     "Base: <URL:http://a/>\n" HTML "<base href=///o/z/><a href=[[http://o/z/]]g>",
     .kept = "ambiguous"},
    {"like a template", WEB HTML "<base href={{1}}/><a href=[[http://a/b/{{1}}/]]g>",
     .kept = "template"},
    {"of no use", WEB HTML "<base href=about:blank><a href=g>", .kept = "scheme"},
    {"with a bad port", WEB HTML "<base href=http://o:99999/><a href=g>", .kept = "ambiguous"},
    {"with a bad host", WEB HTML "<base href='http://o o/'><a href=g>", .kept = "ambiguous"},
    {"with a sharp s",
     "Content-Base: http://fa\303\237.example/\n" HTML "<a href=[[http://fa%C3%9F.example/]]g>"},
    {"a parameter in the middle of --base", HTML "<a href=[[http://a/b;v=1/x/]]g>",
     "base=http://a/b;v=1/x/y"},
    {"a parameter at the end of --base", HTML "<a href=[[http://a/b]];x>", "base=http://a/b;v=1"},
    {"a parameter in the middle of Base",
     "Base: http://a/b;v=1/x/y\n" HTML "<a href=[[http://a/]]g>"},
};

#define SJIS "<a href=" G "\225\\>"
#define LATIN "<base href=http://e/\351/><a href=[[http://e/%C3%A9/]]g>"

static const Case charsets[] = {
    {"in quotes",
     WEB HTML "<meta http-equiv=content-type content=\"text/html; charset = 'sjis'\">" SJIS},
    {"in an XML declaration", WEB HTML "<?xml version='1.0' encoding='Shift_JIS'?>" SJIS},
    {"XML prefers its declaration", WEB
     "Content-Type: application/xhtml+xml\n\n<?xml encoding=\"sjis\"?><meta charset=utf-8>" SJIS},
    {"in a charset rule", WEB "Content-Type: text/css\n\n@charset \"sjis\";a{b:url(" G "\225\\)}"},
    {"after an unknown label",
     WEB "Content-Type: text/html; charset=x\n\n<meta charset=y><meta charset=sjis>" SJIS},
    {"not in a conditional comment", WEB HTML "<!--[if x]><meta charset=koi8-r><![endif]-->" LATIN},
    {"us-ascii is Windows-1252", "Content-Type: text/html; charset=us-ascii\n\n" LATIN},
    {"a byte that Windows-1252 lacks",
     "Content-Type: text/html; charset=l1\n\n<base href=http://e/\201\200/><a "
     "href=[[http://e/%C2%81%E2%82%AC/]]g>"},
    {"undeclared", HTML "<base href=http://e/\351\303\251/><a href=[[http://e/%C3%A9%C3%A9/]]g>"},
    {"a label that iconv lacks", "Content-Type: text/html; charset=x-mac-ukrainian\n\n<base "
                                 "href=http://e/\200/><a href=[[http://e/%D0%90/]]g>"},
    {"no replacement character",
     "Content-Type: text/html; charset=utf-8\n\n<base href=http://e/\351/><a href=g>",
     .kept = "charset"},
    {"nor one from a reference", HTML "<base href=http://e/&#0;/><a href=g>", .kept = "charset"},
    {"a query in another charset",
     "Content-Type: text/html; charset=l1\n\n<base href=http://e/?\351><a href=#x><a "
     "href=[[http://e/]]g>",
     .kept = "charset"},
};

#define HIDDEN "<textarea><a href=g></textarea>"
#define SHOWN "<textarea><a href=" G "></textarea>"

static const Case foreign[] = {
    {"closed by the block around it", "<div><svg><g></div>" HIDDEN},
    {"not by a block that is not open", "<svg></div>" SHOWN},
    {"nor by one that was closed", "<div></div><svg></div>" SHOWN},
    {"nor by one outside its cell", "<div><table><td><svg></div>" SHOWN},
    {"closed by an implied row", "<table><td><math><mi><svg></tr>" HIDDEN},
    {"closed by any heading", "<h1><svg></h2>" HIDDEN},
    {"closed by a link", "<a><div><svg></a>" HIDDEN "<svg></div>" HIDDEN},
    {"not by a span around a block", "<span><div><svg></span>" SHOWN},
    {"not by a form", "<form><svg></form>" SHOWN},
    {"closed by a template", "<template><table><td><svg></template>" HIDDEN},
    {"by a font with a colour", "<svg><font>" SHOWN "<font color=red>" HIDDEN},
    {"HTML in MathML", "<math><mi>" HIDDEN "</mi><annotation-xml encoding=text/html>" HIDDEN
                       "</annotation-xml>" SHOWN},
    {"an unclosed style", "<svg><style><!-- <b> -->a{b:url(" G ")}<</svg><a href=" G ">"},
};

static const Case frames[] = {
    {"srcdoc",
     "<iframe srcdoc='<a href=\"" G "\"><img src=&quot;[[../|http://a/]]i&quot;>'></iframe>"},
    {"the base is escaped twice",
     "<iframe srcdoc=\"<a href='[[http://a/&amp;#39;&amp;amp;/]]g'><a "
     "href[[=&quot;http://a/&#39;&amp;amp;/&quot;]]>\">",
     "type=text/html base=http://a/'&/"},
    {"one in another", "<iframe srcdoc=\"<iframe srcdoc='<p style=a:url(" G ")>'>\">"},
    {"with its own base", "<iframe srcdoc='<base href=/z/><a href=g>'></iframe><a href=" G ">",
     .kept = "ambiguous ambiguous"},
    {"too deep",
     "<iframe srcdoc=\"<iframe srcdoc='<iframe srcdoc=&amp;quot;<iframe srcdoc=x>&amp;quot;>'>\">",
     .kept = "ambiguous"},
    {"noframes", "<noframes><base href=http://z/><a href=" G "><title></noframes><a href=" G ">"},
    {"no end tag appears", "<noframes><a href='</./noframes>'>", .kept = "markup"},
};

static const Case stripping[] = {
    {"between a name and an equals sign", "<base a[[ href=http://a/b/| /]] =\"><img src=" G ">\""},
    {"a host leans on the base", "<base href=http://a/b/><a href=notes.org><a href=" G ">",
     .kept = "host"},
    {"so does a template", "<base href=http://a/b/><a href=[1].html>", .kept = "template"},
    {"and a frame", "<base href=http://a/b/><iframe srcdoc='<base href=z/>'>", .kept = "ambiguous"},
    {"a fragment in the part does not", "<base[[ href=http://a/b/|]]><a href=#x id=x><img src=''>",
     .kept = "fragment empty"},
    {"a base that stays is made absolute",
     "<a href=[[http://a/z/]]g><base href=[[http://a]]/z/><a href=x.org>",
     "type=text/html strip-base base=http://a/", "host"},
    {"one that goes is not",
     "<a href=[[http://a/z/]]g><base[[ href=/z/|]]><a href=[[http://a/z/]]g>",
     "type=text/html strip-base base=http://a/"},
};

static char *keep_one(const BasemailReference *reference, G_GNUC_UNUSED void *data)
{
    return strcmp(reference->raw, "kept") == 0 ? g_strdup(reference->raw) : NULL;
}

TEST(a_link_that_a_callback_keeps_holds_the_base)
{
    const char text[] = "<base href=http://a/><a href=g><a href=kept>";
    g_autoptr(BasemailOptions) options = unit_options("type=text/html strip-base");
    g_autoptr(GBytes) input = g_bytes_new_static(text, strlen(text));
    g_autoptr(BasemailResult) result = basemail_rewrite(options, input, keep_one, NULL, NULL);
    g_autoptr(GBytes) output = basemail_result_get_bytes(result, NULL);

    assert_true(span_equal(span_of_bytes(output),
                           SPAN("<base href=http://a/><a href=http://a/g><a href=kept>")));
}

static void check_listed(const char *text, const char *expected)
{
    g_autoptr(GBytes) input = g_bytes_new_static(text, strlen(text));
    g_autolist(BasemailReference) list = basemail_list_references(NULL, input, NULL);
    g_autoptr(GString) urls = g_string_new(NULL);

    for (GList *item = list; item != NULL; item = item->next)
        g_string_append_printf(urls, "%s ", ((BasemailReference *)item->data)->url);
    assert_string_equal(urls->str, expected);
}

TEST(a_link_that_stays_is_listed_where_a_browser_goes)
{
    check_listed(WEB HTML "<a href=///o/../p><a href=x/%2e%2e/../g><a href=http:g><a "
                          "href=mailto:a\\b><a href=https://x\\y>",
                 "http://o/p http://a/g http://a/b/g mailto:a\\b https://x/y ");
    check_listed("Base: <URL:http://a/>\n" HTML "<base href=///o/><a href=g>",
                 "http://o/ http://o/g ");
}

int main(void)
{
    const char *page = "type=text/html base=http://a/b/c";
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_link_that_a_callback_keeps_holds_the_base),
        cmocka_unit_test(a_link_that_stays_is_listed_where_a_browser_goes),
    };

    return CASES_RUN(references, NULL) + CASES_RUN(bases, NULL) + CASES_RUN(charsets, NULL) +
           CASES_RUN(foreign, page) + CASES_RUN(frames, page) +
           CASES_RUN(stripping, "type=text/html strip-base") +
           cmocka_run_group_tests(tests, NULL, NULL);
}
