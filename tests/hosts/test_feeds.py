"""Mail from the real feed2exec and rss2email needs no options."""

import email.policy
import mailbox
import re
from pathlib import Path
from urllib.parse import urljoin

import html5lib
import pytest
from harness import execute, links, run, write_maildir

ITEM = "https://blog.example/2027/01/first.html"
LONG = "/a-long/path-with-many-hyphens/that-goes-on-and-on/until-the-line-is-full-and-is-wrapped/"
CONTENT = f"""
<p>See <a href="../older.html">the older post, whose text is so long that it is wrapped onto a
second line</a> and <a href="{LONG}1" title="A &quot;title&quot;">this</a>.
<img src="photo (1).png" alt="A [photo]"> <a href="big.png"><img src="small.png" alt="Small"></a>
<a href="wiki/C_(language)">C</a> <a href="?a=1&amp;b=2">Query</a> <a href="my file.pdf">File</a>
<a href="//cdn.example/x">Elsewhere</a> <a href="caf\u00e9.html">Caf\u00e9</a></p>
<ul><li><a href="one">One</a><ul><li><a href="two">Two</a></li></ul></li></ul>
<pre>in_a_list[i](not_a_link)</pre>
<ol><li>One<ol><li><p>Two</p><p>More</p><ol><li><a href="three">Three</a></li></ol></li></ol></ol>
<blockquote><p>A quotation <a href="{LONG}2">with a link</a></p></blockquote>
<pre>after_a_quotation[i](not_a_link)
[1]: not_a_link</pre>
<p><code>inline[i](not_a_link)</code> [sic](as he put it) <a href="code"><code>Code</code></a></p>
<table><tr><td><a href="cell">Cell</a></td><td>Text</td></tr></table>
<a href="block"><h2>A heading</h2><p>and a paragraph</p></a>
<p>&lt;div&gt; <a href="after">a]b</a></p>
"""
FEED = f"""<?xml version="1.0" encoding="utf-8"?>
<rss version="2.0"><channel><title>Notes</title><link>https://blog.example/</link>
<item><title>First</title><link>{ITEM}</link><pubDate>Fri, 01 Jan 2027 00:00:00 GMT</pubDate>
<description><![CDATA[{CONTENT}]]></description></item></channel></rss>
"""


def urls_in(html, names=("href", "src")):
    nodes = html5lib.parse(html).iter()
    return {node.get(name) for node in nodes for name in names if node.get(name)}


def resolved(urls):
    return {urljoin(ITEM, url) for url in urls}


def texts(message):
    """The subtype and the text of each part, by Python's reading."""
    parts = email.message_from_bytes(message, policy=email.policy.default).walk()
    return [
        (part.get_content_subtype(), part.get_content())
        for part in parts
        if part.get_content_maintype() == "text"
    ]


def relative_links_in(text):
    """Anything that starts like a destination, by a rule much looser than Markdown's."""
    found = re.findall(r"(?:\]\(|\[\d+\]:\s+)<?([^\s)]*)", text)
    return [each for each in found if not each.startswith("https://")]


def check(message, subtypes, in_text):
    """@in_text are the URLs of the feed that the tool writes in its plain text."""
    output = run(input=message).stdout
    assert output != message
    assert [subtype for subtype, _ in texts(output)] == subtypes
    for subtype, text in texts(output):
        if subtype == "html":
            assert urls_in(text) - {ITEM} == resolved(urls_in(CONTENT))
        else:
            assert relative_links_in(text) == ["not_a_link"] * 4 + ["as"]

    listed = [each for each in links(input=output) if each["where"] == "markdown"]
    assert {each["url"] for each in listed} - {ITEM} == resolved(in_text)
    assert {each["text"] for each in listed if each["url"].endswith("/two")} == {"Two"}


@pytest.fixture(autouse=True)
def feed(scratch, monkeypatch):
    Path("feed.xml").write_text(FEED, encoding="utf-8")
    for name in ("CONFIG", "DATA", "CACHE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(scratch))


def test_feed2exec(scratch):
    output = ["--output", "feed2exec.plugins.mbox", "--mailbox", scratch, "--folder", "box"]
    execute("feed2exec", "parse", (scratch / "feed.xml").as_uri(), *output)
    check(mailbox.mbox("box").get_bytes(0), ["html", "plain"], urls_in(CONTENT, ["href"]))


@pytest.mark.parametrize(
    "settings, subtypes",
    [
        ("", ["plain"]),
        ("inline-links = False", ["plain"]),
        ("html-mail = True\nmultipart-html = True", ["html", "plain"]),
        ("digest = True", ["plain"]),
    ],
)
def test_rss2email(scratch, settings, subtypes):
    """A feed that is named by a path has no URL, so rss2email leaves its links relative."""
    write_maildir("INBOX", 0)
    Path("rss2email.cfg").write_text(
        "[DEFAULT]\nto = me@example.org\nemail-protocol = maildir\n"
        f"maildir-path = {scratch}\nmaildir-mailbox = INBOX\n"
        f"[feed.notes]\nurl = {scratch}/feed.xml\n{settings}\n"
    )
    execute("r2e", "run")
    (message,) = Path("INBOX/new").iterdir()
    check(message.read_bytes(), subtypes, urls_in(CONTENT))
