"""The link picker in real fzf, from the shell and from mutt."""

import os
from pathlib import Path

import pytest
from harness import SAMPLES, execute, mbox
from terminal import terminal

AWKWARD = "https://example.org/a/$(touch${IFS}ran);`touch${IFS}ran`'*"
MESSAGE = f"""Subject: Many links
Content-Base: https://example.org/news/
Content-Type: text/html; charset=utf-8

<a href="story"><img src="logo.png"></a> <a href="story">The <b>whole</b> story</a>
<a href="tel:1">Not offered</a> <a hidden href="hidden">Not shown</a>
<a href="{AWKWARD}">$(touch ran) &#27;[2J&#9;Gr\u00fc\u00dfe</a>
<a href="javascript:alert(1)">Script</a> <a href="file:///etc/passwd">File</a>
<a href="https://example.org/long">{"https://bank.example/ " * 20}</a>
""".encode()


@pytest.fixture(autouse=True)
def browser(scratch, monkeypatch):
    """It writes each of its arguments on a line of the file "opened"."""
    Path("browser").write_text('#!/bin/sh\nprintf "%s\\n" "$@" > writing && mv writing opened\n')
    Path("browser").chmod(0o755)
    monkeypatch.setenv("BROWSER", str(scratch / "browser"))
    monkeypatch.setenv("PATH", f"{SAMPLES}/fzf:{os.environ['PATH']}")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.delenv("FZF_DEFAULT_OPTS", raising=False)


def choose(screen, query):
    screen.type("-l", query)
    screen.wait_for("1/3")
    screen.type("Enter")
    screen.wait_until(Path("opened").exists)
    return Path("opened").read_text()


def test_a_message_stays_text():
    Path("message").write_bytes(MESSAGE)
    with terminal("pick-link message") as shell:
        shell.wait_for("3/3")
        shell.wait_for("/long")
        rows = [" ".join(line.strip("> ").split()) for line in shell.screen().splitlines()[2:5]]
        assert rows == [
            "[1] The whole story https://example.org/news/story",
            f"[3] $(touch ran) [2J Gr\u00fc\u00dfe {AWKWARD}",
            "[4] https://bank.example/ https://bank.exa https://example.org/long",
        ]
        assert choose(shell, "'touch") == AWKWARD + "\n"
    assert not Path("ran").exists()


@pytest.mark.parametrize("client", ["mutt", "neomutt"])
def test_from_mutt(client):
    Path("box").write_bytes(mbox([MESSAGE]))
    Path("Mail").mkdir()
    with terminal(f"{client} -n -F {SAMPLES}/fzf/muttrc -e 'set pipe_decode=yes' -f box") as mutt:
        mutt.wait_for("Many links")
        mutt.type("C-b")
        mutt.wait_for("3/3")
        assert choose(mutt, "'whole") == "https://example.org/news/story\n"
        mutt.wait_for("Many links")


def test_a_message_without_links_says_so():
    done = execute("pick-link", input=b"Subject: s\n\nNothing.\n", status=1)
    assert done.stderr == b"pick-link: no links\n"
