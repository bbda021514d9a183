/* HTML and plain text as basemail_render_text() sets them. tests/fuzz/pager.c has the invariants.
 */
#include "bytes/numbering.h"
#include "bytes/search.h"
#include "support/unit.h"

#define WIDTH 30
#define A "<a href=http://a.example/>"
#define B "<a href=http://b.example/>"
#define NOTE_A "\n[1] http://a.example/\n"
#define SHEET(css) "<style>" css "</style>"
/* Of its two words, the style sheet is to hide the second. */
#define HIDES(css, markup) SHEET(css) "yes" markup, "yes\n"

typedef struct {
    const char *name;
    const char *input;
    const char *expected;
} Case;

static char *render_as(const char *type, const char *input, guint width, BasemailTextFlags flags)
{
    g_autoptr(BasemailOptions) options = basemail_options_new();
    g_autoptr(GBytes) bytes = g_bytes_new_static(input, strlen(input));

    basemail_options_set_content_type(options, type);

    g_autoptr(GBytes) text =
        basemail_render_text(options, bytes, BASEMAIL_PAGE_NO_HEADERS, width, flags, NULL, NULL);
    return g_strndup(span_of_bytes(text).data, span_of_bytes(text).length);
}

static void check(const char *type, const Case *cases, size_t count)
{
    size_t failures = 0;

    for (const Case *each = cases; each < cases + count; each++) {
        g_autofree char *text = render_as(type, each->input, WIDTH, BASEMAIL_TEXT_DEFAULT);

        if (strcmp(text, each->expected) != 0) {
            print_error("%s:\n%s--- and not:\n%s\n", each->name, text, each->expected);
            failures++;
        }
    }
    assert_int_equal(failures, 0);
}

#define CHECK_HTML(cases) check("text/html; charset=utf-8", cases, G_N_ELEMENTS(cases))

static const Case hiding[] = {
    {"display", "yes<p style='DISPLAY : none'>no", "yes\n"},
    {"the last declaration", "<p style='display:none;display:block'>yes", "yes\n"},
    {"an important one", "yes<p style='display:none ! important;display:block'>no", "yes\n"},
    {"an invalid one", "yes<p style='display:none;display:bogus'>no", "yes\n"},
    {"comments", "yes<p style='/*;*/ display/**/:/**/none/**/'>no", "yes\n"},
    {"a semicolon in a string", "<p style='font-family:&quot;;display:none;&quot;'>yes", "yes\n"},
    {"visibility", "<p style=visibility:hidden>no<b style=visibility:visible>yes", "yes\n"},
    {"opacity", "<p style=opacity:0.0>no<p style=opacity:.5>yes", "yes\n"},
    {"no height", "yes<div style=max-height:0;overflow:hidden>no</div>", "yes\n"},
    {"no height, but it overflows", "<div style=max-height:0>yes</div>", "yes\n"},
    {"no height on an inline", "<span style=height:0;overflow:hidden>yes", "yes\n"},
    {"a height from padding", "<p style=height:0;overflow:hidden;padding-top:56%>yes", "yes\n"},
    {"off the screen", "yes<p style=position:absolute;left:-9999px>no", "yes\n"},
    {"clipped", "yes<b style='position:absolute;clip:rect(0 0 0 0)'>no", "yes\n"},
    {"a tiny font", "yes<p style=font-size:1px>no<b style=font-size:2em>no", "yes\n"},
    {"a font that comes back",
     "<div style=font-size:0>no<p style='font:700 1rem/2 serif'>a<p><font size=2>b</font>"
     "<p style=font-size:small>c",
     "a\n\nb\n\nc\n"},
    {"a hidden body", "<body style=opacity:0>yes", "yes\n"},
    {"only Outlook hides it", "<p style=mso-hide:all>yes", "yes\n"},
    {"what is no text", "<title>no</title><script>no</script><template>no</template>yes", "yes\n"},
    {"what is revealed", "<dialog>no</dialog><dialog open>a </dialog><template shadowmode=open>b",
     "a b\n"},
    {"what stands in for a film", "<video src=a>yes</video>", "yes\n"},
    {"SVG", "<svg><title>no</title><text>yes</text><td/></svg>", "yes\n"},
    {"a class", HIDES(".a{display:none}", "<p class='b a'>no")},
    {"an escaped class", HIDES(".a\\:b{display:none}", "<p class=a:b>no")},
    {"an id in a list", HIDES("b, #a {display:none}", "<p id=a>no")},
    {"a descendant", HIDES("DIV .a b{display:none}", "<div><i class=a><u><b>no")},
    {"an implied parent", HIDES("table>tbody > tr>td{display:none}", "<table><td>no")},
    {"no child", SHEET("div>b{display:none}") "<div><i><b>yes", "yes\n"},
    {"the body's class", SHEET(":root .a p{display:none}") "<body class=a>yes<p>no", "yes\n"},
    {"attributes", HIDES("[a],[b=x],[c~='y'],[d^=x],[e$=z],[f*=y]{display:none}",
                         "<p a>1<p b=x>2<p c='x y'>3<p d=xy>4<p e=yz>5<p f=xyz>6")},
    {"other attributes", SHEET("[b=x],[c~=y],[d^=y],[e*='']{display:none}") "<p b c=xy d=xy e>yes",
     "yes\n"},
    {"a first child", SHEET("i:first-child{display:none}") "<p><i>no</i><i>yes</i>", "yes\n"},
    {"selectors for other programs",
     SHEET("u + p,p:hover,:is(a,p),p::after{display:none}") "<u></u><p>yes", "yes\n"},
    {"specificity", HIDES("#a{display:none}.b.c{display:block}", "<p id=a class='b c'>no")},
    {"order", HIDES(".b{display:block}.a{display:none}", "<p class='a b'>no")},
    {"an attribute wins", SHEET("#a{display:none}") "<p id=a style=display:block>yes", "yes\n"},
    {"unless", HIDES("p{display:none!important}", "<p style=display:block>no")},
    {"a later sheet", "yes<p>no" SHEET("<!-- p{display:none} -->"), "yes\n"},
    {"after other rules",
     HIDES("@import 'a';@font-face{src:url(})}a{b{c:d}}@layer{p{display:none}}", "<p>no")},
    {"a wide window", HIDES("@media only screen and (min-width:40em){.a{display:none}}"
                            "@media print,(400px < width <= 1000px){.b{display:none}}"
                            "@media not (prefers-color-scheme:dark){.c{display:none}}"
                            "@supports (display:grid){.d{display:none}}",
                            "<p class=a>1<p class=b>2<p class=c>3<p class=d>4")},
    {"other windows",
     SHEET("@media (max-width:999px),yahoo,(width<600px),(-webkit-min-device-pixel-ratio:1.5)"
           "{p{display:none}}@supports (-a:b){p{display:none}}") "<style media=print>"
                                                                 "p{display:none}</style><p>yes",
     "yes\n"},
    {"spacers", "a<p>&nbsp;&zwnj;&#847;&shy;&#x2800;<p>\u200B<p>b&nbsp;&nbsp; c", "a\n\nb c\n"},
};

TEST(what_a_wide_window_hides_is_left_out)
{
    CHECK_HTML(hiding);
}

static const Case blocks[] = {
    {"breaks", "<br>a<br>b<br><br><br><br>c<div>d</div><div><br></div>e<br>",
     "a\nb\n\nc\nd\n\ne\n"},
    {"margins", "<p style=margin:0>a<p style='margin:0 9pt 1em'>b</p><div>c</div>", "a\nb\n\nc\n"},
    {"a spacer", "a<div style=height:20px></div>b", "a\n\nb\n"},
    {"headings", "<h1>One</h1><h2>Two</h3>a<h4>Four</h4>", "One\n===\n\nTwo\n---\n\na\n\nFour\n"},
    {"rules", "<hr>a<hr><hr>b<hr>", "a\n\n------------------------------\n\nb\n"},
    {"lists", "<ol start=9><li>a<li>b<ul><li>c<li></ul><li value=3>d</ol>",
     "9. a\n10. b\n    - c\n3. d\n"},
    {"letters and numerals",
     "<ol type=A start=27><li>a</ol><ol style=list-style:lower-roman start=14><li>b</ol>",
     "AA. a\n\nxiv. b\n"},
    {"a list in a list", "<ul><li>a</li><ul><li>b</ul></ul>", "* a\n  - b\n"},
    {"a menu", "<ul><li style=display:inline>a<li style=display:inline>b</ul>", "a b\n"},
    {"no markers", "<ul style=list-style-type:none><li>a<li>b</ul>", "a\nb\n"},
    {"definitions", "<dl><dt>a<dd>b<dt>c</dl>", "a\n    b\nc\n"},
    {"quotes", "a<blockquote><p>b<p>c<blockquote>d</blockquote></blockquote>e",
     "a\n\n> b\n>\n> c\n>\n> > d\n\ne\n"},
    {"no room to indent", "<ul><li><ul><li><ul><li><ul><li><ul><li><ul><li><ul><li><ul><li>a",
     "* - - - - - - - a\n"},
    {"preformatted", "<pre>\n  a\tb &lt;\r\n\n\n\n<b>c</b>  d</pre>", "  a     b <\n\nc  d\n"},
    {"white-space", "<div style=white-space:pre-line>a   b\nc</div><xmp><b></xmp>",
     "a b\nc\n\n<b>\n"},
    {"an indent of no-break spaces", "a<br>&nbsp; &nbsp; b<br>&nbsp;c", "a\n    b\nc\n"},
    {"monospace", "<tt>a&nbsp;&nbsp;&nbsp;b</tt>", "a   b\n"},
    {"signs", "<s>a</s><del></del> <q>b</q> 3<sup>99</sup> 1<sup>st</sup>",
     "~~a~~ \"b\" 3^99 1st\n"},
    {"old references", "&copy2027 a&nbspb &notin; &bogus;", "©2027 a b ∉ &bogus;\n"},
    {"forms",
     "<input type=hidden value=no><input type=checkbox checked>a <input type=submit value=Go>"
     "<select><option>b<option>no</select><textarea>&lt;c</textarea>",
     "[x] a [Go] b\n<c\n"},
    {"a frame", "a<iframe srcdoc='<p>b'>no</iframe>", "a\n\nb\n"},
    {"flex", "<div style=display:flex><b>a</b><div>b</div><div>c</div></div>", "a\nb c\n"},
};

TEST(blocks_read_as_a_person_would_type_them)
{
    CHECK_HTML(blocks);
}

static const Case wrapping[] = {
    {"a hyphen", "aaaaaaaaaa bbbbbbbbbbbbbbbb e-mail", "aaaaaaaaaa bbbbbbbbbbbbbbbb\ne-mail\n"},
    {"a no-break space", "aaaaaaaaaa bbbbbbbbbbbbbbbb 10&nbsp;kg",
     "aaaaaaaaaa bbbbbbbbbbbbbbbb\n10 kg\n"},
    {"nothing else", "aaaaaaaaaa&nbsp;bbbbbbbbbbbbbbbb&nbsp;cccccc",
     "aaaaaaaaaa bbbbbbbbbbbbbbbb\ncccccc\n"},
    {"a long word", "aaaaaaaaaaaaaaaaaaaa/bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb",
     "aaaaaaaaaaaaaaaaaaaa/\nbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb\nbb\n"},
    {"a full stop stays", "あああああああああああああああ。い",
     "ああああああああああああああ\nあ。い\n"},
    {"a number stays", A "aaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
     "aaaaaaaaaaaaaaaaaaaaaaaaaaaa\na [1]\n" NOTE_A},
    {"a typed bullet", "12) aaaaaaaaaaaaaaa bbbbbbbbbbbbbbb",
     "12) aaaaaaaaaaaaaaa\n    bbbbbbbbbbbbbbb\n"},
    {"what is no character", "aaaaaaaaaaaaaaaaaaaaaaaaaaaa&#xFFFF;aa",
     "aaaaaaaaaaaaaaaaaaaaaaaaaaaa\uFFFDa\na\n"},
    {"joiners", "می\u200Cرود a\u200Cb e\u0301", "می\u200Cرود ab e\u0301\n"},
};

TEST(lines_break_where_a_person_would_break_them)
{
    CHECK_HTML(wrapping);
}

#define PROSE "one two three four five six seven eight nine"

static const Case tables[] = {
    {"a menu", "<table><tr><td>a<td>&nbsp;<td><table><td>b</table>", "a  b\n"},
    {"a long menu", "<table><tr><td>aaaaaaaaa aaaa<td>bbbbbb b<td>cc cccccccc",
     "aaaaaaaaa aaaa  bbbbbb b\ncc cccccccc\n"},
    {"columns of prose", "<table><tr><td>" PROSE "<td>" PROSE "</table>end",
     "one two three four five six\nseven eight nine\n\n"
     "one two three four five six\nseven eight nine\n\nend\n"},
    {"a bullet", "<table><tr><td>•<td>" PROSE,
     "•  one two three four five six\n   seven eight nine\n"},
    {"teasers", "<table><tr><td><img alt=a><td>b<br>c<tr><td><img alt=d><td>e<br>f",
     "[a]\n\nb\nc\n\n[d]\n\ne\nf\n"},
    {"goods", "<table><tr><td><img alt=a><td>b<br>c<td>$1", "[a]  b  $1\n     c\n"},
    {"addresses", "<table><tr><td>a<br>aaaa<td>b<br>bb", "a     b\naaaa  bb\n"},
    {"data without a sign of it",
     "<table role=presentation><tr><td>Tea<td>3.50<tr><td>Buns<td>12.00",
     "Tea    3.50\nBuns  12.00\n"},
    {"prose after the data", "<table><tr><td>a<td>b<tr><td>cc<td>d<tr><td>" PROSE,
     "a   b\ncc  d\n\none two three four five six\nseven eight nine\n"},
    {"spans",
     "<table><caption>Hours<tr><th>Day<th>From<th>To<tr><td rowspan=2>Mon<td>9<td>12"
     "<tr><td>14<td>18<tr><td>Sun<td colspan=2>closed all day",
     "Hours\n\nDay        From  To\n---  ----------  --\nMon           9  12\n"
     "             14  18\nSun  closed all day\n"},
    {"cells that wrap", "<table border=1><tr><td>" PROSE "<td>" PROSE "<tr><td>a<td>b",
     "one two three   one two three\nfour five six   four five six\nseven eight     seven eight\n"
     "nine            nine\n\na               b\n"},
    {"too wide for columns",
     "<table><tr><th>Name<th>Mail<tr><td>aaaaaaaaaaaaaaaaaaaa<td>bbbbbbbbbbbbbbbbbbbb<tr><td>c",
     "Name: aaaaaaaaaaaaaaaaaaaa\nMail: bbbbbbbbbbbbbbbbbbbb\n\nName: c\n"},
    {"in a quote", "<blockquote><table><tr><td>a<td>b<tr><td>cc<td>d", "> a   b\n> cc  d\n"},
    {"text between cells", "<table><tr><td>a</td>b<td>c</table>", "a\nb\n\nc\n"},
    {"a hidden cell", "<table><tr><td>a<td hidden>no<td>b<tr><td>cc<td>d", "a   b\ncc  d\n"},
};

TEST(layout_vanishes_and_data_stays)
{
    CHECK_HTML(tables);
}

static const Case links[] = {
    {"one number for each URL", A "a</a>" B "b</a>, " A "c </a>d",
     "a [1] b [2], c [1] d\n" NOTE_A "[2] http://b.example/\n"},
    {"no number without words", B "</a><p hidden>" B "no</a></p>" A "a", "a [1]\n" NOTE_A},
    {"not for every scheme",
     "<a href=#a>a</a> <a href=javascript:b>b</a> <a href=zoommtg://c>c</a>",
     "a b c (zoommtg://c)\n"},
    {"around blocks", A "<div>a</div><div>b</div></a>c", "a\nb [1]\nc\n" NOTE_A},
    {"left open", "<p>" A "a<p>b</a>c", "a [1]\n\nb [1]c\n" NOTE_A},
    {"ended in a block", A "<div>a</a> b</div>", "a [1] b\n" NOTE_A},
    {"in the text", "See http://a.example/.", "See http://a.example/ [1].\n" NOTE_A},
    {"a warning", A "www.b.org", "www.b.org [1] (a.example)\n" NOTE_A},
    {"a warning that is dodged", A "www.b\u200B.<i hidden>x</i>org",
     "www.b.org [1] (a.example)\n" NOTE_A},
    {"alt", A "<img alt=a title=b></a>", "a [1]\n" NOTE_A},
    {"the image's title", A "<img alt='' title=b></a>", "b [1]\n" NOTE_A},
    {"aria-label", "<a aria-label=c href=http://a.example/><img alt=c.png></a>", "c [1]\n" NOTE_A},
    {"the host", A "<img></a>", "a.example [1]\n" NOTE_A},
    {"no host", "<a href=mailto:a@b.example?c><img></a>",
     "mailto:a@b.example [1]\n\n[1] mailto:a@b.example?c\n"},
    {"an area", "<img usemap=#m><map name=m><area alt=a href=http://a.example/></map>",
     "a [1]\n" NOTE_A},
    {"a pixel", "a" B "<img width=1 alt=no></a>", "a\n"},
    {"images", "<img alt=Hills><img alt=Hills><img alt=Icon height=16><img alt=☀ width=16>",
     "[Hills] ☀\n"},
    {"a picture before its headline", "<p>" A "<img></a><p>a<p>" A "b</a>", "a\n\nb [1]\n" NOTE_A},
    {"a picture after it", A "a</a><p>" A "<img></a>", "a [1]\n" NOTE_A},
    {"but not after a frame", "<b><img alt=a><iframe srcdoc=b></iframe>a", "[a]\nb\na\n"},
    {"an alt that the text repeats", "<img alt=Hills><p>Hills at dawn", "Hills at dawn\n"},
};

TEST(a_link_is_its_words_and_a_number)
{
    CHECK_HTML(links);
}

static const Case forgeries[] = {
    {"controls", "a\033[2J&#7;\x7F\xC2\x9B&#x202E;&#x2066;b", "a␛[2J␇␡\uFFFDb\n"},
    {"a note", "[1] http://a.example/", "(1) http://a.example/ [1]\n" NOTE_A},
    {"in pieces", "<pre>  <b>[</b>\u200B1\u0301<i>]</i>\u3164b", "  (1\u0301)  b\n"},
    {"other brackets and digits", "［１］ a<br>[l] b", "(１) a\n(l) b\n"},
    {"by wrapping", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaa [1] b",
     "aaaaaaaaaaaaaaaaaaaaaaaaaaaaa\n(1) b\n"},
    {"for a narrow pager", "a [1] x://b a[1] [2]", "a (1) x://b a[1] [2]\n"},
    {"by alt", "<img alt=1> b", "(1) b\n"},
    {"in a table", "<table><tr><td>[1]<td>b<tr><td>[2]<td>c", "(1)  b\n(2)  c\n"},
    {"in a URL", "<a href='http://a/ [2]&#x2028;b&nbsp;c&#27;d'>a",
     "a [1]\n\n[1] http://a/%20[2]%E2%80%A8b%C2%A0c%1Bd\n"},
};

TEST(nothing_controls_a_terminal_or_passes_for_a_note)
{
    CHECK_HTML(forgeries);
}

#define FILLED "one two three four five six seven eight nine ten eleven twelve"
#define LONG_URL "http://a.example/aaaaaaaaaa/bbbbbbbbbb/cccccccccc/dddddddddd/eeeeeeeeee"

static const Case plain[] = {
    {"lines", "\n\n a  b\t|\r\n\n \n\n-- \nc\n\n", " a  b   |\n\n--\nc\n"},
    {"quotes", "a\n>> b\n>\n> " PROSE "\n\nc",
     "a\n> > b\n>\n> one two three four five six\n"
     "> seven eight nine\n\nc\n"},
    {"prose is filled anew", FILLED "\nthirteen\nend\n",
     "one two three four five six\nseven eight nine ten eleven\ntwelve thirteen\nend\n"},
    {"a log is not", FILLED "\nerror: a\n",
     "one two three four five six\nseven eight nine ten eleven\ntwelve\nerror: a\n"},
    {"links", "<a@b.example> http://a.example/", "<a@b.example>\nhttp://a.example/ [1]\n" NOTE_A},
    {"a long URL", LONG_URL, "http://a.example/aaa… [1]\n\n[1] " LONG_URL "\n"},
};

TEST(plain_text_keeps_its_lines)
{
    const Case flowed[] = {{"flowed", "> a \n> b\nc \nd", "> a b\nc d\n"}};

    check("text/plain", plain, G_N_ELEMENTS(plain));
    check("text/plain; format=flowed", flowed, 1);
}

TEST(a_terminal_gets_colour_and_hyperlinks_line_by_line)
{
    const char *input = "<i>i</i> <a href=http://a/é><b>aaaa bbbb";
    g_autofree char *coloured = render_as("text/html", input, 10, BASEMAIL_TEXT_COLOUR);
    g_autofree char *linked = render_as("text/html", input, 10, BASEMAIL_TEXT_HYPERLINKS);

#define LINKED(text) "\033]8;;http://a/%C3%A9\033\\" text "\033]8;;\033\\"
    assert_string_equal(coloured, "\033[0;3mi\033[0m \033[0;1;4maaaa\033[0m\n"
                                  "\033[0;1;4mbbbb\033[0m \033[0;36m[1]\033[0m\n\n"
                                  "\033[0;36m[1] http://a/é\033[0m\n");
    assert_string_equal(linked, "i " LINKED("aaaa") "\n" LINKED("bbbb") " " LINKED(
                                    "[1]") "\n\n" LINKED("[1] http://a/é") "\n");
}

TEST(nesting_past_the_limit_loses_no_word)
{
    const char *const pieces[] = {"<div>w ", "<table><tr><td>w <td>w ", "<b><p>w </b>",
                                  "<svg><g>w "};

    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
        g_autofree char *input = unit_repeat(pieces[i], 2000);
        g_autofree char *text = render_as("text/html", input, 0, BASEMAIL_TEXT_DEFAULT);
        g_auto(GStrv) given = g_strsplit(input, "w", -1);
        g_auto(GStrv) shown = g_strsplit(text, "w", -1);

        assert_int_equal(g_strv_length(shown), g_strv_length(given));
    }
}

TEST(rules_that_cost_too_much_hide_nothing)
{
    g_autofree char *rules = unit_repeat("p div div div div b{display:none}", 50);
    g_autofree char *nest = unit_repeat("<div>", 100);
    g_autofree char *input =
        g_strconcat("<style>b{display:none}", rules, "</style><b>no</b>", nest, "<p><b>yes", NULL);
    g_autofree char *text = render_as("text/html", input, 0, BASEMAIL_TEXT_DEFAULT);

    assert_string_equal(text, "yes\n");
}

TEST(a_text_that_is_too_large_ends_with_a_notice_and_its_notes)
{
    g_autoptr(BasemailOptions) options = basemail_options_new();
    g_autofree char *lines = unit_repeat("a<br>", 2000);
    g_autofree char *input =
        g_strconcat("Content-Type: text/html\n\n" A "a</a><blockquote><blockquote>"
                    "<blockquote>",
                    lines, NULL);
    g_autoptr(GBytes) bytes = g_bytes_new_static(input, strlen(input));
    g_autofree char *omissions = NULL;
    BasemailLimits limits;

    basemail_options_get_limits(options, &limits);
    limits.growth_size = 100;
    limits.growth_factor = 0;
    basemail_options_set_limits(options, &limits);

    g_autoptr(GBytes) text = basemail_render_text(options, bytes, BASEMAIL_PAGE_DEFAULT, 200,
                                                  BASEMAIL_TEXT_DEFAULT, &omissions, NULL);
    g_autofree char *end = g_strconcat("> > > a\n\n[-- ", omissions, " --]\n" NOTE_A, NULL);
    assert_true(span_ends(span_of_bytes(text), span_of_string(end)));
    assert_true(g_bytes_get_size(text) < strlen(input) + 400);
}

TEST(each_distinct_string_has_one_number)
{
    Memory memory = {0};
    Numbering numbering = numbering_new(&memory);
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    g_autoptr(GHashTable) model =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);

    for (int round = 0; round < 5000; round++) {
        char bytes[6];
        Span string = {bytes, (size_t)g_rand_int_range(dice, 0, 7)};

        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = "\0ab\xFF"[g_rand_int_range(dice, 0, 4)];

        GBytes *key = g_bytes_new(string.data, string.length);
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(model, key));
        assert_int_equal(numbering_find(&numbering, string), number);
        number = number > 0 ? number : g_hash_table_size(model) + 1;
        assert_int_equal(numbering_add(&numbering, string), number);
        g_hash_table_insert(model, key, GUINT_TO_POINTER(number));
    }
    numbering_clear(&numbering);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_a_wide_window_hides_is_left_out),
        cmocka_unit_test(blocks_read_as_a_person_would_type_them),
        cmocka_unit_test(lines_break_where_a_person_would_break_them),
        cmocka_unit_test(layout_vanishes_and_data_stays),
        cmocka_unit_test(a_link_is_its_words_and_a_number),
        cmocka_unit_test(nothing_controls_a_terminal_or_passes_for_a_note),
        cmocka_unit_test(plain_text_keeps_its_lines),
        cmocka_unit_test(a_terminal_gets_colour_and_hyperlinks_line_by_line),
        cmocka_unit_test(nesting_past_the_limit_loses_no_word),
        cmocka_unit_test(rules_that_cost_too_much_hide_nothing),
        cmocka_unit_test(a_text_that_is_too_large_ends_with_a_notice_and_its_notes),
        cmocka_unit_test(each_distinct_string_has_one_number),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
