"""How pages look: saved ones as Chromium shows them, and mail in any window and on paper."""

import io
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from harness import ROOT, SAMPLES, execute, run, write_tree
from pages import HEADERS, html, image, multipart, part, png, view
from PIL import Image, ImageChops

NEWSLETTER = (SAMPLES / "reading/newsletter.eml").read_text()
SITE = {
    "index.html": b"""<!DOCTYPE html><title>A site</title><link rel=stylesheet href=css/a.css>
        <body class=wide><h1>Heading</h1><img src=a.png width=200 height=90><p class=tile>Text
        <form><input value=Search><select><option>One</select><button>Go</button></form>
        <svg width=90 height=90><linearGradient id=g><stop stop-color=red /><stop offset=1 />
        </linearGradient><circle cx=45 cy=45 r=45 fill=url(#g) /></svg>
        <iframe src=frame.html></iframe><my-card><template shadowrootmode=open>
        <style>p {height: 90px; background: teal}</style><p><slot></slot></template>In</my-card>
        <style>.hero {height: 40px; background: url(a.png)} [cloak] {display: none}
        [theme=dark], [target], shape {background: navy; color: white}</style><p class=hero>
        <p cloak>Hidden<p theme=dark><a href=#end>Here</a> <a href=b target=_blank>There</a>
        <div popover>Closed</div><shape>Unknown</shape><object data=frame.html></object>""",
    "frame.html": b"<body bgcolor=gold><table><td>Quirks<td><img src=a.png width=90></table>",
    "css/a.css": b"@import 'b.css'; :root {font-size: 20px} body.wide > h1 {background: plum}",
    "css/b.css": b".tile {height: 5rem; background: url(../b.png)}",
    "a.png": png((0, 90, 200)),
    "b.png": png((0, 200, 90)),
}


@pytest.fixture
def browser(each_browser):
    return each_browser


def show(browser, message, **window):
    Path("page.html").write_text(view(message))
    browser.open("page.html", **window)


def picture_of(browser, **area):
    return Image.open(io.BytesIO(browser.screenshot(**area))).convert("RGB")


def share_that_differs(browser, saved, width, height):
    """Between the saved page as Chromium opens it and the page that basemail makes of it."""
    run("view", "-o", "page.html", saved)
    pictures = []
    for path in (saved, "page.html"):
        browser.open(path, width, height)
        browser.call("Animation.setPlaybackRate", playbackRate=1000)
        browser.screenshot()
        pictures.append(picture_of(browser))
    return 1 - ImageChops.difference(*pictures).convert("L").histogram()[0] / (width * height)


def test_a_saved_page_looks_as_it_does_in_chromium(only_chromium, mail_files):
    browser = only_chromium
    write_tree("site", SITE)
    handler = partial(SimpleHTTPRequestHandler, directory="site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        browser.open(f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()
    Path("site.mhtml").write_text(browser.call("Page.captureSnapshot")["data"], newline="")
    # On a busy machine, a few pixels may differ between two drawings of the same thing.
    assert share_that_differs(browser, "site.mhtml", 800, 1000) * 800 * 1000 <= 20
    for path in mail_files:
        if path.suffix == ".mhtml" and b"<Saved by Blink>" in path.read_bytes()[:100]:
            assert share_that_differs(browser, path, 1280, 4000) <= 0.02, path


@pytest.mark.parametrize("width", [360, 1200])
@pytest.mark.parametrize("message", [
    NEWSLETTER,
    multipart("mixed", "\n" + "word " * 99 + "x" * 300, part("message/rfc822", NEWSLETTER),
              headers=f"To: {'long' * 50}@example.org\n"),
    multipart("related", html("<img src=cid:i width=2000><pre>" + "a b " * 99), image("i")),
    multipart("related", html("<table><td><img src=cid:i><tr><td>" + "x" * 300), image("i")),
], ids=["newsletter", "forwarded", "wide", "long word in a table"])
def test_only_the_window_scrolls_and_only_down(browser, message, width):
    show(browser, message, width=width, height=300)
    assert browser.evaluate("""all('html, main, article, .box, basemail-scroll').filter(each =>
        each.scrollWidth > each.clientWidth + 1 || each.matches('.box') &&
        each.scrollHeight > each.clientHeight + 1).length""") == 0
    assert browser.evaluate("all('img')[0].naturalWidth") > 0


def test_a_wide_column_does_not_break_the_words_of_its_neighbour(browser):
    show(browser, html("<table><td><b>Unsubscribe</b><td width=100%>x", HEADERS), width=360)
    assert browser.evaluate("all('td b')[0].getClientRects().length") == 1


@pytest.mark.parametrize("markup, is_light", [
    ("<table><td>x", False), ("<font color=black>a</font><table><td>x", True),
    ("<style>td {background: white}</style><table><td>x", True),
])
def test_in_dark_mode_mail_with_colours_keeps_its_white_paper(browser, markup, is_light):
    show(browser, html(markup, HEADERS), dark=True)
    ink, paper = browser.evaluate("""[getComputedStyle(all('td')[0]).color,
        getComputedStyle(all('.box')[0]).backgroundColor]""")
    assert (ink == "rgb(0, 0, 0)", paper == "rgb(255, 255, 255)") == (is_light, is_light)


def test_rules_for_html_and_body_apply_in_the_box(browser):
    css = ":root {--a: 3px} HTML > body.b, .body {padding: var(--a)} /* { */ body p {margin: 7px}"
    show(browser, html(f"<style>{css}</style><body class=b bgcolor=00f text=red><p>x", HEADERS))
    assert browser.evaluate("""var p = all('basemail-body > p')[0];
        var body = getComputedStyle(p.parentNode);
        [body.padding, body.backgroundColor, body.color, getComputedStyle(p).margin]""") == [
        "3px", "rgb(0, 0, 255)", "rgb(255, 0, 0)", "7px"]


@pytest.mark.parametrize("target", ["<h2 id=é>", "<a name=&eacute;>"])
def test_a_link_within_a_message_scrolls_to_its_place(browser, target):
    gap = "<div style='height:3000px'></div>"
    show(browser, html(f"<a class=hit href=#é>go</a>{gap}{target}here{gap}", HEADERS))
    browser.click(".hit")
    assert abs(browser.evaluate("all('h2, [name=é]')[0].getBoundingClientRect().top")) < 30


def test_a_large_attachment_downloads(only_chromium, scratch):
    browser = only_chromium
    content = bytes(range(256)) * 20_000
    show(browser, multipart("mixed", "\nx", part("application/zip; name=a.zip", content)))
    browser.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(scratch))
    browser.click(".files li")
    while "completed" not in [each["state"] for each in browser.seen("Page.downloadProgress")]:
        browser.events.append(browser.receive())
    assert Path("a.zip").read_bytes() == content


def printed(browser):
    Path("page.pdf").write_bytes(browser.print())
    return execute("pdftotext", "page.pdf", "-").stdout.decode()


LINES = "".join(f"<p>line {number}" for number in range(60))
PROSE = "A sentence of ordinary words. " * 9
CELLS = "".join(f"<th nowrap>Column{number:02}_total" for number in range(11))
TALL = {
    "ordinary": f"{LINES} END",
    "absolute": f"<div style='position:absolute;top:300px;left:9px'>{LINES} END</div>",
    "absolute by a rule": "<style>body {position: relative} div {position: absolute; margin: 0}"
                          f"</style><div style='top:9pt'>x</div><div style='top:9in'>{LINES} END",
    "fixed": f"<div style='position:fixed;top:0;width:100%'>{LINES} END</div>",
    "a whole window high": f"<body style='height:100vh'><div style='height:100%'>{LINES} END</div>",
}
NARROWED = {
    "block": f"<div style='width:600px;padding:9px'>{PROSE} END</div>",
    "least width": f"<style>body, .a {{min-width: 6.5in}}</style><div class=a>{PROSE} END</div>",
    "tables": "<table width=600><td><table style='width:580px'><td width=580>"
              f"<img src=https://example.org/a width=580 height=90 alt=Logo><p>{PROSE} END",
    "long word": f"<table><td>a<td>{'x' * 200} END",
}
WIDE = {
    "cells": f"<p>{PROSE}</p><table><tr>{CELLS}<td>END</table>",
    "declared": f"<p>{PROSE}</p><table width=1100><td align=right>END</table>",
}
# The place and the size of the last word, and how far it sticks out of what could clip it.
END = """var holder = all('basemail-body, basemail-body :not(style)').findLast(each =>
        [...each.childNodes].some(node => node.data?.includes('END')));
    var node = [...holder.childNodes].find(node => node.data?.includes('END'));
    var range = new Range; range.setStart(node, node.data.indexOf('END'));
    range.setEnd(node, range.startOffset + 3);
    var word = () => range.getBoundingClientRect(), box = all('.box')[0].getBoundingClientRect();
    var outside = () => Math.max(word().right - box.right, word().bottom - box.bottom, 0);"""


@pytest.mark.parametrize("width", [390, 1200])
@pytest.mark.parametrize("name", [*TALL, *NARROWED])
def test_no_text_is_cut_off_or_shrunk(browser, name, width):
    show(browser, html({**TALL, **NARROWED}[name], HEADERS), width=width)
    outside, height, sideways = browser.evaluate(END + """[outside(), word().height,
        all('html, .box, basemail-scroll').some(each => each.scrollWidth > each.clientWidth)]""")
    assert outside == 0 and height >= 16 and not sideways


@pytest.mark.parametrize("name", WIDE)
def test_a_wide_table_scrolls_by_itself(browser, name):
    show(browser, html(WIDE[name], HEADERS), width=390)
    before, after, prose = browser.evaluate(END + """var before = outside();
        all('basemail-scroll')[0].scrollLeft = 9999;
        var prose = all('basemail-body > p')[0].getBoundingClientRect();
        [before, outside(), [prose.left >= 0, prose.right <= 390, prose.height > 100]]""")
    assert before > 0 and after == 0 and all(prose)


def test_a_centred_body_is_as_wide_as_its_box(browser):
    show(browser, html("<body style='margin:0 auto'>x", HEADERS))
    assert browser.evaluate("all('basemail-body')[0].offsetWidth == all('.box')[0].offsetWidth")


def test_an_overlay_stays_where_it_was_put(browser):
    show(browser, html("<div style='position:relative'><p style='height:99px;margin:0'>a</p>"
                       "<b style='position:absolute;top:7px;left:5px'>b</b></div>", HEADERS))
    assert browser.evaluate("[all('b')[0].offsetLeft, all('b')[0].offsetTop]") == [5, 7]


@pytest.mark.parametrize("name", [*TALL, *WIDE])
def test_all_is_printed(browser, name):
    markup = {**TALL, **WIDE}[name]
    show(browser, html(markup, HEADERS), dark=True)
    text = printed(browser)
    assert "ann@example.org" in text and "END" in text
    assert [text.count(word) for word in ("line ", "_total")] == [
        markup.count(word) for word in ("line ", "_total")]


def contrast(browser, selector):
    """Between the darkest and the lightest pixel of the element, by the formula of WCAG 2."""
    area = browser.evaluate(f"""var range = new Range; range.selectNode(all('{selector}')[0]);
        var {{x, y, width, height}} = range.getBoundingClientRect();
        ({{x: Math.ceil(x), y: Math.ceil(y), width: width - 1 | 0, height: height - 1 | 0}})""")
    darkest, lightest = (((grey / 255 + 0.055) / 1.055) ** 2.4
                         for grey in picture_of(browser, **area).convert("L").getextrema())
    return (lightest + 0.05) / (darkest + 0.05)


DARK = "(prefers-color-scheme: dark)"


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize("markup", [
    "", "<font color=black>", "<a href=https://example.org/>",
    f"<style>:root {{color-scheme: light dark}} @media {DARK} {{p {{color: #eee}}}}</style><p>",
    f"<style media='{DARK}'>p {{color: #eee}}</style><p>",
    "<style>@media not (prefers-color-scheme: light) {p {color: #eee}}</style><p>",
    "<p style='color-scheme: dark; color: light-dark(#111, #eee)'>",
    "<p style='color: white; background: url(https://example.org/a.png)'>",
])
def test_text_stands_out(browser, markup, dark):
    show(browser, html(f"{markup}<b id=it>Some words to read</b>", HEADERS), dark=dark)
    assert contrast(browser, "#it") >= 4.5


@pytest.mark.parametrize("attributes", ["", "alt='' width=200", "width=200 height=40"])
def test_a_link_that_is_only_an_absent_image_can_be_seen(browser, attributes):
    show(browser, html("<a href=https://example.org/ style='color:white;font-size:0'>"
                       f"<img src=https://example.org/a.png {attributes}></a>", HEADERS))
    assert contrast(browser, "a img") >= 3 and browser.evaluate("all('img')[0].offsetHeight") < 50


def test_the_host_of_a_suspicious_link_cannot_be_styled_away(browser):
    show(browser, html("<style>a + * {display: none !important; color: white !important}</style>"
                       "<a href=https://evil.example/>https://example.org/</a>", HEADERS))
    assert browser.evaluate("all('a + *')[0].innerText").strip() == "(evil.example)"
    assert contrast(browser, "a + *") >= 4.5


@pytest.mark.parametrize("kind, selector", [("text/plain", "pre"), ("text/html", "basemail-body")])
def test_text_runs_the_way_of_most_of_its_words(browser, kind, selector):
    words = "Re: שלום לכל העולם!"
    show(browser, part(f"{kind}; charset=utf-8", words, f"Subject: {words}\nTo: a@example.org\n"))
    assert browser.evaluate(
        f"all('h1, {selector}').map(each => getComputedStyle(each).direction)") == ["rtl", "rtl"]


@pytest.mark.parametrize("program", [["w3m", "-T", "text/html"], ["lynx", "-stdin"]])
def test_text_browsers_read_it(program):
    page = view(NEWSLETTER, "--no-headers").encode()
    text = " ".join(execute(*program, "-dump", input=page).stdout.decode("latin-1").split())
    assert "On Saturday we climb" in text and "ridge-walk.ics" in text
    assert "Hill Walkers" not in text and "{" not in text


def test_the_screenshot_can_be_made():
    execute(ROOT / "scripts/screenshot", "picture.png")
    assert Path("picture.png").read_bytes()[:24] == (ROOT / "docs/page.png").read_bytes()[:24]
