"""The recipes for reading a message, each in the program that it is written for."""

import os
from pathlib import Path

import pytest
from harness import SAMPLES, execute, run, write_maildir, write_tree
from terminal import terminal

NEWSLETTER = SAMPLES / "reading/newsletter.eml"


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
        mutt.wait_for("come down by the café")
        mutt.type("Tab", "u")
        mutt.wait_for("https://walkers.example/news/2027/ridge.html")
        mutt.type("Q")
        mutt.wait_for("Msgs:1")
        mutt.type(":set ?pipe_decode", "Enter")
        mutt.wait_until(lambda: "pipe_decode" in mutt.screen())
        assert not any(unset in mutt.screen() for unset in ("nopipe", "=no", "unset"))


@pytest.mark.parametrize("keys", [["B"], ["Enter", "B"]], ids=["in the list", "in the viewer"])
def test_aerc(is_opened, scratch, keys):
    binds = (SAMPLES / "aerc/binds.conf").read_text()
    binds = binds.replace("[messages]\n", "[messages]\n<Enter> = :view<Enter>\n")
    write_tree(".config/aerc", {
        "binds.conf": binds.encode(),
        "aerc.conf": b"[general]\nunsafe-accounts-conf = true\n",
        "accounts.conf": f"[me]\nsource = maildir://{scratch}\ndefault = Maildir\n"
        "from = reader@example.net\n".encode(),
    })
    with terminal(f"XDG_RUNTIME_DIR={scratch} aerc") as aerc:
        aerc.wait_for("January walks")
        for key in keys:
            aerc.type(key)
            aerc.wait_until(is_opened if key == "B" else lambda: "Subject:" in aerc.screen())


def test_mblaze(is_opened):
    os.mkdir(".mblaze")
    execute("lesskey", "-o", ".mblaze/mless", SAMPLES / "mblaze/lesskey")
    execute("sh", "-c", "mlist Maildir | mseq -S")
    # Debian has renamed mless.
    with terminal("$(command -v mblaze-less || echo mless) 1") as mless:
        mless.wait_for("Hill Walkers <news@")
        mless.type("B")
        mless.wait_until(is_opened)


def test_notmuch(is_opened, scratch):
    Path(".notmuch-config").write_text(f"[database]\npath = {scratch}/Maildir\n")
    execute("notmuch", "new")
    execute("sh", "-c", "notmuch show --format=raw subject:walks | basemail view --open")
    assert is_opened()
    os.remove("opened.html")
    keys = """(progn (package-initialize) (require 'notmuch) (notmuch-show "subject:walks")
        (execute-kbd-macro "O"))"""
    execute("emacs", "--batch", "-l", SAMPLES / "notmuch/basemail.el", "--eval", keys)
    assert is_opened()
