"""The recipes for reading a message, each in the program that it is written for."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest
from harness import SAMPLES, execute, run, write_maildir, write_tree
from terminal import terminal

NEWSLETTER = SAMPLES / "reading/newsletter.eml"
# Only the whole message has the base of this link.
NOTE = "[1] https://walkers.example/news/2027/ridge.html"
WORDS = "Привет, " + "слово " * 30
SHOWN = ["Привет, слово", "the link [1]", "[1] https://example.org/"]


def alternatives(charset, label):
    return (
        "From: news@example.org\nSubject: January walks\nMessage-ID: <1@example.org>\n"
        "MIME-Version: 1.0\nContent-Type: multipart/alternative; boundary=b\n\n--b\n\nplain\n"
        f"--b\nContent-Type: text/html{label}\nContent-Transfer-Encoding: 8bit\n\n"
        f"<div hidden>preheader</div><p>{WORDS}<p><a href=https://example.org/>the link</a>\n"
        "--b--\n"
    ).encode(charset)


KOI8 = alternatives("koi8-r", "; charset=koi8-r")
LABELS = pytest.mark.parametrize(
    "message",
    [KOI8, alternatives("utf-8", ""), alternatives("utf-8", "; charset=no-such-charset")],
    ids=["labelled", "unlabelled", "mislabelled"],
)


def check_text(text, width):
    """The part has been decoded, and wrapped by basemail to a little less than the width."""
    assert all(each in text for each in SHOWN) and "preheader" not in text, text
    lines = [line.strip() for line in text.splitlines() if "слово" in line]
    assert " ".join(lines) == WORDS.strip() and width - 12 <= len(lines[0]) <= width, text


@pytest.fixture
def is_opened(scratch, monkeypatch):
    """Sets up a Maildir and a browser, and tells whether that has been given the message's page."""
    write_maildir("Maildir", 0)
    write_tree(".", {"Maildir/cur/1:2,S": NEWSLETTER.read_bytes(), "Mail/": None})
    monkeypatch.setenv("BROWSER", f"cp %s {scratch}/opened.html")
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    for name in [name for name in os.environ if name.startswith("XDG_")]:
        monkeypatch.delenv(name)
    page = run("view", NEWSLETTER).stdout
    opened = Path("opened.html")
    return lambda: opened.exists() and opened.read_bytes() == page


@pytest.mark.parametrize("program", ["mutt", "neomutt"])
def test_mutt(is_opened, program):
    settings = f"-F {SAMPLES}/mutt/muttrc -e 'set pipe_decode=yes'"
    with terminal(f"{program} -n {settings} -f Maildir") as mutt:
        mutt.wait_for("January walks")
        mutt.type("B")
        mutt.wait_until(is_opened)
        mutt.wait_for("Msgs:1")
        mutt.type("V")
        mutt.wait_for(NOTE)
        mutt.type("q")
        mutt.wait_for("Msgs:1")
        mutt.type(":set ?pipe_decode", "Enter")
        mutt.wait_until(lambda: "pipe_decode" in mutt.screen())
        assert not any(unset in mutt.screen() for unset in ("nopipe", "=no", "unset"))


@LABELS
@pytest.mark.parametrize("program", ["mutt", "neomutt"])
def test_the_pager_of_mutt(is_opened, program, message):
    Path("Maildir/cur/1:2,S").write_bytes(message)
    settings = f"-F {SAMPLES}/mutt/muttrc -e 'set mailcap_path={SAMPLES}/mutt/mailcap'"
    with terminal(f"{program} -n {settings} -f Maildir") as mutt:
        mutt.wait_for("January walks")
        mutt.type("Enter")
        mutt.wait_for(SHOWN[-1])
        check_text(mutt.screen(), 120)


@contextmanager
def aerc_with_samples():
    binds = (SAMPLES / "aerc/binds.conf").read_text()
    binds = binds.replace("[messages]\n", "[messages]\n<Enter> = :view<Enter>\n")
    settings = (SAMPLES / "aerc/aerc.conf").read_bytes()
    write_tree(".config/aerc", {
        "binds.conf": binds.encode(),
        "aerc.conf": b"[general]\nunsafe-accounts-conf = true\n" + settings,
        "accounts.conf": f"[me]\nsource = maildir://{Path.cwd()}\ndefault = Maildir\n"
        "from = reader@example.net\n".encode(),
    })
    with terminal(f"XDG_RUNTIME_DIR={Path.cwd()} aerc") as aerc:
        aerc.wait_for("January walks")
        yield aerc


@pytest.mark.parametrize("is_viewing", [False, True], ids=["in the list", "in the viewer"])
def test_aerc(is_opened, is_viewing):
    with aerc_with_samples() as aerc:
        if is_viewing:
            aerc.type("Enter")
            aerc.wait_for("Subject:")
        aerc.type("B")
        aerc.wait_until(is_opened)
        aerc.type("W")
        # aerc 0.14 may not draw a new tab until the next key.
        aerc.wait_until(lambda: aerc.type("k") or NOTE in aerc.screen())


def test_the_viewer_of_aerc(is_opened):
    Path("Maildir/cur/1:2,S").write_bytes(KOI8)
    with aerc_with_samples() as aerc:
        aerc.type("Enter")
        aerc.wait_for(SHOWN[-1])
        check_text(aerc.screen(), 120)


@LABELS
def test_mshow(is_opened, message):
    Path("Maildir/cur/1:2,S").write_bytes(message)
    command = "mshow -A text/html ./Maildir/cur/1:2,S"
    with terminal(f"MAILFILTER={SAMPLES}/mblaze/filter MBLAZE_PAGER= {command}; read _") as shell:
        shell.wait_for(SHOWN[-1])
        check_text(shell.screen(), 120)


def test_mblaze(is_opened):
    os.mkdir(".mblaze")
    execute("lesskey", "-o", ".mblaze/mless", SAMPLES / "mblaze/lesskey")
    execute("sh", "-c", "mlist Maildir | mseq -S")
    # Debian has renamed mless.
    with terminal("$(command -v mblaze-less || echo mless) 1") as mless:
        mless.wait_for("Hill Walkers <news@")
        mless.type("B")
        mless.wait_until(is_opened)
        mless.type("Enter", "V")
        mless.wait_for(NOTE)


def in_notmuch(steps):
    """Opens the message in Emacs, and returns what the steps print."""
    Path(".notmuch-config").write_text(f"[database]\npath = {Path.cwd()}/Maildir\n")
    execute("notmuch", "new")
    code = f"""(progn (package-initialize) (require 'notmuch) (notmuch-show "subject:walks")
        {steps})"""
    done = execute("emacs", "--batch", "-l", SAMPLES / "notmuch/basemail.el", "--eval", code)
    return done.stdout.decode()


def test_notmuch(is_opened):
    steps = '(execute-kbd-macro "OT") (set-buffer "*basemail*") (princ (buffer-string))'
    assert NOTE in in_notmuch(steps)
    assert is_opened()
    command = "notmuch show --format=raw subject:walks | basemail view --to text"
    assert NOTE in execute("sh", "-c", command).stdout.decode()


@LABELS
def test_the_buffer_of_notmuch(is_opened, message):
    Path("Maildir/cur/1:2,S").write_bytes(message)
    check_text(in_notmuch("(princ (buffer-string))"), 80)
