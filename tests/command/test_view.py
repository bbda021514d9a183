"""What basemail view shows of a message, and what it does with the page."""

import base64
import os
import re
import stat
from html.parser import HTMLParser
from pathlib import Path

import pytest
from harness import FROM, mbox, run, write_tree
from pages import HEADERS, html, image, multipart, part, png, saved_page, view

BASE = "Content-Base: https://example.org/a/b\n"
PNG = "data:image/png;base64," + base64.b64encode(png()).decode()
ATTACHED = "Content-Disposition: attachment; filename=%s\n"


class Page(HTMLParser):
    """The text that a reader sees, and each start tag with its attributes."""

    def __init__(self, source):
        super().__init__()
        self.source, self.text, self.tags = source, "", []
        self.feed(source)
        self.close()

    def handle_starttag(self, name, attributes):
        self.tags.append((name, dict(reversed(attributes))))
        self.is_hidden = name in ("style", "title", "script")
        self.text += "\n" if name == "br" else ""

    def handle_endtag(self, name):
        self.is_hidden = False

    def handle_data(self, data):
        self.text += "" if getattr(self, "is_hidden", False) else data

    def values(self, name, attribute):
        return [found.get(attribute) for each, found in self.tags if each == name]

    def download_list(self):
        return [base64.b64decode(found["href"].partition(",")[2])
                for _, found in self.tags if "download" in found]

    def downloads(self):
        names = [found["download"] for _, found in self.tags if "download" in found]
        return dict(zip(names, self.download_list()))


def shown(message, *arguments):
    return Page(view(message, *arguments))


def calendar(*lines, method="REQUEST"):
    return "\r\n".join(["BEGIN:VCALENDAR", f"METHOD:{method}", "BEGIN:VEVENT", *lines,
                        "END:VEVENT", "END:VCALENDAR", ""])


def text_of(message):
    return shown(message, "--no-headers").text.strip()


def decoded(page, kind):
    """The content of each data URL of this type."""
    found = re.findall(f"data:{kind};charset=utf-8;base64,([A-Za-z0-9+/=]*)", page)
    return [base64.b64decode(each).decode() for each in found]


def test_headers_are_decoded_and_stay_text():
    headers = (
        "Subject: =?iso-8859-1?Q?<b>Gr=FC=DFe</b>?=\n \x1b[31m\n"
        "From: \"A\u202e&\" <a@example.org>\n"
        "Cc: c@example.org\nTo: b@example.org\nFrom: second@example.org\nDate: today\nBcc: d\n\nx"
    )
    assert shown(headers).text.split() == [
        "<b>Grüße</b>", "␛[31m", "From:", '"A&"', "<a@example.org>", "From:", "second@example.org",
        "To:", "b@example.org", "Cc:", "c@example.org", "Bcc:", "d", "Date:", "today", "x",
    ]
    assert text_of(headers) == "x"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("kind, text, markup", [
    ("", "\n  a\t<b> & c\n\nd", "<pre>\n\n  a\t&lt;b&gt; &amp; c\n\nd\n</pre>"),
    ("", "a\n> b\n> > c\n>From d\n", "<pre>\na\n</pre><blockquote><pre>\nb\n</pre><blockquote>"
     "<pre>\nc\n</pre></blockquote></blockquote><pre>\n&gt;From d\n</pre>"),
    ("; format=flowed", "a \nb\n >c \n> d \n> e\n-- \nf\n",
     "<div>a b<br>&gt;c </div><blockquote><div>d e<br></div></blockquote><div>-- <br>f<br></div>"),
    ("; Format=Flowed; DelSp=Yes", "a \nb https://a.example/ \nc.\n",
     '<div>ab <a href="https://a.example/c" rel="noreferrer">https://a.example/c</a>.<br></div>'),
    ("", "<URL:c?d&e> <URL:javascript:x>",
     '<pre>\n&lt;URL:<a href="https://example.org/a/c?d&amp;e" rel="noreferrer">c?d&amp;e</a>&gt; '
     "&lt;URL:javascript:x&gt;\n</pre>"),
])
def test_plain_text(kind, text, markup, line_end):
    page = view(part("text/plain" + kind, text, BASE).replace("\n", line_end))
    assert f'<div class="text">{markup}</div>' in page


@pytest.mark.parametrize("charset, data, text", [
    ("utf-8", b"a\xffb\xc3\xa9\xc2\x9b\0", "a\ufffdbé\ufffd\ufffd"), ("koi8-r", b"\xf0\xd2", "Пр"),
    ("shift_jis", b"\x95\x5c\xff<", "表\ufffd<"), ("utf-16", "é".encode("utf-16"), "é"),
    ("utf-8", ("a" + "é" * 5000).encode(), "a" + "é" * 5000),
], ids=["bad bytes", "koi8-r", "shift_jis", "utf-16", "long"])
def test_a_bad_byte_spoils_one_character(charset, data, text):
    assert text_of(part(f"text/plain; charset={charset}", data)) == text


PLAIN = part("text/plain", "plain")


@pytest.mark.parametrize("message, text", [
    (multipart("alternative", PLAIN, html("rich")), "rich"),
    (multipart("alternative", html("rich"), PLAIN, part("text/x-amp-html", "amp")), "rich"),
    (multipart("alternative", PLAIN, html("<style>p {}</style> ")), "plain"),
    (multipart("alternative", PLAIN, multipart("mixed", html("one"), html("two"))), "one two"),
    (multipart("alternative", PLAIN, part("text/enriched", "<bold>a</bold> <<")), "a <"),
    (multipart('related; start="<b>"', html("", ""), html("root", "Content-ID: <b>\n")), "root"),
    (multipart("mixed", PLAIN, part("text/x-diff; name=a.diff", "+x")),
     "plain a.diff +x a.diff text/x-diff, 2 bytes"),
    (multipart("digest", "\nSubject: inner\n\nx"), "inner x part-1.eml message/rfc822, 17 bytes"),
    (multipart("mixed", part("message/rfc822", b"Subject: inner\n\nx"), PLAIN),
     "inner x plain part-1.eml message/rfc822, 17 bytes"),
    (html("<script>a</script><template>b</template><noscript>c</noscript><xmp><d></xmp>"), "c<d>"),
    (part("application/xhtml+xml", "<p><script/><![CDATA[<a>]]><b/>c</p>"), "<a>c"),
    (HEADERS + "\n", "This message has no text."),
    ("No header here.\n", "No header here."),
    ("\ufeff<p>A saved file", "A saved file"),
])
def test_what_is_shown(message, text):
    assert text_of(message).split() == text.split()


def test_attachments_are_downloads():
    page = shown(multipart(
        "mixed", multipart("alternative", PLAIN, part("text/calendar", "BEGIN")),
        html("<script>", ATTACHED % '"..\\\\<a>\u202e.html"'),
        part("image/png", png(), ATTACHED % "b"),
        part("application/pdf; name*=utf-8''%C3%A9.pdf", bytes(1_250_000)),
    ))
    assert page.downloads() == {
        "part-1.2.ics": b"BEGIN", "<a>.html": b"<script>", "b": png(),
        "é.pdf": bytes(1_250_000)}
    assert "é.pdf application/pdf, 1.3 MB" in page.text and "text/html, 8 bytes" in page.text
    assert "data:text/html" not in page.source


@pytest.mark.parametrize("message, words", [
    (multipart("encrypted", part("application/pgp-encrypted", "1")), "is encrypted"),
    (part("application/pkcs7-mime; smime-type=enveloped-data", b"x"), "is encrypted"),
    (part("application/pkcs7-mime; smime-type=signed-data", b"x"), "packed in an S/MIME file"),
    (part("text/plain", "-----BEGIN PGP MESSAGE-----\n"), "is encrypted"),
    (multipart("signed", PLAIN, part("application/pgp-signature", "x")), "was not checked"),
    (part("message/partial; number=2", "x"), "one piece"),
    (part("message/external-body", "x"), "was not fetched"),
])
def test_content_that_cannot_be_shown_is_named(message, words):
    assert words in text_of(message)


def test_links_are_resolved_in_signed_mail_and_unsafe_ones_are_dead():
    hrefs = ["c", "//other.example/é", "mailto:a@a.example", "javascript:x", "file:///a", "data:,"]
    markup = "".join(f'<a href="{each}" target=a>' for each in hrefs)
    message = multipart("signed", html(markup), "\n", headers=BASE + "DKIM-Signature: v=1\n")
    assert shown(message).values("a", "href") == [
        "https://example.org/a/c", "https://other.example/%C3%A9", hrefs[2], None, None, None]
    assert shown(html("<a href=c><a href=www.example.org/d>", HEADERS)).values("a", "href") == [
        None, "https://www.example.org/d"]


@pytest.mark.parametrize("markup", [
    "<img src=cid:i>", "<img src='CID:%69'>", "<img src=i.png>", "<img src=/a/i.png#x>",
    "<img srcset='absent.png 1x, i.png 2x'>", "<td background=i.png>", "<body background=i.png>",
    "<p style='background: url(&quot;i.png&quot;)'>", "<style>p {background: url(i.png)}</style>",
    "<svg><image href=i.png /></svg>", "<object data=i.png></object>", "<video poster=i.png>",
    "<style>@font-face {font-family: a; src: url(i.png)}</style>", "<video src=i.png>",
    "<link rel='Stylesheet' href=s/a.css>", "<v:shape><v:imagedata src=i.png /></v:shape>",
])
@pytest.mark.parametrize("folder", ["https://example.org/a/", "file:///a/"])
def test_a_part_is_embedded_however_it_is_named(markup, folder):
    page = shown(multipart(
        "related", html(markup, f"Content-Location: {folder}b\n"),
        part("image/png", png(), f"Content-ID: <i>\nContent-Location: {folder}i.png\n"),
        part("text/css", "a {background: url(../i.png)}", f"Content-Location: {folder}s/a.css\n"),
        headers=HEADERS,
    ))
    assert PNG in page.source and "figure" not in dict(page.tags) and "i.png" not in page.source


def test_imports_and_frames_nest_and_cycles_end():
    page = view(multipart(
        "related", html("<style>@import 'cid:a';</style><iframe src=cid:f></iframe>"),
        part("text/css", "@import url(cid:b);", "Content-ID: <a>\n"),
        part("text/css", "@import 'cid:a'; p {background: url(cid:i)}", "Content-ID: <b>\n"),
        html("<iframe src=cid:f></iframe><a href=https://a.example>framed", "Content-ID: <f>\n"),
        image("i"), headers=HEADERS,
    ))
    (inner,) = decoded(*decoded(page, "text/css"), "text/css")
    (frame,) = decoded(page, "text/html")
    assert PNG in inner and decoded(inner, "text/css") == []
    assert 'target="_blank" rel="noreferrer">framed' in frame and decoded(frame, "text/html") == []


def test_a_frame_too_large_for_a_url_is_written_in_place():
    content = "<b>" + "x" * 2_000_000
    page = shown(saved_page("<iframe src=cid:f>", html(content, "Content-ID: <f>\n")))
    assert page.values("iframe", "srcdoc")[0].endswith(content)


@pytest.mark.parametrize("css, written", [
    ("a{b:'</style><c&d' e<1}", r'a{b:"\3C /style>\3C c\26 d" e<1}'),
    ("<!--a/* url(b) */c", "/**/a/**/c"),
    ("a{b:image-set(var(--c) 1x)}", "a{b:basemail-disarmed(var(--c) 1x)}"),
    ("a{fill:url(#b);background:url(#b)}", 'a{fill:url("#b");background:url("data:,")}'),
    ("a{src:url('c (d)&e,')}", r'a{src:url("https://example.org/c \28 d)\26 e%2C")}'),
    ("@import 'data:text/css,a';", '@import "data:,";'),
])
def test_css_stays_css(css, written):
    sheet = part("text/css", css.encode(), "Content-Location: https://example.org/s\n")
    page = view(saved_page("<link rel=stylesheet href=s>x", sheet), "--remote")
    assert f"<style>{written}</style>" in page


def test_an_image_that_nothing_names_is_shown_in_mail_and_listed_in_a_saved_page():
    assert shown(multipart("related", html("x"), image("i"))).values("img", "src") == [PNG]
    assert shown(multipart("mixed", html("<img src=cid:i>"), image("i"))).source.count(PNG) == 1
    assert shown(multipart("related", image("i"), html("<img src=cid:i>"))).source.count(PNG) == 1
    assert list(shown(saved_page("x", image("i"))).downloads().values()) == [png()]


def test_a_link_to_a_part_leads_to_it():
    page = shown(multipart("related", html("<a href=cid:d>x</a>"),
                           part("application/pdf", b"x", "Content-ID: <d>\n")))
    assert page.values("a", "href")[0] == "#" + page.values("li", "id")[0]


def test_remote_images_are_counted_or_let_in():
    markup = "<img src=a srcset='b 2x'><p style='background:url(c)'><link rel=stylesheet href=d>"
    held = shown(html(markup, HEADERS + BASE))
    assert "2 remote images were held back" in held.text and "example.org/a/" not in held.source
    let_in = view(html(markup + "<video src=e></video><iframe src=f>", HEADERS + BASE), "--remote")
    assert re.findall("https://example.org/a/(.)", let_in) == list("abcd") and "held" not in let_in


def test_a_saved_page_is_the_whole_page_unless_it_was_delivered():
    saved = saved_page("<!doctype html><body class=a><a href=page.html#b id=b>x</a>")
    assert view(saved).startswith("<!DOCTYPE html>")
    assert view(saved).endswith('<body class="a"><a href="#b" id="b">x</a>')
    assert "Saved by Blink" in shown("Received: by example.net\n" + saved).text


def test_a_workbook_shows_every_sheet():
    def sheet(name, markup):
        return html(markup, f"Content-Location: file:///C:/book/{name}\n")

    tabs = "<base href='file:///C:\\book\\tabs'><a href=one>1</a><a href=two>2</a>"
    page = shown(multipart(
        "related", sheet("book", "<frameset cols='20%,2*,9'><frame src=one><frame src=tabs>"),
        sheet("tabs", tabs), sheet("one", "first"), sheet("two", "second"),
    ))
    assert page.text.split() == ["first", "12", "second"] and "20% 2fr 9px" in page.source
    assert {href[1:] for href in page.values("a", "href")} < set(page.values("div", "id"))


def nested(depth):
    return "".join(f"Content-Type: multipart/mixed; boundary={n}\n\n--{n}\n\nread {n}\n--{n}\n"
                   for n in range(depth))


INCOMPLETE = {
    "nesting limit": nested(150),
    "parts limit": multipart("mixed", *["\nread"] * 10_001),
    "header limit": f"Subject: {'x' * 20_000}\n\nread",
    "base limit": f"Content-Base: https://a/{'x' * 9000}\n\nread",
    "size limit": html("read" + "<a href=x>" * 9000, f"Content-Base: https://a/{'x' * 8000}/\n"),
    "growth limit": multipart(
        "related", html("read" + "<img src=x>" * 9000, "Content-Location: y\n"),
        headers=f"{HEADERS}Content-Base: https://a/{'x' * 8000}/\n"),
    "too often": multipart(
        "related", html("read" + "<img src=cid:i>" * 1000), image("i", png(padding=200_000))),
    "nested too often": multipart("related", html("read<link rel=stylesheet href=cid:0>"), *(
        part("text/css", f"@import 'cid:{n + 1}';" * 30, f"Content-ID: <{n}>\n")
        for n in range(20))),
    "cut short": multipart("mixed", "\nread")[:-8],
    "cannot be told apart": "Content-Type: multipart/mixed; boundary=a\n\n--b\n\nread\n",
    "encoding of a part": "Content-Transfer-Encoding: 8-bits\n\nread\n",
    "not in the message": html("read<img src=cid:absent>", HEADERS),
    "image is missing": multipart("mixed", "\nread", part("image/png", "")),
}


@pytest.mark.parametrize("words", INCOMPLETE)
def test_what_is_missing_is_said_and_the_rest_is_shown(words):
    message = INCOMPLETE[words].encode()
    done = run("view", "--strict", input=message, status=65)
    warnings = re.findall('<p class="warning">(.*)</p>', done.stdout.decode())
    assert any(words in each for each in warnings) and words.encode() in done.stderr
    assert b"read" in done.stdout.partition(b"<main>")[2]
    assert len(done.stdout) <= (16 << 20) + 5 * len(message)


def test_a_blank_saved_page_says_so():
    assert "no text or image" in shown(saved_page("<script>x</script>")).text


BOX = mbox(f"Subject: topic {number}\n\nbody {number}\n".encode() for number in (1, 2, 3))


def test_one_message_of_several_is_picked():
    assert "body 2" in view(BOX, "--message", "2") and "body" in view(FROM + b"To: a\n\nbody")
    assert b"--message N" in run("view", input=BOX, status=64).stderr
    assert b"number 3" in run("view", "--message", "4", input=BOX, status=64).stderr


@pytest.mark.parametrize("arguments, status", [
    (["--message", "0"], 64), (["a", "b"], 64), (["--open", "-o", "a"], 64), (["absent"], 66),
    (["-o", "no/folder", "mail"], 73), (["-o", "mail", "mail"], 73), (["outlook"], 65),
    (["empty"], 65),
])
def test_no_page_is_never_success(arguments, status):
    outlook = bytes.fromhex("d0cf11e0a1b11ae1")
    write_tree(".", {"mail": b"To: a\n\nx", "outlook": outlook, "empty/": None})
    assert run("view", *arguments, status=status).stdout == b""
    assert Path("mail").read_bytes() == b"To: a\n\nx"


def test_a_page_is_as_private_as_its_mail():
    Path("mail").touch(0o600)
    Path("mail").write_text(PLAIN)
    run("view", "-o", "page.html", "mail")
    assert Path("page.html").read_text() == view(PLAIN)
    assert stat.S_IMODE(os.stat("page.html").st_mode) == 0o600


@pytest.fixture
def opener(scratch):
    """Runs view --open with a browser that prints its arguments."""
    write_tree(".", {"tmp/": None, "my bin/xdg-open": b'#!/bin/sh\nprintf "%s\\n" "$@"\n'})
    os.chmod("my bin/xdg-open", 0o755)

    def start(command, status=0):
        environment = dict(BROWSER=command, TMPDIR=f"{scratch}/tmp", PATH=f"{scratch}/my bin:/bin")
        done = run("view", "--open", input=PLAIN.encode(), env=environment, status=status)
        return done.stdout.decode().splitlines()

    return start


@pytest.mark.parametrize("command, before", [
    ("", []), ("my bin/xdg-open", []), ("absent:xdg-open '$(a) b;' %s", ["$(a) b;"])])
def test_open_starts_a_browser_on_a_private_file(opener, command, before):
    *words, path = opener(command)
    assert words == before and Path(path).read_text() == view(PLAIN) and path.endswith(".html")
    assert stat.S_IMODE(os.stat(path).st_mode) == 0o600


def test_open_removes_old_pages_and_tells_of_a_browser_that_fails(opener):
    old, recent = opener("") + opener("")
    Path("tmp/other.html").touch()
    for path in (old, "tmp/other.html"):
        os.utime(path, (0, 0))
    opener("absent", status=69)
    assert sorted(os.listdir("tmp")) == [os.path.basename(recent), "other.html"]
    opener("false", status=69)
