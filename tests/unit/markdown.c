/* Markdown: what the scanner finds in each dialect, and the edits. test_cmark.py has more. */
#include "scan/markdown/markdown.h"
#include "scan/markdown/escapes.h"
#include "scan/reading.h"
#include "support/cases.h"

#define G "[[http://a/b/]]g"

static const Case edits[] = {
    {"links and images",
     "[a](" G ") ![b](" G " \"t\") [![c](" G ")](<" G " h> 't') [d](http://z/)"},
    {"definitions", "[a]: " G "\n[b]:\n  <" G "> (t)\n\n> [c]: " G "\n\n- [d]: " G},
    {"no definitions", "text\n[a]: g\n\n[b]: g h\n\n[^1]: Ibid.\n\n# [c]: g"},
    {"code", "`[a](g)` ``[a]`(g)``\n\n    [a](g)\n\n```\n[a](g)\n```\n~~~\n[a]: g"},
    {"a lone backtick", "` [a](" G ") `` [a](" G ") ```"},
    {"code in a list", "- a\n\n    [a](" G ")\n\n      [a](g)\n>\t\t[a](g)"},
    {"HTML", "<div>\n[a](g)\n\n<b c='[a](g)'> [a](" G ") <!-- [a](g) --> <ab:[a](g)>"},
    {"escapes", "\\[a](g) [a]\\(g) [a]([[\\.&#46;/|http://a/]]g\\))"},
    {"links do not nest", "[a [b](" G ") c](g) [a [b] c](g)\n\n[b]: " G},
    {"CRLF and a BOM", "\xEF\xBB\xBF[a]: " G "\r\n[b]: " G " 't'\r\n\r\n> [a](\r\n> " G ")\r\n"},
    {"uuencoded data", "begin 644 a\n#[A](G)\nend\n[a](" G ")"},
    {"wrappers too", "<URL:" G "> [a](" G ") <URL:" G ">"},
    {"no wrapper whose edit could change the markup", "[a](http://z/ '<URL:g>') <URL:\n- >"},
    {"what stays", "[a](#b) [a]() [a](www.example.org) [a]({{b}}) [a](b(/../c))",
     .kept = "fragment empty host template markup"},
    {"plain parentheses in the base", "[a]([[http://a/(b)/]]g)",
     "type=text/x-markdown base=http://a/(b)/"},
    {"a lone one", "[a]([[http://a/b\\)/]]g) [a](<[[http://a/b)/]]g>)",
     "type=text/markdown base=http://a/b)/"},
    {"a wrapper under a base that would close the link before it",
     "<URL:[[http://a/b)/]]g> [a](b<URL:g>c", "type=text/markdown base=http://a/b)/",
     .kept = "markup"},
    {"the same with a definition", "[a]: b(<URL:g>", "type=text/markdown base=http://a/b)/",
     .kept = "markup"},
    {"the same with a tag", "a <b c='<URL:.>'d'>", "type=text/markdown base=http://a/b'/",
     .kept = "markup"},
    {"the same with a label", "[ <URL:g>", "type=text/markdown base=http://a/]:/",
     .kept = "markup"},
    {"a harmless base after an open link", "[a](b<URL:" G ">c"},
    {"a wrapper that holds what keeps a link open", "[a](b<URL:(/../g>)", .kept = "markup"},
    {"ampersands", "[a]([[http://a/b&c/&amp;lt;/]]g)",
     "type=text/markdown base=http://a/b&c/&lt;/ rfc3986"},
};

typedef struct {
    const char *text;
    const char *found; /* "URL=text" for each link and "!URL=text" for each image, joined by "|" */
} Listing;

static const Listing commonmark[] = {
    {"[*a* `b` 2*3 \\[c\\] &lt;d!](e) [![f](g) h](i)", "e=a b 2*3 [c] <d!|!g=f|i=f h"},
    {"> [a\n> b](c)", "c=a b"},
    {"[1]: a\n[2]: b\n[3]: c\n\n[d][1] [e][1] ![f][2]", "a=d|!b=f|c="},
    {"[\xC3\x89  b][] [c]\n\n[\xC3\xA9\nB]: d\n[C]: e", "d=\xC3\x89  b|e=c"},
    {"[http://a/](http://b/) <http://c/.> http://d/.", "http://a/=|http://b/=http://a/|"
                                                       "http://c/.=|http://d/="},
    {"[a](b&amp;c&copy&#x2F;\\d)", "b&c&copy/\\d=a"},
    {"[a](b-\nc) [a](d e.pdf) a](f)", ""},
};

static const Listing html2text[] = {
    {"[a](b-\nc) [a](d-\r\ne \"f \"g\" h\")", "b-c=a|d-e=a"},
    {"> [a](b-\n> c)", "b-c=a"},
    {"[a](\027\fhttp://b/c.pdf)", "http://b/c.pdf=a"},
    {"![a](b \\(1\\).png) [a](/c\nd) [a](http://e/f g)", "!b (1).png=a|/c d=a|http://e/f g=a"},
    {"[sic](as he put it) [a](b\"c\" d\") [a]( \"b c\") [a](<b c) [a](b c.pdf", ""},
    {"[1]: see a.pdf\n\n[2]: http://b/ is good\n[3]: c\n\n[d](see http://e/f.html)",
     "http://b/=|http://e/f.html="},
    {"[a](/b c \") [a](/b c \"d\\\")", ""},
    {"[a](( \")b\"\"))", ""},
    {"[a]b](c)\n\n[\n\n## d\n\n](e)", "c=|e="},
    {"<div> [a](b) <i c='[d](e)'>", "b=a|e=d"},
    {"[a][1]\n   [1]: <b> (c (d))\n   [2]: <e>\n[f][2]", "b=a|e=f"},
    {"   [1]: a-\nb (c\nd)\n\n   [2]: e (1).png\n\n   [3]: f g\n\n   [4]: <h> i",
     "a-b=|e (1).png="},
    {"> [a][1]\n    \n       [1]: <b>\n\n    c[d](e)\n    [2]: f", "b=a"},
    {"  * a\n\n    \n    b[c](d)\n     * [e](f)\n\n[g](h)", "h=g"},
    {"a\n\n      1. [b](c)", "c=b"},
};

typedef struct {
    Reading reading;
    Buffer out;
} Notes;

static void note(const Reference *reference, void *data)
{
    Notes *notes = data;

    reading_decode(&notes->reading, reference->raw, reference->place);
    buffer_append(&notes->out, notes->out.length > 0 ? SPAN("|") : SPAN(""));
    buffer_append(&notes->out, reference->role == ROLE_RESOURCE ? SPAN("!") : SPAN(""));
    buffer_append(&notes->out, notes->reading.url);
    buffer_append_byte(&notes->out, '=');
    if (reference->text.length > 0)
        markdown_append_text(&notes->out, reference->text);
}

static void check_listing(Listing listing, MarkdownDialect dialect)
{
    Memory memory = {0};
    Notes notes = {.out = buffer_new(&memory)};

    reading_init(&notes.reading, &memory);
    markdown_scan(span_of_string(listing.text), dialect, (TextRules){.bare = true},
                  &(Sink){note, &notes, .memory = &memory});
    assert_string_equal(buffer_string(&notes.out), listing.found);
    reading_clear(&notes.reading);
    buffer_clear(&notes.out);
}

TEST(commonmark_is_listed)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commonmark); i++)
        check_listing(commonmark[i], MARKDOWN_COMMONMARK);
}

TEST(html2text_is_listed)
{
    for (size_t i = 0; i < G_N_ELEMENTS(html2text); i++)
        check_listing(html2text[i], MARKDOWN_HTML2TEXT);
}

TEST(a_link_is_found_after_any_number_of_openings)
{
    static const char *const openings[] = {"[",   "![",      "> ",      "- ",
                                           "[](", "x <!-- ", "<a b=\"", "`` ` "};

    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++) {
        g_autofree char *repeated = unit_repeat(openings[i], 1000);
        g_autofree char *text = g_strconcat("x\n", repeated, " [a](b)", NULL);

        check_listing((Listing){text, "b=a"}, MARKDOWN_COMMONMARK);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commonmark_is_listed),
        cmocka_unit_test(html2text_is_listed),
        cmocka_unit_test(a_link_is_found_after_any_number_of_openings),
    };

    return CASES_RUN(edits, "type=text/markdown base=http://a/b/c") +
           cmocka_run_group_tests(tests, NULL, NULL);
}
