"""The samples in the programs that they are written for."""

import mailbox
import re
import shutil
from pathlib import Path

import pytest
from firefox import offline
from harness import ORIGINAL, REWRITTEN, SAMPLES, execute, mbox
from harness import read_tree, write_maildir, write_tree
from programs import configure_dovecot
from terminal import terminal

CLAWS = {
    "clawsrc": "[Common]\nconfig_version=4\n\n[Plugins_GTK3]\n{home}/build/basemail.so\n",
    "accountrc": "[Account: 1]\naccount_name=local\naddress=reader@example.net\nprotocol=3\n"
    "config_version=4\n"
    "local_mbox={home}/spool\nlocal_inbox=#mh/Mailbox/inbox\nis_default=1\n"
    "receive_at_get_all=1\nfilter_on_receive=1\nfilterhook_on_receive=1\n",
    "folderlist.xml": '<?xml version="1.0" encoding="UTF-8"?>\n<folderlist>'
    '<folder type="mh" name="Mailbox" path="Mail"><folderitem type="inbox" name="inbox" '
    'path="inbox"/></folder></folderlist>\n',
}


@pytest.mark.parametrize("prefix", ["clone"], indirect=True)
def test_claws_mail(installed, scratch):
    execute("meson", "setup", "-Dwerror=true", "build", SAMPLES / "claws-mail")
    execute("meson", "compile", "-C", "build")
    settings = {name: text.format(home=scratch).encode() for name, text in CLAWS.items()}
    write_tree(".claws-mail", settings)
    write_tree(".", {"Mail/inbox/": None, "spool": mbox([ORIGINAL, REWRITTEN])})
    script = """claws-mail --receive-all & claws=$!
        until [ ! -s spool ] && [ -e Mail/inbox/2 ]; do sleep 0.2; done
        claws-mail --exit; wait $claws"""
    with offline():
        execute("xvfb-run", "-a", "timeout", "60", "sh", "-c", script, env={"TMPDIR": str(scratch)})
    assert [Path("Mail/inbox", name).read_bytes() for name in "12"] == [REWRITTEN, REWRITTEN]


@pytest.mark.parametrize("folder", ["box", "Maildir"])
def test_neomutt(folder):
    def bodies():
        kind = mailbox.mbox if folder == "box" else mailbox.Maildir
        return [each.get_payload().encode().strip() for each in kind(folder)]

    write_maildir("Maildir", 0)
    write_tree(".", {"box": mbox([ORIGINAL]), "Maildir/cur/1:2,S": ORIGINAL, "Mail/": None})
    settings = "-e 'set pipe_decode=yes delete=yes editor=false'"
    with terminal(f"neomutt -n -F {SAMPLES}/neomutt/neomuttrc {settings} -f {folder}") as mutt:
        mutt.wait_for("January news")
        mutt.type(",l")
        mutt.wait_for("https://example.org/news/logo.png")
        mutt.wait_for("any key")
        mutt.type("Enter")
        mutt.wait_for("January news")
        mutt.type(",r")
        mutt.wait_for("Del:1")
        mutt.type("$")
        mutt.wait_until(lambda: bodies() == [REWRITTEN.split(b"\n\n")[1].strip()])
        mutt.type(":set ?editor ?pipe_decode", "Enter")
        mutt.wait_for("pipe_decode")


@pytest.mark.parametrize("works", [True, False])
def test_sieve(scratch, unprivileged, works):
    sample = (SAMPLES / "sieve/dovecot.conf").read_text()
    settings = re.sub("/usr/local/.*", f"{scratch}/bin", sample)
    configure_dovecot(f"maildir:{scratch}/Maildir", settings)
    shutil.copy(SAMPLES / "sieve/basemail.sieve", ".")
    write_maildir("Maildir", 0)
    Path("message").write_bytes(ORIGINAL)
    options = unprivileged()
    if not works:
        Path("bin/basemail").write_text("#!/bin/sh\necho Subject: half\nexit 75\n")
    flags = ["-c", "dovecot.conf", "-e", "-l", f"maildir:{scratch}/Maildir"]
    execute("sieve-test", *flags, "basemail.sieve", "message", **options)
    assert list(read_tree("Maildir/new").values()) == [REWRITTEN if works else ORIGINAL]
