"""In Chromium, Firefox and w3m, a page lets its sender reach nothing and cover nothing."""

import base64
import random
import re
import socketserver
import threading
import time
from pathlib import Path

import pytest
from harness import execute
from hostile_markup import COVERS, DOCUMENT_LOADS, MARKUP, PARTS, RUN
from pages import HEADERS, html, multipart, part, png, saved_page, view

POLICY = re.compile('<meta http-equiv="Content-Security-Policy"[^>]*>')
FRAME = re.compile("(?<=data:text/html;charset=utf-8;base64,)[^\"]*")


class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        self.server.connections += 1
        request = b"".join(iter(lambda: self.rfile.readline().rstrip(b"\r\n"), b"")).decode()
        if request:
            self.server.requests.append(request)
            is_sheet = ".css " in request
            body = b"p {background: url(from-sheet.png)}" if is_sheet else png()
            kind = b"text/css" if is_sheet else b"image/png"
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: %s\r\n\r\n%s" % (kind, body))


@pytest.fixture
def listener(no_network):
    """Counts every connection to a port on loopback, even one that sends nothing."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        server.block_on_close = False
        server.connections = 0
        server.requests = []
        server.url = "http://127.0.0.1:%d" % server.server_address[1]
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def browser(each_browser):
    return each_browser


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def without_policy(page):
    def in_frame(found):
        return base64.b64encode(without_policy(base64.b64decode(found[0]).decode()).encode())

    return POLICY.sub("", FRAME.sub(lambda found: in_frame(found).decode(), page))


def load(browser, page):
    """Opens and draws the page. Returns the files that it asked for, which only Chromium tells."""
    Path("page.html").write_text(page)
    browser.open("page.html")
    # Some documents are loaded only when what names them is painted.
    browser.evaluate("""for (const each of all('.box, iframe')) each.style.cssText +=
        'position: fixed; top: 0; left: 0; width: 99px; height: 99px; opacity: .5'""")
    browser.screenshot()
    browser.evaluate("""for (const each of all('.box')) each.style.cssText = '';
        new Promise(done => setTimeout(done, 300))""")
    asked = browser.seen("Network.requestWillBeSent")[1:] if browser.name == "chromium" else []
    return [each["request"]["url"] for each in asked if each["request"]["url"].startswith("file:")]


def hostile(kind, documents, url):
    """Each document as a part of one message, or in a frame of one saved page."""
    def filled(text):
        return text.replace("URL", url + "/x").replace("FOLDER", Path.cwd().as_uri()).encode()

    more = [part(kind, filled(text), f"Content-ID: <{name}>\n")
            for name, (kind, text) in PARTS.items()]
    parts = [html(filled(text), f"Content-ID: <{number}>\n")
             for number, text in enumerate(documents)]
    if kind == "mail":
        return multipart("mixed", *parts, *more, headers=HEADERS)
    frames = "".join(f"<iframe src=cid:{number}></iframe>" for number in range(len(parts)))
    return saved_page(frames, *parts, *more)


@pytest.mark.parametrize("markup", ["<link rel=stylesheet href=URL>", f"<script>{RUN}</script>"])
def test_the_listener_notices(browser, listener, markup):
    load(browser, markup.replace("URL", listener.url))
    wait_until(lambda: listener.connections > 0)


def test_the_listener_notices_a_document_that_the_policy_does_not_cover(browser, listener):
    if browser.name != "firefox":
        pytest.skip("Chromium loads no such document")
    slipped = f"<p style='filter: url({documents(listener.url)['data: URL'][0]})'>x"
    load(browser, view(HEADERS + "\nSLIP").replace("SLIP", slipped))
    wait_until(lambda: listener.connections > 0)


@pytest.mark.parametrize("kind, strip", [
    ("mail", str), ("mail", without_policy), ("saved page", without_policy)])
def test_nothing_is_loaded_or_run(browser, listener, kind, strip):
    page = view(hostile(kind, MARKUP, listener.url))
    assert "missing here, because the page" not in page and POLICY.search(page)
    assert (load(browser, strip(page)), listener.connections) == ([], 0)


def documents(url):
    """Each way to name an SVG file that would load more, as a document."""
    svg = PARTS["svg"][1].replace("URL", url).encode()
    data = "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
    return {"remote URL": [f"{url}/a.svg#a"], "data: URL": [f"{data}#a", data, f"{data}\\23 a"],
            "part": ["cid:svg#a", "cid:frame"]}


@pytest.mark.parametrize("kind", ["mail", "saved page"])
@pytest.mark.parametrize("source", ["remote URL", "data: URL", "part"])
def test_no_document_is_loaded(browser, listener, kind, source):
    markup = [each.replace("DOCUMENT", url)
              for url in documents(listener.url)[source] for each in DOCUMENT_LOADS]
    # A saved page has each in a frame, and a browser shows only so many of those.
    if kind == "saved page":
        markup = ["</svg>".join(markup[start::20]) for start in range(20)]
    page = view(hostile(kind, markup, listener.url))
    assert "missing here, because the page" not in page
    assert (load(browser, without_policy(page)), listener.connections) == ([], 0)


def test_the_policy_alone_stops_scripts_and_requests(browser, listener):
    slipped = f"<script>{RUN}</script><img src=URL><p style='background:url(URL)'>x<iframe src=a>"
    load(browser, view(HEADERS + "\nSLIP").replace("SLIP", slipped.replace("URL", listener.url)))
    assert listener.requests == [] and browser.evaluate("all('script, img, iframe').length") == 3


@pytest.mark.parametrize("kind", ["mail", "saved page"])
def test_remote_runs_no_script_and_reads_no_file(browser, listener, kind):
    # Frames are slow to open, and have the same CSS as mail.
    markup = [each for each in MARKUP if kind == "mail" or "style" not in each or "link" in each]
    page = without_policy(view(hostile(kind, markup, listener.url), "--remote"))
    assert load(browser, page) == []
    kinds = set(re.findall("Sec-Fetch-Dest: ([a-z]+)", " ".join(listener.requests)))
    assert {"image", "style"} <= kinds <= {"image", "style", "font"}
    assert not any("/script" in request for request in listener.requests)


def test_remote_loads_images_styles_and_fonts(browser, listener):
    markup = (
        "<link rel=stylesheet href=a.css><img src=b.png><img srcset='c.png 1x'><p>x</p>"
        "<style>@font-face {font-family: f; src: url(d.woff)} i {font-family: f}</style><i>x</i>"
    )
    load(browser, view(html(markup, f"{HEADERS}Content-Base: {listener.url}/\n"), "--remote"))
    paths = {request.split()[1] for request in listener.requests}
    assert paths == {"/a.css", "/from-sheet.png", "/b.png", "/c.png", "/d.woff"}
    assert browser.evaluate("all('img').map(each => each.naturalWidth)") == [1, 1]


def test_a_link_opens_when_clicked_and_sends_no_referrer(browser, listener):
    link = f"<a href={listener.url}/link ping={listener.url}/ping referrerpolicy=unsafe-url>x</a>"
    load(browser, view(html(link, HEADERS)))
    assert listener.connections == 0
    browser.click("a")
    wait_until(lambda: listener.requests)
    (request,) = [each for each in listener.requests if "favicon" not in each]
    assert request.startswith("GET /link ") and "referer" not in request.lower()


def test_no_click_runs_a_script_sends_a_form_or_opens_a_file(browser, listener):
    markup = [
        f'<a class=hit href="{prefix}script:{RUN}">x</a>'
        for prefix in ["java", " JAVA", "ja\tva", "&#106;ava", "\x01java"]
    ] + [
        "<a class=hit href=FOLDER/secret>x</a>", "<a class=hit href=secret>x</a>",
        "<a class=hit href='data:text/html,x'>x</a>", "<a class=hit href=''>x</a>",
        "<form action=URL><button class=hit formaction=URL formmethod=get>x</button></form>",
        f"<svg><a><set attributeName=href to=\"javascript:{RUN}\"/><text class=hit y=20>x</svg>",
    ]
    Path("secret").write_text("secret")
    load(browser, without_policy(view(hostile("mail", markup, listener.url))))
    browser.evaluate("document.body.dataset.same = 1")
    for _ in markup:
        browser.click(".hit")
        assert browser.evaluate("""all('.hit')[0].classList.remove('hit');
            new Promise(done => setTimeout(() => done(document.body.dataset.same), 50))""")
    assert listener.connections == 0


def around(markup):
    attachment = part("application/pdf", b"%PDF", "Content-Disposition: attachment\n")
    parts = [html(markup.encode()), "\nThe next part.", attachment]
    return multipart("mixed", *parts, headers=HEADERS)


def look_around(browser, markup):
    """How far the window has scrolled, and pictures of what is above and below the box."""
    Path("page.html").write_text(view(around("<!DOCTYPE html>" + markup)))
    browser.open("page.html", 500, 600)
    if "class=hit" in markup:
        browser.click(".hit")
    height, scrolled = browser.evaluate("[all('header')[0].offsetHeight, scrollY]")
    above = browser.screenshot(x=0, y=0, width=500, height=int(height))
    # A box of a whole height puts what follows on whole pixels.
    top = browser.evaluate("""var box = all('.box')[0]; box.style.height = '60px';
        Math.ceil(box.getBoundingClientRect().bottom)""")
    return scrolled, above, browser.screenshot(x=0, y=top, width=500, height=200)


def test_nothing_covers_hides_or_restyles_the_rest(browser):
    plain = look_around(browser, "x")
    assert [each for each in COVERS if look_around(browser, each) != plain] == []


def test_w3m_shows_the_rest_and_opens_no_connection(listener):
    def shown(page):
        options = ["-o", "auto_image=1", "-o", "follow_redirection=9", "-o", "meta_refresh=1"]
        return execute("w3m", *options, "-dump", "-T", "text/html", input=page.encode()).stdout

    assert [each for each in COVERS if b"The next part." not in shown(view(around(each)))] == []
    assert b"ann@example.org" in shown(view(hostile("mail", MARKUP, listener.url)))
    assert listener.connections == 0


TAGS = """table tr td caption colgroup select option svg math mtext foreignObject desc mglyph title
    annotation-xml style textarea template marquee object form button a b nobr p div li iframe xmp
    frameset frame body html noscript script input image""".split()
TAG_SOUP = [
    *(f"<{name}>" for name in TAGS), *(f"</{name}>" for name in TAGS), "<td/>", "<style/>", "x",
    "<template shadowrootmode=open>", "<!--", "-->", "<![CDATA[", "]]>", "<img src=URL>",
    "<p title='", "'>", "&lt;img src=URL>", "*{background:&#117;rl(URL)}",
]
CSS_SOUP = [
    *"url( URL ) ) ( ' \" \\ /* */ ; { } [ ] @import @namespace @font-face # - 1 U+1 , :".split(),
    *"image-set( var(--a, type( \\75rl( 'URL' url(URL) <!-- --> < & a . % body é".split(),
    " ", "\n", "\r", "\f", "\x01", "\\\n", "\\\r\n", ";background:", "}p{background:",
]


def soup(seed):
    dice = random.Random(seed)
    if seed % 2 == 0:
        return "<b>" + "".join(dice.choices(TAG_SOUP, k=dice.randint(1, 14)))

    def css():
        return "".join(dice.choices(CSS_SOUP, k=dice.randint(0, 6)))

    style = f"--a:red;background:{dice.choice(['', 'var(--a,'])}{css()}) url(URL){css()}"
    quoted = style.replace('"', "&quot;")
    return f'<style>{css()}p{{{style}}}</style><p>x<div style="{quoted}">x'


def check_soup(browser, listener, seeds):
    page = view(hostile("mail", [soup(seed) for seed in seeds], listener.url))
    assert (load(browser, without_policy(page)), listener.connections) == ([], 0)
    strays = browser.evaluate("""[...document.querySelectorAll('main > .box')].flatMap((box, i) =>
        box.querySelectorAll('*').length == 1 && box.textContent == '' &&
        box.nextElementSibling?.matches('.box, .files, figure, .text') ? [] : [i])""")
    assert [soup(seeds[index]) for index in strays] == []
    assert browser.evaluate("document.querySelectorAll('main > .box').length") > len(seeds)


def test_generated_markup_stays_in_its_box_and_loads_nothing(browser, listener):
    check_soup(browser, listener, range(2000))
