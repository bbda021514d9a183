"""Claws Mail, Sylpheed, Courier and mbsync keep their flags and keywords through a change."""

import os
import re
import socket
import string
import struct
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from firefox import offline
from harness import convert, converted, execute, message, read_tree, run, write_tree

COUNT = 4
HOW = pytest.mark.parametrize("how", ["in place", "to a copy"])


def change(how, path):
    """A copy then takes the place of the original, as it would for a user."""
    arguments = ["--in-place", path] if how == "in place" else [path, "copy"]
    assert convert(*arguments)["changed"] == COUNT
    if how == "to a copy":
        os.rename(path, "before")
        os.rename("copy", path)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


# Both programs: unread 2, marked 4, replied 16. The rest is a colour.
MARKS = {1: 0, 2: 4, 3: 2 | 16, 4: 4 | 1 << 7}
FOLDER_LIST = b"""<?xml version="1.0" encoding="UTF-8"?>
<folderlist><folder type="mh" name="Mailbox" path="Mail">
<folderitem type="inbox" name="inbox" path="inbox"/></folder></folderlist>
"""
ACCOUNT = (b"[Account: 1]\naccount_name=local\naddress=a@example.net\nprotocol=%d\nis_default=1\n"
           b"config_version=4\n")
READERS = {
    "claws-mail": (".claws", ".claws-mail", {
        "clawsrc": b"[Common]\nconfig_version=4\n", "accountrc": ACCOUNT % 4,
        "tagsrc": b"1\twork\n"}),
    "sylpheed": (".sylpheed", ".sylpheed-2.0", {
        "sylpheedrc": b"[Common]\nauto_update_check=0\nopen_inbox_on_startup=1\n",
        "accountrc": ACCOUNT % 0}),
}


@contextmanager
def reader(program):
    """Runs it until it has shown the inbox, and then quits it."""
    def remote(*arguments):
        return execute(program, *arguments, env=environment).stdout

    environment = {"TMPDIR": os.getcwd(), "XDG_RUNTIME_DIR": os.getcwd(), "NO_AT_BRIDGE": "1"}
    # The list has no counts, so the program must read the folder to find its four messages.
    write_tree(READERS[program][1], {"folderlist.xml": FOLDER_LIST})
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with offline(), subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "unix"],
                                     stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as display:
        environment["DISPLAY"] = f":{int(display.stdout.readline())}"
        process = subprocess.Popen([program], env={**os.environ, **environment}, **quiet)
        try:
            wait_until(lambda: os.getcwd() in Path("/proc/thread-self/net/unix").read_text())
            if program == "claws-mail":
                remote("--select", "#mh/Mailbox/inbox")
            wait_until(lambda: b"4" in remote("--status").split())
            yield
            remote("--exit")
            process.wait(120)
        finally:
            process.kill()
            process.wait()
            display.terminate()


def read_marks(prefix):
    pairs = struct.iter_unpack("<II", Path(f"Mail/inbox/{prefix}_mark").read_bytes()[4:])
    return {number: flags & 0xFFF for number, flags in pairs}


def has_cached_sizes(prefix):
    cache = Path(f"Mail/inbox/{prefix}_cache").read_bytes()
    return all(struct.pack("<II", number, os.path.getsize(f"Mail/inbox/{number}")) in cache
               for number in MARKS)


@HOW
@pytest.mark.parametrize("program", READERS)
def test_flags_of_an_mh_folder(program, how):
    def check():
        assert has_cached_sizes(prefix) and read_marks(prefix) == marks
        assert program == "sylpheed" or b"\4\0\0\0\1\0\0\0" in Path(tags).read_bytes()

    prefix, settings_folder, settings = READERS[program]
    tags = "Mail/inbox/.claws_tags"
    write_tree(settings_folder, settings)
    write_tree("Mail/inbox", {
        **{str(number): message(number) for number in MARKS},
        f"{prefix}_mark": struct.pack("<9I", 2, *(each for pair in MARKS.items() for each in pair)),
        ".claws_tags": struct.pack("<IIIi", 1, 4, 1, -1),
    })
    with reader(program):
        before = read_tree("Mail")
        done = run("convert", "--in-place", "Mail", status=75)
        assert done.stderr.count(b" is running") == 1
        assert all(Path("Mail", name).read_bytes() == data
                   for name, data in before.items() if name[-1].isdigit())
    marks = read_marks(prefix)
    assert marks[2] == MARKS[2] and marks[4] == MARKS[4]
    check()

    with offline():
        change(how, "Mail")
    with reader(program):
        pass
    check()
    if how == "in place":
        with offline():
            run("undo", "Mail")
            run("-o", "Mail/inbox/2", "Mail/inbox/2")
        with reader(program):
            pass
        check()
        assert Path("Mail/inbox/1").read_bytes() == message(1)
        assert Path("Mail/inbox/2").read_bytes() == converted(2)


@pytest.fixture(scope="module")
def courier():
    """Debian cannot install it beside Dovecot, so its packages are only unpacked."""
    with tempfile.TemporaryDirectory(prefix="basemail-") as folder:
        os.chmod(folder, 0o755)
        needs = execute("apt-cache", "depends", "courier-imap").stdout.decode()
        libraries = set(re.findall(r"lib(?:gamin|idn|courier-unicode|gdbm)[\w.-]*", needs))
        execute("apt-get", "download", "courier-imap", *libraries, cwd=folder)
        for package in Path(folder).glob("*.deb"):
            execute("dpkg", "-x", package, folder)
        found = {str(path.parent) for path in Path(folder).rglob("*.so.*")}
        yield Path(folder, "usr/bin/imapd"), ":".join(found)


def talk(courier, *commands):
    """One command at a time, as Courier drops what a client sends too early."""
    program, libraries = courier
    environment = {"LD_LIBRARY_PATH": libraries, "IMAP_KEYWORDS": "1", "IMAP_USELOCKS": "1"}
    ours, theirs = socket.socketpair()
    answers = b""
    with offline(), theirs, subprocess.Popen(
        [program, "Maildir"], stdin=theirs, stdout=theirs, env=environment
    ), ours, ours.makefile("rwb") as stream:
        ours.settimeout(120)
        for command in ["SELECT INBOX", *commands, "LOGOUT"]:
            stream.write(f"tag {command}\r\n".encode())
            stream.flush()
            while not (line := stream.readline()).startswith(b"tag "):
                answers += line
            assert line.startswith(b"tag OK"), line
    return answers.replace(b"\r\n", b"\n")


def served(courier):
    answers = talk(courier, "FETCH 1:* (FLAGS BODY.PEEK[])")
    found = re.finditer(rb"FETCH \(FLAGS \((.*?)\) BODY\[\] \{\d+\}\n(.*?)\)\n", answers, re.S)
    return {each[2]: set(each[1].decode().split()) - {r"\Recent"} for each in found}


@HOW
def test_courier(courier, how):
    files = {f"cur/170000000{number}.host:2,S": message(number) for number in range(COUNT)}
    write_tree("Maildir", {"new/": None, "tmp/": None, **files})
    talk(courier, "STORE 1:3 +FLAGS (work)", "STORE 2 +FLAGS ($Junk)", "NOOP")
    # Changes stay in files of their own for ten minutes. These are older, and only in the list.
    for path in Path("Maildir/courierimapkeywords").glob(".*"):
        path.unlink()
    talk(courier, "STORE 3 -FLAGS (work)", "STORE 4 +FLAGS (later)")
    flags = [{"work"}, {"work", "$Junk"}, set(), {"later"}]

    def expected(make):
        return {make(number): {r"\Seen", *each} for number, each in enumerate(flags)}

    change(how, "Maildir")
    assert served(courier) == expected(converted)
    if how == "in place":
        talk(courier, "STORE 1:* +FLAGS (all)")
        flags = [each | {"all"} for each in flags]
        run("undo", "Maildir")
        assert served(courier) == expected(message)


def test_mbsync_with_any_delimiter(scratch):
    def flags(side):
        names = (name for name in read_tree(side) if re.match("(cur|new)/", name))
        return sorted(name.rpartition("2,")[2] for name in names)

    marks = ["", "F", "FS", "R"]
    files = {f"cur/17{number}.host:2,{each}": message(number) for number, each in enumerate(marks)}
    delimiters = string.punctuation.replace("/", "")
    with open("mbsyncrc", "w") as settings:
        for n, delimiter in enumerate(delimiters):
            write_tree(f"far/{n}", {"new/": None, "tmp/": None, **files})
            write_tree(f"near/{n}", {"cur/": None, "new/": None, "tmp/": None})
            settings.write(
                f"MaildirStore far{n}\nInbox {scratch}/far/{n}\n\nMaildirStore near{n}\n"
                f'Inbox {scratch}/near/{n}\nInfoDelimiter "\\{delimiter}"\n\n'
                f"Channel c{n}\nFar :far{n}:\nNear :near{n}:\nSyncState *\n\n")
    for command in ([], ["convert", "--in-place", "near"], ["undo", "near"]):
        assert not command or b"seen, %d " % (4 * len(delimiters)) in run(*command).stderr
        execute("mbsync", "-c", "mbsyncrc", "--all")
        for n, delimiter in enumerate(delimiters):
            assert flags(f"far/{n}") == flags(f"near/{n}") == marks, delimiter
