"""Real programs read and move converted mail whole, with the caches that they had before."""

import mailbox
import os
import re
import shutil
from pathlib import Path

import pytest
from harness import SAMPLES, convert, converted, execute, mbox, message, read_tree, run
from harness import sign_with_dkim, write_tree
from programs import configure_dovecot, imap, move_all, press_keys

COUNT = 4
FETCH = "FETCH 1:* (FLAGS RFC822.SIZE BODYSTRUCTURE BODY.PEEK[])"
HOW = pytest.mark.parametrize("how", ["in place", "to a copy"])


def bodies(messages):
    return sorted(each.split(b"\n\n", 1)[1].rstrip(b"\n") for each in messages)


def expected(make=converted, filler=1):
    return bodies(make(number, filler=filler) for number in range(COUNT))


def write_store(kind, path, filler=1):
    messages = [message(number, filler=filler) for number in range(COUNT)]
    if kind == "mbox":
        write_tree(".", {path: mbox(messages)})
    elif kind == "MH":
        write_tree(path, {".mh_sequences": b"", **{f"{n + 1}": m for n, m in enumerate(messages)}})
    else:
        files = {f"cur/1700000000.{n}.host:2,S": each for n, each in enumerate(messages)}
        write_tree(path, {"new/": None, "tmp/": None, **files})
    for each in [Path(path), *Path(path).rglob("*")]:
        os.utime(each, (1700000000, 1700000000))


def change(how, path):
    """A copy then takes the place of the original, as it would for a user."""
    arguments = ["--in-place", path] if how == "in place" else [path, "copy"]
    assert convert(*arguments)["changed"] == COUNT
    if how == "to a copy":
        os.rename(path, "before")
        os.rename("copy", path)


@HOW
@pytest.mark.parametrize("kind", ["mbox", "Maildir", "MH"])
@pytest.mark.parametrize("program", ["mutt", "neomutt"])
def test_mutt(program, kind, how):
    write_store(kind, "store")
    press_keys(program, "store", "")
    assert kind == "mbox" or os.listdir("header-cache")
    change(how, "store")
    move_all(program, "store", "moved")
    assert bodies(read_tree("moved").values()) == expected()
    assert not os.path.exists("store") or len(getattr(mailbox, kind)("store")) == 0


@HOW
@pytest.mark.parametrize("index", ["", ":INDEX=~/index"], ids=["index inside", "index outside"])
@pytest.mark.parametrize("kind", ["mbox", "Maildir"])
def test_dovecot(unprivileged, kind, index, how):
    write_store(kind, "mail/inbox" if kind == "mbox" else "mail")
    location = "mbox:~/mail:INBOX=~/mail/inbox" if kind == "mbox" else "maildir:~/mail"
    configure_dovecot(location + index)
    options = unprivileged()
    served, _ = imap(["SELECT INBOX", r"STORE 1:* +FLAGS (\Flagged)", FETCH], options)
    assert bodies(served) == expected(message)

    change(how, "mail")
    served, answers = imap(["SELECT INBOX", FETCH, "CREATE moved", "MOVE 1:* moved"], options)
    sizes = [int(size) for size in re.findall(rb"RFC822.SIZE (\d+)", answers)]
    assert bodies(served) == expected()
    assert sizes == [len(each) + each.count(b"\n") for each in served]
    assert len(re.findall(rb"FETCH \(FLAGS \([^)]*Flagged", answers)) == COUNT
    assert bodies(imap(["SELECT moved", FETCH], options)[0]) == expected()

    if how == "in place":
        run("undo", "mail")
        assert bodies(imap(["SELECT moved", FETCH], options)[0]) == expected(message)


@pytest.mark.parametrize("program", ["gzip", "bzip2", "zstd"])
def test_dovecot_reads_a_compressed_maildir(unprivileged, program):
    filler = 150_000
    write_store("Maildir", "mail", filler)
    for path in list(Path("mail/cur").iterdir()):
        data = path.read_bytes()
        path.write_bytes(execute(program, "-1", input=data).stdout)
        path.rename(str(path).replace(":", f",S={len(data)}:"))
    configure_dovecot("maildir:~/mail", "mail_plugins = zlib\n")
    options = unprivileged()
    assert bodies(imap(["SELECT INBOX", FETCH], options)[0]) == expected(message, filler)
    change("in place", "mail")
    assert bodies(imap(["SELECT INBOX", FETCH], options)[0]) == expected(converted, filler)


@HOW
def test_mbsync(scratch, how):
    def store(side):
        top = scratch / side
        return f"MaildirStore {side}\nPath {top}/\nInbox {top}/INBOX\nSubFolders Verbatim\n\n"

    def messages(folder):
        return {name: data for name, data in read_tree(folder).items() if "/" in name}

    write_store("Maildir", "far/INBOX")
    write_tree("near", {"INBOX/cur/": None, "INBOX/new/": None, "INBOX/tmp/": None})
    channel = "Channel all\nFar :far:\nNear :near:\nPatterns *\nCreate Both\nSyncState *\n"
    Path("mbsyncrc").write_text(store("far") + store("near") + channel)
    execute("mbsync", "-c", "mbsyncrc", "all")
    change(how, "near")
    for path in list(Path("near/INBOX/cur").iterdir()):
        path.rename(str(path).replace(":2,", ":2,F"))
    execute("mbsync", "-c", "mbsyncrc", "all")

    assert os.listdir("far") == os.listdir("near") == ["INBOX"]
    assert bodies(messages("near/INBOX").values()) == expected()
    assert bodies(messages("far/INBOX").values()) == expected(message)
    assert all(name.endswith(":2,FS") for name in messages("far/INBOX"))
    if how == "in place":
        run("undo", "near")
        assert bodies(messages("near/INBOX").values()) == expected(message)


@HOW
def test_notmuch(scratch, how):
    def notmuch(*arguments):
        return execute("notmuch", "--config=notmuch-config", *arguments).stdout

    write_store("Maildir", "mail")
    Path("notmuch-config").write_text(f"[database]\npath={scratch}/mail\n")
    notmuch("new")
    notmuch("tag", "+mine", "*")
    assert notmuch("count", 'body:"http a 1"') == b"0\n"
    change(how, "mail")
    notmuch("new")
    assert notmuch("count", "tag:mine") == b"%d\n" % COUNT
    assert notmuch("count", "--output=files", "*") == b"%d\n" % COUNT
    assert notmuch("count", 'body:"http a 1"') == b"1\n"
    assert notmuch("show", "--format=raw", "id:1@example.org") == converted(1, filler=1)


@pytest.mark.parametrize("agent", ["procmail", "sieve"])
def test_signed_mail_is_undone_after_a_client_moved_it(scratch, unprivileged, agent, monkeypatch):
    """The agents give a filter their own environment, so the backups go under the home folder."""
    monkeypatch.delenv("XDG_DATA_HOME")
    signed, verifies = sign_with_dkim(b"From: news@example.org\n" + message(1))
    write_tree(".", {"Maildir/cur/": None, "Maildir/new/": None, "Maildir/tmp/": None, "m": signed})
    shutil.copy(SAMPLES / "procmail/procmailrc-last", "recipe")
    shutil.copy(SAMPLES / "sieve/basemail-last.sieve", "last.sieve")
    sample = (SAMPLES / "sieve/dovecot.conf").read_text()
    settings = re.sub("/usr/local/.*", f"{scratch}/bin", sample)
    configure_dovecot(f"maildir:{scratch}/Maildir", settings)
    os.chmod("recipe", 0o600)
    options = unprivileged()
    if agent == "procmail":
        variables = [f"PATH={scratch}/bin", f"HOME={scratch}", "DEFAULT=./Maildir/"]
        execute("procmail", "-m", *variables, "./recipe", input=signed, **options)
    else:
        flags = ["-c", "dovecot.conf", "-e", "-l", f"maildir:{scratch}/Maildir"]
        execute("sieve-test", *flags, "last.sieve", "m", **options)

    move_all("neomutt", "Maildir", "moved")
    ((name, data),) = read_tree("moved").items()
    assert b"<URL:http://a/1>" in data and not verifies(data) and ":2,F" in name
    run("undo", "moved")
    ((name, data),) = read_tree("moved").items()
    assert verifies(data) and ":2,F" in name
