"""What a page makes of a sender's HTML and CSS, as far as it can be told without a browser."""

import re

import pytest
from pages import HEADERS, html, image, multipart, part, saved_page, view

NOTHING = 'url("data:,")'


def in_box(markup):
    page = view(html(markup, HEADERS))
    return re.search("<basemail-body.*?>\n(.*)\n</template>", page, re.DOTALL)[1]


def in_saved_page(markup, *parts):
    return view(saved_page(markup, *parts)).partition("</title>\n")[2]


@pytest.mark.parametrize("css, written", [
    ("background:url(data:image/png;a=b;base64,AA#x)",
     'background:url("data:image/png;base64,AA")'),
    ("mask:url('DATA:image/svg+xml,<a/>#x')", r'mask:url("data:image/svg+xml,\3C a/>")'),
    ("content:url(data:text/html,a)", 'content:url("data:application/octet-stream,a")'),
    ("filter:url(data:image/svg+xml,a)", f"filter:{NOTHING}"),
    ("fill:url(cid:i)", f"fill:{NOTHING}"),
    ("background:url(data:image/png)", f"background:{NOTHING}"),
    ("background:image-set('a' 1.5x type('b'),url(c) 2x)",
     f'background:image-set({NOTHING} 1.5x type("b"),{NOTHING} 2x)'),
    ("a:image-set('b' type(c))", 'a:basemail-disarmed("b" basemail-disarmed(c))'),
    ("a:src('b') U+Aurl(c) \\61(d)",
     'a:basemail-disarmed("b") U+basemail-disarmed(c) basemail-disarmed(d)'),
    ("a:url('b' c) #url(d)", 'a:basemail-disarmed("b" c) #url/**/(d)'),
    ("a:url(b c) 'd\n", "a: basemail-disarmed()  basemail-disarmed()\n"),
    ("a:b<c &d", "a:b< c & d"), ("@import a;@\\61 b", "@basemail-disarmed a;@basemail-disarmed"),
    ("@namespace a url(b);", '@namespace a "b";'),
])
def test_css_is_written_anew(css, written):
    assert in_saved_page(f"<style>p{{{css}}}</style>", image("i")).startswith(
        f"<style>p{{{written}}}</style>")


@pytest.mark.parametrize("markup, written", [
    ("<img src='data:image/svg+xml,<a>#b'>", '<img src="data:image/svg+xml,%3Ca%3E" alt="image">'),
    ("<video src='data:video/mp4,a'>", "<video>"), ("<iframe src='data:text/html,a'></iframe>", ""),
    ("<svg><use href='data:image/svg+xml,a#b'/>", "<svg><use/>"),
])
def test_a_data_url_is_only_an_image(markup, written):
    assert in_box(markup + "x") == written + "x"


@pytest.mark.parametrize("markup, written", [
    ("<a href=https://evil.example/>example.org</a>.", "example.org (evil.example)."),
    ("<a href=http://192.0.2.1/>a<a href=https://example.org/>b", "a (192.0.2.1)b"),
    ("<a href=https://a@example.org/>b", "b (example.org)"),
    ("<a href='zoommtg://a?b&amp;<c>'>Join</a>", "Join (zoommtg://a?b&amp;&lt;c&gt;)"),
    ("<a href=https://example.org/a>example.org</a>", "example.org"),
])
def test_what_follows_a_link(markup, written):
    assert re.sub("<.*?>", "", in_box(markup)) == written


def test_a_page_saved_from_a_numeric_address_does_not_warn_of_itself():
    page = view(saved_page("<a href=a>1</a><a href=//192.0.2.2>2</a>").replace(
        "example.org", "192.0.2.1"))
    assert "(192.0.2.1)" not in page and "(192.0.2.2)" in page


def test_a_fragment_without_a_target_keeps_its_url():
    page = in_saved_page("<a id=a href=page.html#a></a><a href=page.html#b>x</a>")
    assert re.findall('href="(.*?)"', page) == ["#a", "https://example.org/page.html#b"]


def test_names_that_are_not_allowed_are_renamed_with_their_selectors():
    css = "[Ping], odd > p:nth-child(odd).odd[class=odd] {} @keyframes a {from {}}"
    assert in_saved_page(f"<style>{css}</style><odd ping=a other=b popover>x</odd>") == (
        "<style>[data-was-Ping], basemail-was-odd > p:nth-child(odd).odd[class=odd] {} "
        '@keyframes a {from {}}</style><basemail-was-odd data-was-ping="a" hidden="">x'
        "</basemail-was-odd>")


def test_an_object_that_is_a_page_becomes_a_frame():
    page = in_saved_page("<object data=cid:f></object>x", html("y", "Content-ID: <f>\n"))
    assert re.match('<iframe sandbox=.* frameborder="0" name="frame" src="data:text/html', page)


def test_images_that_only_a_sheet_names_are_not_counted():
    page = view(html("<style>a {background: url(https://example.org/a)}</style>"
                     "<table><td background=https://example.org/c>"
                     "<p style='background: url(https://example.org/d)'>x", HEADERS))
    assert "2 remote images were" in page


@pytest.mark.parametrize("markup, alt", [
    ("<a href=#><img src=a></a>", "image"), ("<a href=#><img src=a alt='' title=b></a>", "b"),
    ("<a href=#><img src=a width=1></a>", ""), ("<a href=#><img src=a>words</a>", ""),
    ("<a href=#></a><img src=a>", ""),
])
def test_only_a_link_without_words_names_its_absent_image(markup, alt):
    assert re.findall('alt="(.*?)"', in_box(markup + "x")) == [alt]


@pytest.mark.parametrize("markup, written", [
    ("<p style='WIDTH: 6.25in !important'>", "WIDTH: var(--basemail-fit,600px) !important"),
    ("<p style='width:900px;min-width:50%;max-width:600px'>", "width:900px;min-width:50%;max-"),
    ("<table width=600>", '<table basemail-table="1" width="600" style="--basemail-width:600px;">'),
    ("<img width=90 style='height:30pt'>", "--basemail-width:90px;--basemail-ratio:90/40;height"),
    ("<style>p {top: 9px; position: fixed}</style>", "top: calc(9px*var(--basemail-offset));pos"),
    ("<p style='height:100vh'>", '"min-height:100vh"'),
    ("<p style='position:absolute;right:0'>", "--basemail-lift:0;position:absolute;right:0"),
    ("<style media='(prefers-color-scheme:dark)'>@media (prefers-color-scheme: light) {}</style>",
     '<style media="(grid:1)">@media (grid:0) {}'),
    ("<source media='(prefers-color-scheme:dark)'>", '<source media="(grid:1)">'),
    ("<table><td>" + "x" * 29, "<basemail-long>"), ("<table align=left></table>", "</table>x"),
    ("<table><tr><td><table width=1000></table><td>&amp;&lt;", "zoom:66%;font-size:16px;}"),
    ("<table>" + "<td>abcdefghi" * 18, "zoom:40%;font-size:16px;*{overflow-wrap:anywhere"),
])
def test_a_design_is_fitted_to_its_box(markup, written):
    assert written in in_box(markup + "x")


@pytest.mark.parametrize("markup, written", [
    ("Google שלום לך", '<div dir="rtl">'), ("&#1513;&#x5DC; 2027", '<div dir="rtl">'),
    ("<table><td>שלום", '<div class="both-ways">'),
    ("one two three שלום", '<div class="both-ways">'),
    ("<p dir=ltr>שלום", "<div>"), ("&#160;one", "<div>"),
])
def test_which_way_html_runs(markup, written):
    page = view(part("text/html; charset=utf-8", markup, HEADERS))
    assert f"{written}<template" in page


def test_each_line_of_plain_text_runs_its_own_way():
    page = view(multipart("mixed", part("text/plain; charset=utf-8", "A שלום לך\n123\nin English")))
    assert re.findall('<pre dir="(...)">\n([^<]*)', page) == [
        ("rtl", "A שלום לך\n123\n"), ("ltr", "in English\n")]
