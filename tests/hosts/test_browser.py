"""Chromium, with no name resolution, sees the same links and images before and after."""

import base64
import itertools
import json
import os
import random
import statistics
import struct
import zlib
from pathlib import Path

import pytest
from chromium import chromium
from harness import FROM, run

ROUNDS = int(os.environ.get("BROWSER_PAGES", 1500))
BASES = [
    "https://example.org/a/b/c;p?q#f", "http://example.org", "http://bücher.example/é/it's/&amp;/",
    "https://example.org/a b/../c\\d", "https://example.org/a/b/..", "https://example.org/a/%2e%2E",
    "http:example.org/a/b", "https:///example.org/a/", "https:\\\\example.org\\a\\b",
    "HTTP://Example.ORG:80/a/", "https://example.org/a;p/b/c", "https://example.org?q=/é/",
    "https://user:word@example.org/a/", " https://example.org/a\n/b/ ", "ftp://example.org/a/b",
    "https://example.org//a//b", "https://example.org/a#f/g", "https://example.org/(a),b/./",
]
REFERENCES = [
    "g", "", " g\n h ", "/g", "//other.example/g", "?y", "#elsewhere", ";x", "../../../g",
    "/./g/..", "./a/../b?c/../d", "..\\g\\h?\\", "\\\\other.example\\g", "g?a&amp;b&order=1&copy=2",
    "caf&eacute;/é?é", "&#46;&#46;/g", "a&#47./1", "12:30", "%2e%2e/g", "a//../g", "mailto:x",
    "///other.example/g", "/\\other.example", "http:g", "https:g", "https:/g", "www.example.org",
    "//", "?", ".//g", "/..//g", "g/%2E%2e/../h", ".\t./g", "表/ソ?表", "{{name}}", "/.//g",
]
PIECES = [
    "g", "h.html", "/", "/", "/", "\\", ".", "..", "../", "./", "%2e", "%2E%2e", "%2f", "?", "#",
    ";", ":", "@", " ", "\t", "\n", "&amp;", "&#x2f;", "&#92;", "&", "é", "表", "=", "%", "|", "\1",
]
PLACES = [
    '<a href="{}">', "<a href='{}'>", '<area href="{}">', '<img alt="g" src="{}">',
    '<link href="{}">', '<form action="{}"></form>', '<video poster="{}"></video>',
    '<table background="{}"></table>', '<q cite="{}">', '<button formaction="{}"></button>',
    '<svg><image href="{}"/></svg>', '<svg><a xlink:href="{}"></a></svg>',
    '<p style="background-image: url(\'{}\')">', '<iframe srcdoc="<a href=\'{}\'>"></iframe>',
]
# Markup that decides whether the tags after it are tags, and in which language.
SURROUNDINGS = [
    "<svg>", "</svg>", "<math>", "</math>", "<div>", "</div>", "<span>", "</span>", "</p>",
    "<font size=2>", "<foreignObject>", "<mi>", "<table><td>", "</table>", "<title>", "</title>",
    "<textarea>", "</textarea>", "<xmp>", "</xmp>", "<!--", "-->", "<![CDATA[", "]]>", "<noscript>",
    "<template><base href='http://other.example/'></template>", "<base href=//second.example>",
]
CHARSETS = ["utf-8", "utf-8", "windows-1252", "shift_jis", "euc-jp", "iso-2022-jp"]


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


def survey(browser, pages):
    """For each page, its links as [place, value, destination], and the text that is no link."""
    script = Path(__file__).with_name("browser-links.js").read_text()
    Path("page.html").write_text(f"<script>{script}</script>")
    browser.open("page.html")
    encoded = [base64.b64encode(page).decode() for page in pages]
    batches = (json.dumps(encoded[start:start + 500]) for start in range(0, len(pages), 500))
    return [found for batch in batches for found in browser.evaluate(f"surveyAll({batch})")]


def rewritten(pages, *options):
    head = FROM + b"Content-Type: text/html\nContent-Transfer-Encoding: base64\n\n"
    box = b"".join(head + base64.encodebytes(page) + b"\n" for page in pages)
    return [base64.b64decode(body) for body in run(*options, input=box).stdout.split(head)[1:]]


def page_of(base, markup, charset="utf-8"):
    return f'<meta charset={charset}><base href="{base}">{markup}'.encode(
        charset, "xmlcharrefreplace"
    )


def generated_page(dice):
    def link():
        odd = "".join(dice.choices(PIECES, k=dice.randint(1, 6)))
        return dice.choice(PLACES).format(dice.choice([odd, "g", dice.choice(REFERENCES)]))

    pieces = (link() if dice.random() < 0.6 else dice.choice(SURROUNDINGS) for _ in range(8))
    base = dice.choice([BASES[0], dice.choice(BASES)])
    markup = "".join(pieces)
    # Inside these, Chromium 150 reads CDATA as a comment. Chromium 156 follows the standard.
    if any(tag in markup for tag in ("<foreignObject>", "<mi>", "<title>")):
        markup = markup.replace("<![CDATA[", "")
    return page_of(base, markup, dice.choice(CHARSETS))


def has_moved(before, after):
    """A link that stays within the page, or is empty, is meant to need no base."""
    value = before[1].strip("".join(map(chr, range(33))))
    if after[:2] == before[:2] and value[:1] in ("", "#"):
        return False
    return (before[0], before[2]) != (after[0], after[2])


def compare(browser, pages, options):
    """Returns the share of links that were rewritten, and of pages that lost their base."""
    outputs = rewritten(pages, *options)
    found = survey(browser, pages + outputs)
    assert len(found) == 2 * len(pages)
    faults, pairs = [], []
    for page, output, before, after in zip(pages, outputs, found, found[len(pages):]):
        links = list(itertools.zip_longest(before["links"], after["links"], fillvalue=[""] * 3))
        moved = [pair for pair in links if has_moved(*pair)]
        if moved or before["text"] != after["text"]:
            faults.append(f"{page!r}\n{output!r}\n{moved or 'the text changed'}")
        pairs += links
    assert not faults, f"{len(faults)} pages differ:\n" + "\n\n".join(sorted(faults, key=len)[:20])
    return (
        statistics.mean(before[1] != after[1] for before, after in pairs),
        statistics.mean(b"<base>" in output for output in outputs),
    )


PAGES = {
    "odd URLs": lambda: [
        page_of(base, f'<a href="{reference}">')
        for base, reference in itertools.product(BASES, REFERENCES)
    ],
    "generated pages": lambda: [generated_page(random.Random(seed)) for seed in range(ROUNDS)],
}


@pytest.mark.parametrize("options", [[], ["--strip-base"]], ids=["with the base", "without"])
@pytest.mark.parametrize("kind", PAGES)
def test_links_lead_to_the_same_places(browser, kind, options):
    changed, stripped = compare(browser, PAGES[kind](), options)
    assert changed > 0.5
    assert stripped > 0.4 if options else stripped == 0


def png(colour):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0)
    chunks = [header, b"IDAT" + zlib.compress(b"\0" + bytes(colour)), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


def saved_page(images):
    def part(kind, location, content):
        return (
            f"--x\nContent-Type: {kind}\nContent-Transfer-Encoding: base64\n"
            f"Content-Location: {location}\n\n{base64.encodebytes(content).decode()}\n"
        )

    markup = (
        b"<link rel=stylesheet href=../style/a.css><img src=0.png><img src='../1.png?a&amp;b'>"
        b"<img srcset='/2.png 1x'><p style='background:url(./3.png)'><p class=sheet>"
    )
    sheet = b"img, p {width: 40px; height: 40px} .sheet {background: url(4.png)}"
    locations = ["a/0.png", "1.png?a&b", "2.png", "a/3.png", "style/4.png"][:images]
    return (
        'MIME-Version: 1.0\nContent-Type: multipart/related; type="text/html"; boundary="x"\n\n'
        + part("text/html", "https://example.org/a/page.html", markup)
        + part("text/css", "https://example.org/style/a.css", sheet)
        + "".join(
            part("image/png", f"https://example.org/{location}", png([50 * number, 99, 0]))
            for number, location in enumerate(locations)
        )
        + "--x--\n"
    ).replace("\n", "\r\n").encode()


def screenshot(browser, data):
    # Under a name that it has seen, Chromium would take the images from its cache.
    path = Path(f"{zlib.crc32(data)}.mhtml")
    path.write_bytes(data)
    browser.open(path, 400, 400)
    return browser.screenshot()


def test_a_saved_page_shows_the_same_images(browser):
    page = saved_page(5)
    done = run("-v", input=page)
    assert b"6 resolved, 0 kept" in done.stderr
    after, before, lacking = (screenshot(browser, it) for it in (done.stdout, page, saved_page(4)))
    assert after == before != lacking
