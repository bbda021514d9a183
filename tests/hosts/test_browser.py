"""Chromium, with no name resolution, sees the same links and images before and after."""

import base64
import html
import itertools
import json
import re
import struct
import tempfile
import zlib
from pathlib import Path

import pytest
from harness import IS_ROOT, execute, run

FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND", *(["--no-sandbox"] if IS_ROOT else []),
]
REFERENCES = [
    "g", "", " g\n h ", "/g", "//other.example/g", "?y", "#elsewhere", ";x", "../../../g",
    "/./g/..", "./a/../b?c/../d", "..\\g\\h?\\", "\\\\other.example\\g", "g?a&amp;b&order=1&copy=2",
    "caf&eacute;/é", "&#46;&#46;/g", "a&#47./1", "12:30", "%2e%2e/g", "a//../g", "mailto:x",
]
BASES = [
    "https://example.org/a/b/c;p?q#f", "http://example.org", "http://bücher.example/é/it's/&amp;/",
    "https://example.org/a b/../c\\d",
]
REPORT = """<script>document.body.textContent = JSON.stringify(
    [...document.querySelectorAll("a, area")].map(link => link.href))</script>"""


def chromium(path, *arguments):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        uri = Path(path).resolve().as_uri()
        return execute("chromium", *FLAGS, f"--user-data-dir={profile}", *arguments, uri).stdout


def hrefs(markup):
    Path("page.html").write_bytes(markup)
    dom = chromium("page.html", "--dump-dom").decode()
    return json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))


@pytest.mark.parametrize("base", BASES)
def test_links_lead_to_the_same_places_without_the_base(base):
    places = itertools.product(['<a href="{}">', "<area href='{}'>"], REFERENCES)
    links = "".join(form.format(reference) for form, reference in places)
    page = f'<meta charset=utf-8><base href="{base}"><body>{links}{REPORT}'.encode()
    stripped = run("--format", "html", "--strip-base", input=page).stdout
    before = hrefs(page)
    assert b"<base>" in stripped and len(before) == 2 * len(REFERENCES)
    assert hrefs(stripped) == before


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


def screenshot(data):
    Path("page.mhtml").write_bytes(data)
    chromium("page.mhtml", "--screenshot=page.png", "--window-size=400,400")
    return Path("page.png").read_bytes()


def test_a_saved_page_shows_the_same_images():
    page = saved_page(5)
    done = run("-v", input=page)
    assert b"6 resolved, 0 kept" in done.stderr
    assert screenshot(done.stdout) == screenshot(page) != screenshot(saved_page(4))
