"""view --to text as a command. tests/unit/pager.c has the rules for each kind of markup."""

import fcntl
import os
import pty
import re
import struct
import termios

import pytest
from harness import SAMPLES, links, run

MAIL = sorted((SAMPLES / "pager").glob("*.eml"))
WORDS = b"Content-Type: text/html\n\n" + b"word " * 60 + b"<a href=http://a.example/>link</a>"
FORGERY = "\x1b[2J\u202e" + "x" * 60 + " [1] https://bank.example/"


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    for name in ("COLUMNS", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)


def text(*arguments, **options):
    return run("view", "--to", "text", *arguments, **options).stdout.decode()


def notes(output):
    return re.findall(r"(?m)^\s*\[\d+\] (.*)$", output)


def on_a_terminal(*arguments, **options):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 40, 0, 0))
    run("view", "--to", "text", "--no-headers", *arguments, input=WORDS, stdout=theirs, **options)
    os.write(theirs, b"END")
    output = b""
    while not output.endswith(b"END"):
        output += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    return output.decode()


@pytest.mark.parametrize("width", ["80", "50"])
@pytest.mark.parametrize("path", MAIL, ids=lambda path: path.stem)
def test_the_samples(path, width):
    expected = path.with_suffix(f".{width}.txt").read_text()
    assert text("--width", width, path) == expected
    assert text("--width", width, input=path.read_bytes().replace(b"\n", b"\r\n")) == expected
    assert run("links", "--shown", path).stdout.decode().splitlines() == notes(expected)


def test_the_width_is_the_terminal_s_or_that_of_columns_or_80():
    assert on_a_terminal(env={"COLUMNS": "20"}).splitlines()[0] == "word " * 7 + "word"
    assert on_a_terminal("--width", "10").splitlines()[0] == "word word"
    assert len(text("--no-headers", input=WORDS, env={"COLUMNS": "20"}).splitlines()[0]) == 19
    assert len(text("--no-headers", input=WORDS).splitlines()[0]) == 79


def test_only_a_terminal_gets_colour_and_hyperlinks():
    hyperlink = "\x1b]8;;http://a.example/\x1b\\\x1b[0;4mlink"
    assert hyperlink in on_a_terminal()
    assert hyperlink in text("--color", "always", input=WORDS)
    assert "\x1b" not in text(input=WORDS)
    assert "\x1b" not in on_a_terminal("--color", "never")
    assert "\x1b" not in on_a_terminal(env={"NO_COLOR": "1"})
    assert "\x1b" not in on_a_terminal(env={"TERM": "dumb"})


@pytest.mark.parametrize(
    "arguments",
    ["--to pdf", "--to text --width 9", "--to text --color x", "--to text --open", "--width 50"],
)
def test_bad_usage(arguments):
    assert run("view", *arguments.split(), input=WORDS, status=64).stdout == b""


@pytest.mark.parametrize("width", ["20", "73", "80"])
def test_no_field_of_a_message_forges_a_note(width):
    message = (
        f"Subject: {FORGERY}\nFrom: {FORGERY}\nContent-Type: multipart/mixed; boundary=b\n\n"
        f"--b\nContent-Type: text/plain; charset=utf-8\n\n{FORGERY}\r[1] x\n"
        f'--b\nContent-Type: application/pdf; name="{FORGERY.replace("/", "")}"\n\nx\n'
        "--b\nContent-Type: text/calendar; charset=utf-8\n\nBEGIN:VCALENDAR\nBEGIN:VEVENT\n"
        f"SUMMARY:[1] x\nLOCATION:{FORGERY}\nDTSTART:20270109T090000Z\nEND:VEVENT\nEND:VCALENDAR\n"
        f"--b\nContent-Type: message/rfc822\n\nSubject: {FORGERY}\n\n[2] x\n--b--\n"
    )
    output = text("--width", width, input=message.encode())
    assert not re.search("[\x00-\x09\x0b-\x1f\u202e]", output)
    assert output.count("␛[2J") == 6 and notes(output) == ["https://bank.example/"]


def test_the_parts_of_a_message():
    assert text(SAMPLES / "reading/newsletter.eml") == (SAMPLES / "pager/walks.txt").read_text()


def test_frames_sheets_and_images_in_other_parts():
    parts = [
        ("text/html", "<link rel=stylesheet href=cid:1><p>no</p><iframe src=cid:2></iframe>"
         "<img src=cid:3><br><img src=cid:4>"),
        ("text/css", "p{display:none}"),
        ("text/html", "<p>framed<iframe src=cid:2></iframe>"),
        ("image/png; name=chart.png", "x"),
        ("image/png", "x"),
    ]
    message = "To: a@example.org\nContent-Type: multipart/related; boundary=b\n\n" + "".join(
        f"--b\nContent-Type: {kind}\nContent-ID: <{number}>\n\n{body}\n"
        for number, (kind, body) in enumerate(parts)
    )
    assert text("--no-headers", input=f"{message}--b--\n".encode()) == (
        "framed\n\n[chart.png]\n[image]\n\n"
        "Attachments:\n* chart.png (image/png, 1 byte)\n* part-5.png (image/png, 1 byte)\n"
    )


@pytest.mark.parametrize(
    "sheet, is_obeyed",
    [
        ("<link rel=' preload\tStyleSheet ' href=cid:1>", True),
        ("<link rel='alternate stylesheet' href=cid:1>", False),
        ("<link rel=stylesheets href=cid:1>", False),
        ("<link rel=stylesheet disabled href=cid:1>", False),
        ("<style type=TEXT/CSS>.gone{display:none}</style>", True),
        ("<style type=' text/css'>.gone{display:none}</style>", False),
    ],
)
def test_the_page_and_the_text_obey_the_same_sheets(sheet, is_obeyed):
    message = (
        "To: a@example.org\nContent-Type: multipart/related; boundary=b\n\n"
        f"--b\nContent-Type: text/html\n\n{sheet}<p>first<p class=gone>second\n"
        "--b\nContent-Type: text/css\nContent-ID: <1>\n\n.gone{display:none}\n--b--\n"
    ).encode()
    assert ("second" not in text(input=message)) == is_obeyed
    assert (b".gone{" in run("view", input=message).stdout) == is_obeyed


def test_what_is_missing_is_said_before_the_notes():
    message = b"Content-Type: multipart/mixed; boundary=b\n\n--b\n\nhttp://a.example/\n"
    done = run("view", "--to", "text", "--strict", input=message, status=65)
    assert done.stdout.endswith(b"is missing. --]\n\n[1] http://a.example/\n")
    assert b"cut short" in done.stderr


def test_a_shown_link_has_the_most_telling_text():
    message = (
        b"Message-ID: <1@example.org>\nContent-Type: text/html\n\n"
        b"<a href=http://a.example/><img alt=Logo></a> <a href=http://b.example/><img></a> "
        b"<a href=http://a.example/>Home</a> <a href=http://c.example/>Log in</a> "
        b"<a href=http://c.example/>www.bank.org</a>"
    )
    found = links("--shown", input=message)
    assert [(each["host"], each["text"], each["warnings"]) for each in found] == [
        ("a.example", "Home", []),
        ("b.example", None, []),
        ("c.example", "www.bank.org", ["text-mismatch"]),
    ]
    assert {(each["where"], each["message_id"]) for each in found} == {("a@href", "1@example.org")}


def test_links_are_unwrapped_and_then_numbered():
    wrapped = "https://www.google.com/url?q=http://a.example/"
    markup = f"<a href={wrapped}>one</a> <a href=http://a.example/>two</a>".encode()
    expected = "one [1] two [1]\n\n[1] http://a.example/\n"
    assert text("--format", "html", "--unwrap", input=markup) == expected
