/* Edits are read back: which of them stay, and that hostile text cannot make that slow. */
#include "support/cases.h"
#include "support/promises.h"

#include <stdlib.h>

#define G "[[http://a/b/]]g"
#define HTML "Content-Base: http://a/b/c\nContent-Type: text/html\n\n"
#define TEXT "Content-Type: text/plain\n\n"
#define MARKDOWN "Content-Type: text/markdown\n\n"
#define CLOSING_BASE "Content-Base: http://a/)/\n"

static const Case withdrawals[] = {
    {"only the edit that fails",
     CLOSING_BASE MARKDOWN "<URL:[[http://a/)/]]g> [a](b<URL:g>c\n\n<URL:[[http://a/)/]]g>",
     .kept = "markup"},
    {"not the one before a link that is swallowed",
     CLOSING_BASE MARKDOWN "<URL:[[http://a/)/]]g>\n\n[a](b<URL:x:y><URL:g>c", .kept = "markup"},
    {"not those that a block of code would swallow",
     "Content-Base: http://a/b/\n" MARKDOWN "```[a](`/../g) [b](" G ")\n[c](" G ")",
     .kept = "markup"},
    {"each that would close the same link",
     CLOSING_BASE MARKDOWN "[a](b<URL:g><URL:g><URL:g>\n\n<URL:[[http://a/)/]]g>",
     .kept = "markup markup markup"},
    {"an encoded-word is not made", "Content-Base: http://h/?=\nSubject: =?utf-8?q?<URL:#x>\n\n",
     .kept = "markup"},
    {"a line may change its quotation, if the break stays",
     "Content-Base: http://a/b/\n" TEXT "> <URL:" G "/\nh> i"},
    {"a location stays with the link to it",
     "Content-Base: http://a/b/\nContent-Type: multipart/related; boundary=x\n\n--x\n"
     "Content-Type: text/html\n\n<style>a{b:url(a</./style>)}</style>\n--x\n"
     "Content-Location: \"a</./style>\"\n\n--x--\n",
     .kept = "markup related"},
    {"a base is kept for it", "<base href=http://a/><style>a{b:url(</./style>)}</style>",
     "type=text/html strip-base", "markup"},
};

static const Case targets[] = {
    {"the other parameters keep their bytes",
     HTML "<a href='http://a/?[[utm_source=a&amp;|]]b=\303\251&c[[&#38;utm_id=1|]]&amp;d#e'>"},
    {"in any charset",
     "Content-Type: text/html; charset=shift_jis\n\n"
     "<a href='http://a/\225\134?b=\225\134[[&utm_source=\203\134|]]&c=\203\134'>"},
    {"in a relative link", HTML "<a href='[[..|http://a]]/\303\251?b[[&utm_source=a|]]'>"},
    {"in a link that is only a query", HTML "<a href='[[http://a/b/c]]?\303\251[[&utm_id=1|]]'>"},
    {"in wrapped text", TEXT "> <http://a/b\n> c?d[[&utm_source=\n> a|]]> http://a/[[?gclid=1|]]."},
    {"not if the sentence would take its end", TEXT "http://a/b.?utm_source=a", .kept = "markup"},
    {"each with its delimiter", HTML "<a href='http://a/?b[[&utm_id=1|]]&amp;lt;'>"},
    {"not in signed mail", "DKIM-Signature: v=1\n" TEXT "http://a/?utm_source=a", .kept = "dkim"},
};

/* A message, and "URL REASON" for each of its references. */
static const char *const meanings[][2] = {
    {HTML "<a href=init.org><a href='[a].pdf'><a href=www.a.org/b>",
     "http://a/b/init.org host|http://a/b/[a].pdf template|https://www.a.org/b host|"},
    {"Base: <URL:http://a/>\nContent-Type: text/html\n\n<a href=a.org><a href={{a}}>",
     "https://a.org host|- template|"},
    {HTML "<a href=ann@a.de><a href='ann@a.berlin?subject=b/c'><a href=ann@a.xn--p1ai>",
     "mailto:ann@a.de address|mailto:ann@a.berlin?subject=b/c address|"
     "mailto:ann@a.xn--p1ai address|"},
    {HTML "<a href=logo@2x.png><a href=lib@1.20><a href=@a.de><a href=a@b.de/c>",
     "http://a/b/logo@2x.png -|http://a/b/lib@1.20 -|http://a/b/@a.de -|http://a/b/a@b.de/c -|"},
    {HTML "<a href=http://z/><img src=cid:a>", "http://z/ -|cid:a content-id|"},
    {"DKIM-Signature: v=1\n" TEXT "http://z/", "http://z/ dkim|"},
    {TEXT "> <http://z/\na> b", "http://z/a markup|"},
    {"Subject: =?a?<URL:http://z/>?=\nLink: <http://y/?a>,<http://x/>\n\n",
     "http://z/ markup|http://y/?a -|http://x/ -|"},
};

static void note_meaning(const BasemailReference *reference, void *text)
{
    const char *reason = basemail_reason_name(reference->reason);

    g_string_append_printf(text, "%s %s|", reference->url != NULL ? reference->url : "-",
                           reason != NULL ? reason : "-");
}

TEST(a_link_has_its_meaning_whether_or_not_it_may_change)
{
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++) {
        g_autoptr(GBytes) input = g_bytes_new_static(meanings[i][0], strlen(meanings[i][0]));
        g_autoptr(GString) text = g_string_new(NULL);

        assert_true(basemail_visit(NULL, input, NULL, NULL, note_meaning, text, NULL));
        assert_string_equal(text->str, meanings[i][1]);
    }
}

static char *answer_with_text(const BasemailReference *reference, G_GNUC_UNUSED void *data)
{
    return g_strconcat("http://r/", strrchr(reference->raw, '/') + 1, ".", NULL);
}

TEST(an_answer_that_is_not_read_back_is_not_written)
{
    static const char text[] = TEXT "http://a/b <http://a/c>";
    g_autoptr(GBytes) input = g_bytes_new_static(text, strlen(text));
    g_autoptr(BasemailResult) result = basemail_rewrite(NULL, input, answer_with_text, NULL, NULL);
    g_autoptr(GBytes) output = basemail_result_get_bytes(result, NULL);

    assert_true(span_equal(span_of_bytes(output), SPAN(TEXT "http://a/b <http://r/c.>")));
    assert_int_equal(basemail_result_count(result, BASEMAIL_REASON_MARKUP), 1);
    assert_int_equal(basemail_result_count(result, BASEMAIL_REASON_NONE), 1);
}

/* With one scan for each edit that fails, this would take minutes. */
TEST(any_number_of_edits_may_fail)
{
    static const char *const units[][2] = {
        {"", "[a](b<URL:g>c\n\n[a](g)\n\n"},
        {"[a](g)\n\n[a](b", "<URL:g>"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        g_autofree char *links = unit_repeat(units[i][1], 20000);
        g_autofree char *text = g_strconcat(CLOSING_BASE MARKDOWN, units[i][0], links, NULL);
        g_autoptr(GBytes) input = g_bytes_new_static(text, strlen(text));
        g_autoptr(BasemailResult) result = basemail_rewrite(NULL, input, NULL, NULL, NULL);

        assert_int_equal(basemail_result_count(result, BASEMAIL_REASON_MARKUP), 20000);
        assert_int_equal(basemail_result_count(result, BASEMAIL_REASON_NONE), i == 0 ? 20000 : 1);
    }
}

/* Pieces of markup that are left open or closed, with links among them. "|" separates them. */
static const struct {
    const char *opening;
    const char *pieces;
} soups[] = {
    {"Content-Base: http://a/=?(b)'/c?d\nSubject: ",
     "<URL:|<URL:g>|<URL:x:y>|>|=?|?|?=|=|#| |\n |a|/../"},
    {"Content-Base: http://a/=?(b)'/c?d\nList-Help: ",
     "<|<g>|<x:y>|>|=?|?|?=|,| |(|)|\"|http://z/|/../"},
    {"Content-Base: http://a/b\nX-URL:", "<|>|URL:|=?|?|?=| |\n |(|)|\"|g|=?utf-8?q?|=28|=3D|=3F"},
    {"Content-Base: http://a/(b)'/\n\n",
     "<URL:|<URL:g>|<|>|\n|\n> | |http://z/|(|)|.|_|a|/../|?utm_id=1|&b"},
    {"Content-Base: http://a/(b)'/\n" MARKDOWN,
     "<URL:|<URL:g>|[a](|[a](g)|[|]|(|)|<|>|<b c='|'|\"|`|```|\\|\n|\n\n|> | |[a]: "
     "|http://z/|/../|a"},
    {"X-RSS-URL: http://a/(b)'/\n\n",
     "<URL:|<URL:g>|](|[a](g)|[|(|)|<|>|\"|`|\\|\n|-\n|> | |\n   [1]: |http://z/|/../|/|.pdf|a"},
    {HTML,
     "<svg>|<style>|</style>|url(|url(g)|)|<![CDATA[|]]>|<!--|-->|<!--[if]>|<a href=|>| |/../"},
    {HTML "<a href='",
     "'><a href='|'><a href=|'><img srcset='|'>|http://z/|?|&|&amp;|&#|#|38|;|lt|=|"
     "?utm_id=1|&utm_id=1|&amp;utm_id=1|,|-| |\\|\303\251"},
};

TEST(promises_hold_among_unfinished_markup)
{
    const char *more = getenv("BASEMAIL_TEST_SOUPS");
    g_autoptr(GRand) dice = more != NULL ? g_rand_new() : g_rand_new_with_seed(1808);
    g_autoptr(BasemailOptions) stripping = unit_options("strip-tracking");
    guint64 count = more != NULL ? g_ascii_strtoull(more, NULL, 10) : 500;

    for (size_t i = 0; i < G_N_ELEMENTS(soups); i++) {
        g_auto(GStrv) pieces = g_strsplit(soups[i].pieces, "|", -1);

        for (guint64 round = 0; round < count; round++) {
            g_autoptr(GString) text = g_string_new(soups[i].opening);

            for (int left = g_rand_int_range(dice, 2, 16); left > 0; left--)
                g_string_append(text,
                                pieces[g_rand_int_range(dice, 0, (int)g_strv_length(pieces))]);
            g_string_append(text, "\n\n");
            promises_check(round % 2 == 0 ? NULL : stripping, (Span){text->str, text->len});
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_link_has_its_meaning_whether_or_not_it_may_change),
        cmocka_unit_test(an_answer_that_is_not_read_back_is_not_written),
        cmocka_unit_test(any_number_of_edits_may_fail),
        cmocka_unit_test(promises_hold_among_unfinished_markup),
    };

    return CASES_RUN(withdrawals, "") + CASES_RUN(targets, "strip-tracking") +
           cmocka_run_group_tests(tests, NULL, NULL);
}
