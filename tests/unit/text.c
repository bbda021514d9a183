/* Plain text, text/uri-list and headers. */
#include "support/cases.h"

#define G "[[http://a/b/]]g"
#define FIFTY "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"

static const Case plain[] = {
    {"only wrappers", "g /g <g> <URL:" G "> <url: " G " > <URL:http://z/>"},
    {"across lines", "<URL:[[..\n  /|http://a/]]g/\n  h>"},
    {"left open", "<URL:g\n\n> quote <URL:g <URL:" G "> <URL:g"},
    {"across quoted lines", "> > <URL:[[../|http://a/]]\n> > g> <URL:\r\n>> " G ">"},
    {"a control character before a quote mark", "><URL:\v\n>" G ">"},
    {"out of a quote", "> <URL:x/\n../g> h", .kept = "markup"},
    {"left open in a quote", "> <URL:g\n>\n> g> <URL:g\n>> g> <URL:g\n>"},
    {"around a uuencoded file", "<URL:a\nbegin 644 a\n!80\nend\nb>\n<URL:" G ">"},
    {"around a line of one",
     "<URL:a\nM888888888888888888888888888888888888888888888888888888888888\nb>\n<URL:" G ">"},
    {"uuencoded data", "<URL:" G ">\nbegin 644 a\n(<URL:G>AA\n`\nend\n<URL:" G ">"},
    {"the same, cut short", "begin 0600 a\r\n(<URL:G>AA\r\n\r\nbegin now\r\n<URL:" G ">"},
    {"a later piece of it",
     "M<URL:G>" FIFTY "AAA\nM<URL:" G ">" FIFTY "AAA\nM<URL:[[http://a/b/]]G>"},
    {"nothing in it", "<URL:>", .kept = "empty"},
    {"a host", "<URL:www.example.org>", .kept = "host"},
    {"uri-list", "# g\r\n" G "\r\n\r\nhttp://z/\r\n " G, "type=text/uri-list base=http://a/b/"},
};

static const Case headers[] = {
    {"lists", "List-Help: <" G "> (<g>), <mailto:x>,\n <" G ">\nlist-archive: <" G ">\n"},
    {"list addresses", "List-Post: <me@host?subject=x>\nList-Owner: NO\n", .kept = "address"},
    {"Link", "Link: <" G ">; title=\"<g>\", <" G ">\nArchived-At: <" G ">\n"},
    {"an encoded list", "List-Help: [[=?utf-8?q?=3Cg?=\n =?utf-8?b?Pg==?=|<http://a/b/g>]]\n"},
    {"an encoded comment", "List-Help: <" G "> (see =?utf-8?q?<g>?=)\n"},
    {"a list in an unknown charset", "List-Help: =?nosuch?q?<g>?=\n", .kept = "charset"},
    {"X-URL", "X-URL: " G " (comment)\nX-Url: <URL:" G ">\n"},
    {"in what could become an encoded-word",
     "Link: <" G "?=1>\nSubject: =?a?q?b?= <URL:" G ">\nComments: =?<URL:#a>?\?=\n",
     "base=http://a/b/c?q", "markup"},
    {"wrappers", "Subject: <g> <URL:" G ">\nComments: <URL:" G ">\n"},
    {"encoded-words", "Subject: =?utf-8?q?<URL:g>?= <URL:" G ">\n"},
    {"never", "From: <URL:g>\nReferences: <URL:g>\nReceived: <URL:g>\nARC-Seal: <URL:g>\n"},
    {"by choice", "X-Feed: " G "\nX-Other: g\n", "base=http://a/b/ header=x-feed"},
    {"no encoded-word is made", "X-URL: #g?b?=\nX-URL: [[http://a/=?x?]]#g\n", "base=http://a/=?x?",
     "markup"},
    {"a location keeps its spaces",
     "Content-Location: " G " h.htm\n\n<URL:[[http://a/b/g%20h.htm]]?q>"},
    {"an encoded location", "Content-Location: [[=?utf-8?q?g?=|http://a/b/g]]\n"},
    {"an encoded location that is not ASCII",
     "Content-Location: [[=?iso-8859-1?q?=E9=E9=E9=E9=E9?=|"
     "=?utf-8?q?http://a/b/=C3=A9=C3=A9=C3=A9=C3=A9?=\n =?utf-8?q?=C3=A9?=]]\n"},
    {"a location in an unknown charset", "Content-Location: =?nosuch?q?g?=\n", .kept = "charset"},
};

#define FLOWED "Content-Type: text/plain; Format=Flowed; DelSp=Yes\r\n\r\n"

/* A message, and its URLs. */
static const char *const listings[][2] = {
    {"\nmorehttps://a/ 2HTTP://b/ usmailto:c@d git+https://e/ sftp://f/ irc://g/ no:h mailto:",
     "https://a/ HTTP://b/ mailto:c@d git+https://e/ sftp://f/ irc://g/"},
    {"\n(http://a/b_(c)). [http://d/][1] `http://e/` (http://f/)x http://[::1]/, <http://g/h.>",
     "http://a/b_(c) http://d/ http://e/ http://f/ http://[::1]/ http://g/h."},
    {"Content-Type: text/plain; charset=utf-8\n\n"
     "http://a/\xC3\xA9\xC2\xA0x \xE2\x80\x9Chttp://b/\xE2\x80\x9D http://c/\xE3\x80\x82x",
     "http://a/\xC3\xA9 http://b/ http://c/"},
    {"\n_http://a/b_ http://c/d_ {http://e/{f}} \xE2\x80\x98http://g/\xE2\x80\x99. "
     "http://h/\xE2\x80\xA6",
     "http://a/b http://c/d_ http://e/{f} http://g/ http://h/"},
    {"Content-Type: text/plain; charset=shift_jis\n\nhttp://a/\x81\x42\x8E\x9Fhttp://b/\x82\xA0",
     "http://a/ http://b/"},
    {"Content-Type: text/plain; charset=latin1\n\nhttp://a/\xE9\xA0x", "http://a/\xC3\xA9"},
    {"\n<http://a/\n  b>\n> <http://c/ \n> d> <http://e/ or f> <http://g/\n\nh>",
     "http://a/b http://c/d http://e/ http://g/"},
    {FLOWED "http://a/ \r\nb \r\n c d\r\n>> http://e/ \r\n>> f.  \r\n>> g",
     "http://a/bc http://e/f"},
    {FLOWED "> http://a/ \r\nb http://c/\r\nd http://e/ \r\n\r\nf",
     "http://a/ http://c/ http://e/"},
    {"Content-Type: text/plain; format=flowed\n\nhttp://a/ \nb", "http://a/"},
    {"\nbegin 644 a\n(A://BCDE\nend\nhttp://a/", "http://a/"},
    {"List-Help: <mailto:a@b>,\n =?us-ascii?Q?=3Chttp://c/=3Fd?=\n =?us-ascii?Q?=3De=3E?=\n\n",
     "mailto:a@b http://c/?d=e"},
    {"Archived-At: =?utf-8?q?http=3A//a/=C3=A9?=\n\n", "http://a/\xC3\xA9"},
    {"Archived-At: http://a/b_(c)\n d (comment)\n\n", "http://a/b_(c)d"},
    {"List-Help: http://a/b,c, mailto:d@e, <http://f/>\nList-Post: NO (see http://g/)\n\n",
     "http://a/b,c mailto:d@e http://f/"},
};

static void note_url(const BasemailReference *reference, void *data)
{
    GString *urls = data;

    g_string_append_printf(urls, "%s%s", urls->len > 0 ? " " : "", reference->url);
}

TEST(a_long_encoded_location_is_not_folded_inside_a_word)
{
    g_autofree char *words = unit_repeat(" =?latin1?q?=E9=E9=E9=E9?=\n", 100);
    g_autofree char *letters = unit_repeat("\xC3\xA9", 400);
    g_autofree char *expected = g_strconcat("http://a/", letters, NULL);
    char *text = g_strconcat("Content-Base: http://a/\nContent-Location:", words, "\n", NULL);
    g_autoptr(GBytes) input = g_bytes_new_take(text, strlen(text));
    g_autoptr(BasemailResult) result = basemail_rewrite(NULL, input, NULL, NULL, NULL);
    g_autoptr(GBytes) output = basemail_result_get_bytes(result, NULL);
    g_autofree char *location = basemail_read_header(output, "Content-Location");

    assert_string_equal(location, expected);
}

TEST(a_long_location_is_not_folded_inside_a_character)
{
    g_autofree char *letters = unit_repeat("\xE2\x82\xAC", 325);

    for (int length = 1; length <= 3; length++) {
        char *text = g_strdup_printf("Content-Base: http://%.*s/\nContent-Location: %s\n\n", length,
                                     "abc", letters);
        g_autoptr(GBytes) input = g_bytes_new_take(text, strlen(text));
        g_autoptr(BasemailResult) result = basemail_rewrite(NULL, input, NULL, NULL, NULL);
        g_autoptr(GBytes) output = basemail_result_get_bytes(result, NULL);
        Span written = span_of_bytes(output);

        assert_non_null(memmem(written.data, written.length, "\n ", 2));
        assert_true(g_utf8_validate_len(written.data, written.length, NULL));
    }
}

TEST(urls_are_listed_as_they_are_written)
{
    for (size_t i = 0; i < G_N_ELEMENTS(listings); i++) {
        g_autofree char *message = g_strconcat("Subject: s\n", listings[i][0], NULL);
        g_autoptr(GBytes) bytes = g_bytes_new_static(message, strlen(message));
        g_autoptr(GString) urls = g_string_new(NULL);

        assert_true(basemail_visit(NULL, bytes, NULL, NULL, note_url, urls, NULL));
        assert_string_equal(urls->str, listings[i][1]);
    }
}

static void check_folding(const char *format, size_t base_length, const char *expected)
{
    g_autofree char *path = unit_repeat("p", base_length);
    g_autofree char *words = g_strdup_printf("base=http://a/%s/", path);
    g_autoptr(BasemailOptions) options = unit_options(words);
    g_autofree char *output = unit_rewrite_string(options, format);
    g_auto(GStrv) lines = g_strsplit(output, "\r\n", -1);
    g_autoptr(GString) unfolded = g_string_new(output);

    for (char **line = lines; *line != NULL; line++)
        assert_in_range(strlen(*line), 0, 998);
    assert_null(strstr(output, " \r\n"));
    assert_null(strstr(output, "\r\n  "));
    assert_null(strstr(output, "\r\n :"));
    g_string_replace(unfolded, "\r\n ", "", 0);
    g_string_replace(unfolded, path, "p", 0);
    assert_string_equal(unfolded->str, expected);
}

TEST(a_long_header_is_folded)
{
    check_folding("Link: <g>, <h>\r\n", 600, "Link: <http://a/p/g>,<http://a/p/h>\r\n");
    for (size_t length = 960; length < 980; length++)
        check_folding("Content-Location: g h i j k l m n o p q r s t u v w xyz\r\n", length,
                      "Content-Location: http://a/p/g h i j k l m n o p q r s t u v w xyz\r\n");
    check_folding("X-URL :g\r\n", 1000, "X-URL :http://a/p/g\r\n");
    check_folding("X-URL: g\r\n", 2500, "X-URL:http://a/p/g\r\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_encoded_location_is_not_folded_inside_a_word),
        cmocka_unit_test(a_long_location_is_not_folded_inside_a_character),
        cmocka_unit_test(urls_are_listed_as_they_are_written),
        cmocka_unit_test(a_long_header_is_folded),
    };

    return CASES_RUN(plain, "type=text/plain base=http://a/b/c") +
           CASES_RUN(headers, "base=http://a/b/c") + cmocka_run_group_tests(tests, NULL, NULL);
}
