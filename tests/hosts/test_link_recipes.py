"""The recipes for cleaning links, each in the program that it is written for."""

import os
import re
import shutil
import time
from pathlib import Path

import pytest
from harness import BUILD, SAMPLES, execute, read_tree, run, write_maildir, write_tree
from programs import configure_dovecot
from terminal import terminal

WRAPPED = (SAMPLES / "links/wrapped.eml").read_bytes()
WRAPPER = re.search(rb'"(https://eur01.*?)"', WRAPPED)[1]
CLEAN = WRAPPED.replace(WRAPPER, b"https://example.org/swap?day=2")


def procmail(scratch, _):
    shutil.copy(SAMPLES / "procmail/procmailrc-clean", "recipe")
    os.chmod("recipe", 0o600)
    variables = [f"PATH={BUILD}", f"XDG_DATA_HOME={scratch}/.local/share", "DEFAULT=./Maildir/"]
    execute("procmail", "-m", *variables, "./recipe", input=WRAPPED)


def maildrop(scratch, _):
    variables = f'PATH="{BUILD}"\nXDG_DATA_HOME="{scratch}/.local/share"\nDEFAULT="./Maildir/"\n'
    Path("recipe").write_text(variables + (SAMPLES / "maildrop/mailfilter-clean").read_text())
    os.chmod("recipe", 0o600)
    execute("maildrop", "./recipe", input=WRAPPED)


def sieve(scratch, unprivileged):
    sample = (SAMPLES / "sieve/dovecot.conf").read_text()
    settings = re.sub("/usr/local/.*", f"{scratch}/bin", sample)
    configure_dovecot(f"maildir:{scratch}/Maildir", settings)
    shutil.copy(SAMPLES / "sieve/basemail-clean.sieve", ".")
    Path("message").write_bytes(WRAPPED)
    flags = ["-c", "dovecot.conf", "-e", "-l", f"maildir:{scratch}/Maildir"]
    execute("sieve-test", *flags, "basemail-clean.sieve", "message", **unprivileged())


@pytest.mark.parametrize("deliver", [procmail, maildrop, sieve])
def test_clean_mail_arrives_and_can_be_undone_until_its_backup_expires(
    scratch, unprivileged, deliver
):
    backups = scratch / ".local/share/basemail"
    expire = (SAMPLES / "links/crontab").read_text().splitlines()[-1].split(maxsplit=5)[-1]
    write_maildir("Maildir", 0)
    deliver(scratch, unprivileged)
    (arrived,) = read_tree("Maildir/new").values()
    assert arrived.rstrip() == CLEAN.rstrip()

    for days, expected in ((29, WRAPPED), (32, CLEAN)):
        (folder,) = backups.iterdir()
        os.utime(folder, (time.time() - days * 86400,) * 2)
        execute("sh", "-c", expire, env={"HOME": str(scratch)})
        undone = run("undo", "--backup-dir", backups, input=arrived).stdout
        assert undone.rstrip() == expected.rstrip()


@pytest.mark.parametrize("program", ["mutt", "neomutt"])
def test_the_pager_shows_the_url_within_and_the_mail_stays(program):
    message = b"Subject: Seed swap\n\nSee " + WRAPPER.replace(b"&amp;", b"&") + b" today.\n"
    write_maildir("Maildir", 0)
    write_tree(".", {"Maildir/cur/1:2,S": message, "Mail/": None})
    with terminal(f"{program} -n -F {SAMPLES}/links/muttrc -f Maildir") as mutt:
        mutt.wait_for("Seed swap")
        mutt.type("Enter")
        mutt.wait_for("See https://example.org/swap?day=2 today.")
    assert list(read_tree("Maildir").values()) == [message]
