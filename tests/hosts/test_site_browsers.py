"""A site as a reader uses it, in Chromium and Firefox, from a folder and from a server."""

import json
import tempfile
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from chromium import chromium
from firefox import PATIENCE, firefox, offline
from harness import mbox, write_tree
from pages import html, saved_page
from sites import letter, pages_with, publish

HOSTILE = [
    "<script>document.title = 'taken'</script>",
    "</a></td><img src=x onerror=\"document.title = 'taken'\">",
    "\\\");document.title = 'taken';// \\",
    "&lt;b&gt; &amp; ${x} <!-- \\u0041",
]
COVER = """<style>* {position: fixed !important; inset: -2000px !important; z-index: 2147483647;
    background: red} nav, aside, .site, :host {display: none; transform: scale(99)}</style>
    </template></div></div></main><nav class=site><a href=../../index.html>Index</a></nav>
    <aside>forged</aside><dialog open>covering</dialog><div popover>x</div></body></html>"""


def encoded(text):
    return "=?utf-8?q?" + "".join(f"={byte:02X}" for byte in text.encode()) + "?="


@pytest.fixture(scope="module")
def site():
    filler = (letter(f"filler{number}", -number, sender=f"List <list{number % 7}@example.org>")
              for number in range(450))
    with tempfile.TemporaryDirectory(prefix="basemail-") as folder:
        write_tree(f"{folder}/mail", {
            "Inbox": mbox([
                letter("trip", 10, subject="A trip to Zürich") + b"See http://rail.example/x\n",
                letter("last", 30, "trip", "reply", subject="Re: A trip to Zürich"), *filler]),
            "Friends": mbox([letter("reply", 20, "trip", subject="Re: A trip to Zürich",
                                    sender="Émile Roux <roux@example.net>")]),
            **{f"{text.replace('/', '')}/1": letter(
                f"odd{number}", 1 + number, "odd0", subject="odd " + encoded(text),
                sender=f"{encoded(text)} <odd{number}@example.org>")
               for number, text in enumerate(HOSTILE)},
            "cover.eml": ("Date: 1 Jan 2020 10:00 GMT\n" + html(COVER)).encode(),
            "saved.mhtml": ("Date: 2 Jan 2020 10:00 GMT\n" + saved_page(COVER)).encode(),
        })
        publish(source=f"{folder}/mail", site=f"{folder}/site")
        yield Path(folder, "site")


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module", params=[chromium, firefox])
def session(request, site):
    with offline(), request.param() as browser:
        handler = partial(QuietHandler, directory=site.parent)
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever).start()
            yield browser, f"http://127.0.0.1:{server.server_port}/site"
            server.shutdown()


class Reader:
    def __init__(self, browser, top, width):
        self.browser, self.top, self.width = browser, top, width
        self.evaluate = browser.evaluate

    def open(self, name):
        self.browser.open(f"{self.top}/{name}", width=self.width)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                if self.evaluate(f"document.readyState == 'complete' && Boolean({condition})"):
                    return
            except AssertionError:  # the page was replaced meanwhile
                pass
            time.sleep(0.02)
        pytest.fail(f"never true: {condition}")

    def follow(self, words, within="body"):
        """Clicks the first link there that has these words, and waits for its page."""
        address = self.evaluate(f"""var link = all({json.dumps(within + " a")}).find(
            each => each.textContent.includes({json.dumps(words)}));
            link.id = "wanted"; link.href""")
        self.browser.click("#wanted")
        self.wait_until(f"location.href == {json.dumps(address)}")
        assert self.evaluate("document.documentElement.scrollWidth <= innerWidth")

    def texts(self, selector):
        return self.evaluate(f"all({json.dumps(selector)}).map(each => each.textContent)")

    def search(self, query):
        """The subjects that are found."""
        self.wait_until("!/Loading|JavaScript/.test(all('[role=status]')[0].textContent)")
        self.evaluate(f"""all("input")[0].value = {json.dumps(query)};
            all("input")[0].dispatchEvent(new Event("input"))""")
        return self.texts("tbody a")


@pytest.fixture(params=["folder 390", "folder 1300", "server 390", "server 1300"])
def reader(request, session, site):
    place, width = request.param.split()
    return Reader(session[0], site if place == "folder" else session[1], int(width))


def test_following_a_thread_and_opening_a_folder(reader):
    reader.open("index.html")
    reader.follow("Threads")
    reader.follow("A trip")
    assert reader.texts("pre")[0].startswith("The text of trip.")
    reader.follow("Émile", "aside")
    assert reader.texts("pre")[0].startswith("The text of reply.")
    reader.follow("Next")
    assert reader.texts("pre")[0].startswith("The text of last.")
    reader.follow("Inbox", "aside")
    assert reader.texts("h1") == ["Inbox"] and len(reader.texts("tbody a")) >= 200
    reader.follow("Folders")
    reader.follow("Friends")
    assert reader.texts("tbody a") == ["Re: A trip to Zürich"]
    reader.follow("Months")
    reader.follow("Dec")
    assert reader.texts("h1") == ["December 2025"]


def test_finding_a_message(reader):
    reader.open("index.html")
    reader.follow("Search")
    reply, trip = "Re: A trip to Zürich", "A trip to Zürich"
    assert reader.search("ZURICH") == [reply, reply, trip]
    assert reader.search("rail.example") == reader.search("host:rail trip") == [trip]
    assert reader.search('"to a trip"') == reader.search("from:bob") == reader.search("2026") == []
    assert len(reader.search("to:bob filler")) == 200
    reader.browser.click("button")
    assert len(reader.texts("tbody a")) == 400
    assert reader.search("emile") == reader.search("roux@") == [reply]
    reader.follow("Zürich")
    assert reader.texts("pre")[0].startswith("The text of reply.")
    reader.evaluate("history.back()")
    reader.wait_until("all('tbody a').length == 1")


def test_hostile_subjects_and_names_stay_text(session, site):
    reader = Reader(session[0], site, 1000)

    def check(selector, prefix=""):
        assert set(reader.texts(selector)) >= {prefix + text for text in HOSTILE}
        assert reader.evaluate("document.title") != "taken"
        assert reader.texts("img, main script, bdi *") == []

    for name in ("index.html", "threads.html", "lists/months-2026-01.html", "search.html"):
        reader.open(name)
        assert name != "search.html" or reader.search("odd")
        check("tbody a", "odd ")
        check("td:nth-child(2)")
    for name in ("senders.html", "folders.html"):
        reader.open(name)
        assert {text.replace("/", "") for text in reader.texts("bdi")} > {
            text.replace("/", "") for text in HOSTILE}
    reader.follow("<script>")
    reader.follow("odd")
    check("aside li bdi")


@pytest.mark.parametrize("width", [390, 1300])
def test_a_sender_can_neither_cover_nor_forge_the_navigation(session, site, width):
    pages = pages_with("covering", site)
    assert len(pages) == 2
    for page in pages:
        session[0].open(page, width=width)
        links = session[0].evaluate("""[...document.querySelectorAll("a")].filter(
            each => each.offsetWidth > 0).map(each => {
                each.scrollIntoView({block: "center"});
                const {x, y, width, height} = each.getBoundingClientRect();
                const top = document.elementFromPoint(x + width / 2, y + height / 2);
                return [each.textContent, each.contains(top)];
            })""")
        assert all(is_on_top for _, is_on_top in links)
        names = [text for text, _ in links]
        assert names.count("Index") == 1 and {"Next ›", "mail"} < set(names)
        assert session[0].evaluate("all('a').filter(each => each.href.endsWith('/index.html') && "
                                   "each.protocol == 'file:').length") == 1
