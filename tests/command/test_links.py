"""The options of links, and today's mail through the command."""

import base64
import json
import os
import subprocess
from pathlib import Path

import pytest
from harness import BASEMAIL, links, mbox, meson_option, run, write_tree

PAGE = b"""Message-ID: <1@example.org>
Content-Base: http://a/
List-Help: <help>
Content-Type: multipart/related; boundary=b

--b
Content-Type: text/html; charset=utf-8

<a href=story><img src=cid:logo></a> <a href=story>The&#9;<b>whole</b> &#27;&#x202E;story</a>
<a href=#top>Up</a> <a href=#top>Up again</a> <img src=photo alt='A "photo"'>
--b
Content-Type: image/png
Content-ID: <logo>

--b--
"""


def listed(*arguments, **options):
    return run("links", *arguments, **options).stdout.decode().splitlines()


def page_of(numbers):
    body = "".join(f"<a href={number}>x</a>" for number in numbers)
    return f"Content-Base: http://a/\nContent-Type: text/html\n\n{body}\n".encode()


def test_json_says_what_a_link_is():
    members = ["kind", "text", "target", "message_id"]
    found = [[each[name] for name in members] for each in links(input=PAGE)]
    assert found == [
        [*row, "1@example.org"]
        for row in [
            ["header", None, None],
            ["link", None, None],
            ["image", None, "2"],
            ["link", "The whole \u202estory", None],
            ["link", "Up", None],
            ["link", "Up again", None],
            ["image", 'A "photo"', None],
        ]
    ]


@pytest.mark.parametrize("kinds", [["image,header"], ["Image, header"], ["image", "header"]])
def test_kinds_add_up(kinds):
    options = [f"--kind={each}" for each in kinds]
    assert listed(*options, input=PAGE) == ["http://a/help", "cid:logo", "http://a/photo"]


@pytest.mark.parametrize("kinds", ["", "link,", "picture"])
def test_an_unknown_kind_is_refused(kinds):
    assert b"--kind is link, image," in run("links", "--kind", kinds, status=64).stderr


def test_text_is_one_harmless_field():
    story = "http://a/story\tThe whole %E2%80%AEstory"
    assert listed("--kind=link", "--text", input=PAGE) == ["http://a/story\t", story]
    assert listed("--kind=link", "--text", "--unique", input=PAGE) == [story]


def test_unique_json_keeps_the_first_of_each():
    found = links("--kind=link", "--unique", input=PAGE)
    assert [(each["raw"], each["text"]) for each in found] == [("story", None), ("#top", "Up")]


@pytest.mark.parametrize("jobs", ["1", "4"])
def test_unique_spans_messages_and_files(jobs):
    pages = [page_of(range(start, start + 300)) for start in range(0, 30000, 100)]
    write_tree("mail", {"a": mbox(pages), "b": page_of(range(100000)), "c": pages[0]})
    expected = [f"http://a/{number}" for number in range(100000)]
    assert listed("--unique", "-j", jobs, "mail/a", "mail/b", "mail/c") == expected


def test_unique_tells_very_long_urls_apart():
    first, second = ("\u20ac" * 500000 + last for last in "12")
    page = page_of(["a", first, first, "b", second, first, "a", "c"])
    expected = [f"http://a/{name}" for name in ["a", first, "b", second, "c"]]
    assert listed("--unique", input=page) == expected
    assert listed("--unique", "--text", input=page) == [f"{url}\tx" for url in expected]
    assert [each["url"] for each in links("--unique", input=page)] == expected


@pytest.mark.parametrize("climbs", [1, 300000])
def test_a_list_that_meets_a_limit_holds_the_links_before_it(climbs):
    attached = b"Content-Type: text/html; name=" + b"x" * 20000 + b"\n\n"
    refused = (
        b"Content-Type: multipart/mixed; boundary=b\n\n--b\n"
        + page_of(["x/../" * climbs + "first"])
        + b"--b\nContent-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
        + base64.encodebytes(attached)
    )
    done = run("links", "--json", input=mbox([refused, page_of(["last"])]))
    urls = [json.loads(line)["url"] for line in done.stdout.splitlines()]
    assert urls == ["http://a/first", "http://a/last"]
    assert b"message 1 not listed in full: past the header" in done.stderr


measures_memory = pytest.mark.skipif(
    meson_option("b_sanitize") != "none", reason="sanitizers hold freed memory"
)


def peak_megabytes(command, messages):
    Path("box").write_bytes(mbox(messages))
    command = ["/usr/bin/time", "-f%M", BASEMAIL, *command.split(), "-q", "-j1", "box"]
    with open(os.devnull, "wb") as nowhere:
        done = subprocess.run(command, stdout=nowhere, stderr=subprocess.PIPE, check=True)
    return int(done.stderr) / 1024


@measures_memory
@pytest.mark.parametrize("command", ["links --unique", "links --json"])
def test_memory_does_not_grow_with_repeats(command):
    small = page_of(range(100))
    large = page_of(number % 100 for number in range(200000))
    assert peak_megabytes(command, [large] * 8) < peak_megabytes(command, [small]) + 24


@measures_memory
@pytest.mark.parametrize("command", ["links --json", "links --unique --json", "explain"])
def test_a_long_url_is_listed_within_the_memory_bound(command):
    megabytes = 20
    page = page_of(["g" + "\1" * (megabytes << 20) + "h"])
    assert peak_megabytes(command, [page]) < 64 + 3 * megabytes


def test_a_default_scheme_is_written_only_on_request():
    message = b"Content-Type: text/html\n\n<img src=//a/b><a href=www.example.org>"
    assert run(input=message).stdout == message
    assert listed(input=message) == ["https://a/b", "https://www.example.org"]
    assert listed("--default-scheme=ftp", input=message) == ["ftp://a/b", "ftp://www.example.org"]
    assert run("--default-scheme", "https", input=message).stdout.endswith(
        b"<img src=https://a/b><a href=https://www.example.org>"
    )


@pytest.mark.parametrize("name", ["javascript", "data", "", "ht tp"])
def test_a_harmful_or_malformed_scheme_is_refused(name):
    assert run("--default-scheme", name, status=64).stderr


def test_explain_names_the_header_that_serves_or_might():
    def explained(*options, header):
        message = f"{header}: <http://a/>\n\n<URL:g>".encode()
        return run("explain", *options, input=message).stdout.decode().splitlines()[1:]

    assert explained(header="X-RSS-URL") == [
        "+- 1 text/plain  base http://a/ (from X-RSS-URL)",
        "|  text g -> http://a/g",
    ]
    assert explained(header="Archived-At")[:2] == [
        "+- 1 text/plain  no base",
        "|  hint: Archived-At holds a URL; --base-header Archived-At would make it the base",
    ]
    assert "hint" not in "".join(explained("--base-header=archived-at", header="Archived-At"))
