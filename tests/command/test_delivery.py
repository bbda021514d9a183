"""The recipes in samples/, in the real delivery agents."""

import os
import shutil
from pathlib import Path

import pytest
from harness import BUILD, FROM, ORIGINAL, REWRITTEN, SAMPLES, execute, read_tree, run
from harness import write_maildir


def procmail(path, data, form):
    shutil.copy(SAMPLES / f"procmail/procmailrc{form}", "recipe")
    os.chmod("recipe", 0o600)
    variables = [f"PATH={path}", f"XDG_DATA_HOME={Path.cwd()}/data", "DEFAULT=./Maildir/"]
    execute("procmail", "-m", *variables, "./recipe", input=data)


def maildrop(path, data, form):
    shutil.copy(SAMPLES / f"maildrop/mailfilter{form}", "recipe")
    variables = f'PATH="{path}"\nXDG_DATA_HOME="{Path.cwd()}/data"\nDEFAULT="./Maildir/"\n'
    Path("main").write_text(variables + 'include "./recipe"\n')
    for name in ("main", "recipe"):
        os.chmod(name, 0o600)
    execute("maildrop", "./main", input=data)


def delivered(agent, path, data, form=""):
    write_maildir("Maildir", 0)
    agent(path, data, form)
    (only,) = read_tree("Maildir").values()
    return only.removeprefix(FROM).rstrip(b"\n") + b"\n"


@pytest.mark.parametrize("agent", [procmail, maildrop])
def test_the_rewritten_message_arrives(agent):
    # To the agents, this is more of the body and not a second message.
    quoted = b"\n" + FROM + b"Subject: quoted\n\n<img src=%slogo.png>\n"
    expected = REWRITTEN + quoted % b"https://example.org/news/2027/"
    assert delivered(agent, BUILD, FROM + ORIGINAL + quoted % b"") == expected


@pytest.mark.parametrize("agent", [procmail, maildrop])
@pytest.mark.parametrize("failure", ["echo Subject: half; exit 75", "kill -KILL $$", None])
def test_the_original_arrives_if_the_filter_fails(agent, failure, scratch):
    if failure is not None:
        Path("basemail").write_text(f"#!/bin/sh\n/bin/cat >/dev/null\n{failure}\n")
        os.chmod("basemail", 0o755)
    assert delivered(agent, scratch, FROM + ORIGINAL) == ORIGINAL


@pytest.mark.parametrize("agent", [procmail, maildrop])
@pytest.mark.parametrize("form", ["", "-last"])
def test_only_the_last_step_rewrites_signed_mail_and_that_can_be_undone(agent, form):
    signature = b"DKIM-Signature: v=1\n"
    arrived = delivered(agent, BUILD, FROM + signature + ORIGINAL, form)
    assert arrived == signature + (REWRITTEN if form else ORIGINAL)
    undone = run("undo", input=arrived, env={"XDG_DATA_HOME": f"{Path.cwd()}/data"}).stdout
    assert undone == signature + ORIGINAL
