"""How pages look in Chromium: saved ones as Chromium shows them, and mail in any window."""

import base64
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from chromium import chromium
from harness import ROOT, SAMPLES, execute, run, write_tree
from pages import HEADERS, html, image, multipart, part, png, view

NEWSLETTER = (SAMPLES / "reading/newsletter.eml").read_text()
SITE = {
    "index.html": b"""<!DOCTYPE html><title>A site</title><link rel=stylesheet href=css/a.css>
        <body class=wide><h1>Heading</h1><img src=a.png width=200 height=90><p class=tile>Text
        <form><input value=Search><select><option>One</select><button>Go</button></form>
        <svg width=90 height=90><linearGradient id=g><stop stop-color=red /><stop offset=1 />
        </linearGradient><circle cx=45 cy=45 r=45 fill=url(#g) /></svg>
        <iframe src=frame.html></iframe><my-card><template shadowrootmode=open>
        <style>p {height: 90px; background: teal}</style><p><slot></slot></template>Slotted""",
    "frame.html": b"<body bgcolor=gold><table><td>Quirks<td><img src=a.png width=90></table>",
    "css/a.css": b"@import 'b.css'; :root {font-size: 20px} body.wide > h1 {background: plum}",
    "css/b.css": b".tile {height: 5rem; background: url(../b.png)}",
    "a.png": png((0, 90, 200)),
    "b.png": png((0, 200, 90)),
}
DIFFERENCE = """Promise.all(%s.map(async text => {
    const bytes = Uint8Array.from(atob(text), each => each.charCodeAt())
    const image = await createImageBitmap(new Blob([bytes]))
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d")
    canvas.drawImage(image, 0, 0)
    return new Uint32Array(canvas.getImageData(0, 0, image.width, image.height).data.buffer)
})).then(([a, b]) => a.filter((pixel, i) => pixel != b[i]).length / a.length)"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


def show(browser, message, **window):
    Path("page.html").write_text(view(message))
    browser.open("page.html", **window)


def share_that_differs(browser, saved, width, height):
    """Between the saved page as Chromium opens it and the page that basemail makes of it."""
    run("view", "-o", "page.html", saved)
    pictures = []
    for path in (saved, "page.html"):
        browser.open(path, width, height)
        browser.call("Animation.setPlaybackRate", playbackRate=1000)
        browser.screenshot()
        pictures.append(base64.b64encode(browser.screenshot()).decode())
    return browser.evaluate(DIFFERENCE % pictures)


def test_a_saved_page_looks_as_it_does_in_chromium(browser, mail_files):
    write_tree("site", SITE)
    handler = partial(SimpleHTTPRequestHandler, directory="site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        browser.open(f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()
    Path("site.mhtml").write_text(browser.call("Page.captureSnapshot")["data"], newline="")
    # On a busy machine, a few pixels may differ between two drawings of the same thing.
    assert share_that_differs(browser, "site.mhtml", 800, 700) * 800 * 700 <= 20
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
    assert browser.evaluate("""all('html, main, article, .box').filter(each =>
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


def test_a_large_attachment_downloads(browser, scratch):
    content = bytes(range(256)) * 20_000
    show(browser, multipart("mixed", "\nx", part("application/zip; name=a.zip", content)))
    browser.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(scratch))
    browser.click(".files li")
    while "completed" not in [each["state"] for each in browser.seen("Page.downloadProgress")]:
        browser.events.append(browser.receive())
    assert Path("a.zip").read_bytes() == content


def test_a_long_message_prints_in_full(browser):
    show(browser, html("".join(f"<p>line {number}" for number in range(200)), HEADERS), dark=True)
    Path("page.pdf").write_bytes(base64.b64decode(browser.call("Page.printToPDF")["data"]))
    text = execute("pdftotext", "page.pdf", "-").stdout.decode()
    assert "ann@example.org" in text and text.count("line ") == 200


@pytest.mark.parametrize("program", [["w3m", "-T", "text/html"], ["lynx", "-stdin"]])
def test_text_browsers_read_it(program):
    page = view(NEWSLETTER, "--no-headers").encode()
    text = " ".join(execute(*program, "-dump", input=page).stdout.decode("latin-1").split())
    assert "On Saturday we climb" in text and "ridge-walk.ics" in text
    assert "Hill Walkers" not in text and "{" not in text


def test_the_screenshot_can_be_made():
    execute(ROOT / "scripts/screenshot", "picture.png")
    assert Path("picture.png").read_bytes()[:24] == (ROOT / "docs/page.png").read_bytes()[:24]
