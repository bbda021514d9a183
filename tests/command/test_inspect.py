"""links, explain, resolve and parse."""

import json
import os
import pty
import subprocess
import unicodedata
from pathlib import Path

import pytest
from harness import BASEMAIL, NEWSLETTER, links, mbox, message, run, write_maildir

HOSTILE = (
    b'Base: <URL:http://a/>\nContent-Type: text/html\n\n<a href=\'x\x1b[2J\x7f"\\\xc2\x9b'
    b"\xe2\x80\xae\xe2\x80\xa8\xc3\xa9'><a href='y\xff\x00'>"
)


def on_terminal(*arguments, stream, **options):
    ours, theirs = pty.openpty()
    with subprocess.Popen([BASEMAIL, *arguments], **{stream: theirs}, **options) as process:
        os.close(theirs)
        text = b""
        with open(ours, "rb", buffering=0) as terminal, pytest.raises(OSError):
            while chunk := terminal.read(4096):
                text += chunk
    assert process.returncode == 0
    return text


def test_links_as_json():
    Path("box").write_bytes(mbox([message(1), b"Content-Type: text/html\n\n<img src=g>\n"]))
    common = {"source": "box", "part": "1", "text": None, "target": None,
              "wrappers": [], "warnings": [], "date": "2027-01-01T00:00:00Z"}
    assert links("box") == [
        {**common, "message": 1, "where": "text", "raw": "1", "url": "http://a/1",
         "base": "http://a/", "base_source": "base", "action": "resolved",
         "kind": "link", "message_id": "1@example.org", "destination": "http://a/1", "host": "a"},
        {**common, "message": 2, "where": "img@src", "raw": "g", "url": None,
         "base": None, "base_source": None, "action": "kept", "reason": "no-base",
         "kind": "image", "message_id": None, "destination": None, "host": None},
    ]


def test_links_reads_many_paths_in_order_and_goes_on_after_a_missing_one():
    write_maildir("Maildir", 200)
    Path("Maildir/.Archive").write_bytes(mbox([message(200), message(201)]))
    done = run("links", "-v", "-j3", "missing", "Maildir", "-", input=message(202), status=66)
    numbers = [*range(0, 200, 2), *range(1, 200, 2), 200, 201, 202]
    assert done.stdout.decode().split() == [f"http://a/{number}" for number in numbers]
    assert b"203 seen" in done.stderr


@pytest.mark.parametrize("command", ["links", "links --json", "explain"])
def test_nothing_from_a_message_or_its_name_can_act_on_a_terminal(command):
    name = b"\x1b]0;\xff\n.eml"
    Path(os.fsdecode(name)).write_bytes(HOSTILE)
    done = run(*command.split(), name, name + b"missing", status=66)
    text = (done.stdout + done.stderr).decode().replace("\n", "")
    assert "é" in text
    assert not any(unicodedata.category(letter) in ("Cc", "Cf", "Zl") for letter in text)


def test_json_keeps_what_it_escapes():
    assert links(input=HOSTILE)[0]["raw"] == 'x\x1b[2J\x7f"\\\x9b\u202e\u2028é'


def test_explain_says_why():
    data = (
        b"Content-Base: http://a/\nContent-Type: multipart/mixed; boundary=x\n\n--x\n"
        b"Content-Type: text/html\n\n<a href=g><img src=''><a href=http://z/>\n--x--\n"
    )
    assert run("explain", input=mbox([data, b"A: b\n"])).stdout.decode() == (
        "message 1 of -\n"
        "+- TEXT multipart/mixed  base http://a/ (from Content-Base)\n"
        "|  +- 1 text/html  base http://a/ (inherited from Content-Base)\n"
        "|  |  a@href g -> http://a/g\n"
        '|  |  img@src ""  kept: it is empty and loads nothing\n'
        "|  |  a@href http://z/  absolute\n"
        "\nmessage 2 of -\n"
        "+- 1 text/plain  no base\n"
    )


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_explain_has_colour_on_a_terminal(no_colour):
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": no_colour}
    text = on_terminal("explain", NEWSLETTER, stream="stdout", env=environment)
    assert (b"\x1b[32mhttps://example.org/news/logo.png" in text) == (not no_colour)
    assert (b"\x1b" in text) == (not no_colour)


def test_convert_shows_progress_on_a_terminal():
    write_maildir("Maildir", 3)
    Path("Maildir/old.pst").write_bytes(b"!BDN")
    text = on_terminal("convert", "Maildir", "new", stream="stderr")
    assert b"MB/s" in text and b" left" in text and b"\x1b[Kmessages: 3 seen" in text
    assert b"\x1b[Kbasemail: Maildir/old.pst" in text
    with open(NEWSLETTER, "rb") as file:
        assert b" MB  " in on_terminal("convert", "-", "out", stream="stderr", stdin=file)


def test_resolve():
    assert run("resolve", "http://a/b", "g", "", "../h").stdout == (
        b"http://a/g\nhttp://a/b\nhttp://a/../h\n"
    )
    long = b"x" * 200_000
    lines = b"\xef\xbb\xbfg\r\n\n" + long + b"\n../h"
    assert run("resolve", "--rules", "rfc3986", "http://a/b", input=lines).stdout == (
        b"http://a/g\nhttp://a/b\nhttp://a/" + long + b"\nhttp://a/h\n"
    )
    assert run("resolve", "b", input=b"http://z/\ng\nh\n", status=65).stdout == b"http://z/\n"


def test_resolve_answers_each_line_at_once():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(["timeout", "60", BASEMAIL, "resolve", "http://a/"], **pipes) as process:
        process.stdin.write(b"g\n")
        assert process.stdout.readline() == b"http://a/g\n"


def test_parse():
    assert json.loads(run("parse", "http://a/b;p?q#f").stdout) == {
        "scheme": "http", "net_loc": "a", "path": "/b", "params": "p", "query": "q", "fragment": "f"
    }
