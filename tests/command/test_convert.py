"""Each kind of archive, into a new one and in place."""

import gzip
import mailbox
import os
import stat
from pathlib import Path

import pytest
from harness import BASEMAIL, FROM, IS_ROOT, NOBODY, convert, converted, execute, maildir_files
from harness import mbox, message, meson_option, read_tree, run, write_maildir, write_tree


def with_length(make):
    header, body = make(1).split(b"\n\n")
    body += b"\n" + mbox([message(9).replace(b"<URL:9>", b"9")])
    return header + b"\nContent-Length: %d\n\n" % len(body) + body


def mixed_tree(make):
    return {
        **{f"Maildir/{name}": data for name, data in maildir_files(make, 4).items()},
        **{f"Maildir/.Sent/{name}": data for name, data in maildir_files(make, 2).items()},
        "Maildir/tmp/arriving": message(5),
        "Maildir/cur/no-size:2,": make(5),
        "Maildir/dovecot-uidlist": b"3 V1 N1\n",
        "mh/.mh_sequences": b"unseen: 1\n",
        "mh/1": FROM + make(6),
        "mh/2": make(7),
        "saved/page.MHT": make(8),
        "saved/a b.eml": make(9),
        "saved/notes.txt": message(10),
        "saved/old.eml.orig": message(11),
        "saved/photo.gz": gzip.compress(b"no mail", mtime=0),
        "saved/empty": b"",
        "Inbox": mbox([make(12) + b">From me\nFrom now on\nNote: x\n", make(13)]),
        "Inbox.sbd/Windows": b"\xef\xbb\xbf" + mbox([make(14), make(15)]).replace(b"\n", b"\r\n"),
        "mboxcl2": mbox([with_length(make), make(16)]),
    }


def statuses(top):
    paths = [Path(top), *Path(top).rglob("*")]
    found = ((str(path.relative_to(top)).split(",")[0], path.lstat()) for path in paths)
    return {name: (got.st_mode, got.st_mtime_ns, got.st_uid, got.st_gid) for name, got in found}


@pytest.fixture
def tree():
    write_tree("mail", mixed_tree(message))
    for number, path in enumerate(Path("mail").rglob("*")):
        path.chmod(0o750 if path.is_dir() else 0o640 if number % 2 else 0o400)
        os.utime(path, ns=(number, 10**18 + number))
        if IS_ROOT:
            os.chown(path, NOBODY, 1)


SUMMARY = {"messages": 17, "changed": 17, "refused": 0, "failed_files": 0, "resolved": 17}


@pytest.mark.parametrize("jobs", ["-j1", "-j4"])
def test_to_a_new_tree(tree, jobs):
    before = statuses("mail")
    assert convert(jobs, "mail/", "new/") == {**SUMMARY, "kept": {}}
    assert read_tree("new") == mixed_tree(converted)
    assert read_tree("mail") == mixed_tree(message)
    assert statuses("new") == before == statuses("mail")


def test_in_place(tree):
    def of_files(found):
        return {name: status for name, status in found.items() if stat.S_ISREG(status[0])}

    before, inode = statuses("mail"), os.stat("mail/saved/notes.txt").st_ino
    assert convert("--in-place", "-j4", "mail") == {**SUMMARY, "kept": {}}
    assert read_tree("mail") == mixed_tree(converted)
    assert of_files(statuses("mail")) == of_files(before)
    assert os.stat("mail/saved/notes.txt").st_ino == inode
    assert read_tree("mail.orig") == dict(mixed_tree(message).items() - read_tree("mail").items())

    before = statuses("mail")
    assert convert("--in-place", "mail")["changed"] == 0
    assert statuses("mail") == before


def test_a_dry_run_only_counts(tree):
    Path("kept.eml").write_bytes(b"Base: <URL:x://a/>\nX-URL: g\n\n<URL:><URL:h>")
    before = statuses(".")
    summary = convert("--dry-run", "mail", "kept.eml")
    assert summary == {**SUMMARY, "messages": 18, "kept": {"scheme": 2, "empty": 1}}
    assert b"17 would change" in run("convert", "--dry-run", "mail").stderr
    assert statuses(".") == before


def test_no_backup_is_overwritten():
    for number in range(3):
        Path("m").write_bytes(message(number))
        convert("--in-place", "m")
    Path("m").write_bytes(message(3))
    convert("--in-place", "--no-backup", "m")
    assert read_tree(".") == {
        "m": converted(3), "m.orig": message(0), "m.orig.1": message(1), "m.orig.2": message(2)
    }


@pytest.mark.parametrize("path", ["Maildir/cur", "Maildir/cur/1.host,S=67,W=72:2,RS", "link/."])
def test_a_path_inside_a_maildir_leaves_no_backup_among_the_messages(path):
    write_tree("Maildir", {"cur/1.host,S=67,W=72:2,RS": message(1)})
    os.symlink("Maildir", "link")
    convert("--in-place", path)
    assert read_tree("Maildir") == {"cur/1.host,S=79,W=84:2,RS": converted(1)}
    assert read_tree("Maildir.orig") == {"cur/1.host,S=67,W=72:2,RS": message(1)}


def test_a_message_that_dovecot_has_indexed_gets_a_new_name():
    write_tree("Maildir", {"cur/1:2,S": message(1), "cur/2": converted(2)})
    Path("Maildir/dovecot.index.log").touch()
    convert("--in-place", "Maildir")
    assert read_tree("Maildir/cur") == {"1,S=79:2,S": converted(1), "2": converted(2)}


def test_gzip():
    members = gzip.compress(mbox([message(1, filler=9000)])) + gzip.compress(mbox([message(2)]))
    write_tree("mail", {"box.gz": members})
    convert("mail/box.gz", "new.gz")
    convert("-", "piped.gz", input=members)
    convert("--in-place", "mail")
    for path in ("new.gz", "piped.gz", "mail/box.gz"):
        assert gzip.decompress(Path(path).read_bytes()) == mbox([converted(1, 9000), converted(2)])


@pytest.mark.parametrize("damage", [lambda data: data[:-9], lambda data: data + mbox([message(2)])])
def test_damaged_gzip_is_not_replaced(damage):
    data = damage(gzip.compress(mbox([message(1, filler=9000)])))
    Path("box.gz").write_bytes(data)
    assert b"damaged" in run("convert", "--in-place", "box.gz", status=65).stderr
    run("convert", "box.gz", "new.gz", status=65)
    assert read_tree(".") == {"box.gz": data}


@pytest.mark.parametrize("data", [b"!BDN", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"])
def test_outlook_files_are_named(data):
    write_tree("mail", {"a.MSG": data})
    assert b"Outlook" in run("convert", "mail/a.MSG", "new", status=65).stderr
    assert b"Outlook" in run("convert", "mail", "new").stderr
    assert read_tree("new") == {"a.MSG": data}


def test_the_destination_is_new_and_outside_the_source():
    write_tree(".", {"mail/a.eml": message(1), "taken/": None})
    os.symlink("nowhere", "dangling")
    for destination in ("taken", "dangling", "mail/inner"):
        run("convert", "mail", destination, status=73)
    assert read_tree(".") == {"mail/a.eml": message(1)}


def test_links_are_never_followed_and_pipes_never_read():
    write_tree(".", {"outside/a.eml": message(1), "mail/sub/b.eml": message(2), "mail.orig/": None})
    os.symlink("../outside", "mail/folder")
    os.symlink("../outside/a.eml", "mail/a.eml")
    os.symlink("../outside", "mail.orig/sub")
    os.mkfifo("mail/pipe.eml")
    assert b"pipe.eml: not copied" in run("convert", "mail", "new").stderr
    assert os.readlink("new/folder") == "../outside"
    run("convert", "--in-place", "mail", status=73)
    run("convert", "--in-place", "--no-backup", "mail")
    assert read_tree("outside") == {"a.eml": message(1)} and os.path.islink("mail/a.eml")


def test_an_unreadable_file_is_named_and_the_rest_goes_on(unprivileged):
    write_tree("mail", {"a.eml": message(1), "b.eml": message(2), "c/d.eml": message(3)})
    options = unprivileged()
    os.chmod("mail/a.eml", 0)
    os.chmod("mail/c", 0)
    done = execute("basemail", "convert", "mail", "new", status=75, **options)
    assert b"mail/a.eml: Permission" in done.stderr and b"files: 2 failed" in done.stderr
    assert read_tree("new") == {"b.eml": converted(2)}


@pytest.mark.skipif(not IS_ROOT, reason="only root can make a file that is someone else's")
def test_a_file_whose_owner_cannot_be_kept_stays(unprivileged):
    write_tree("mail", {"box": mbox([message(1)])})
    options = unprivileged()
    os.chown("mail/box", 1, 1)
    os.chmod("mail/box", 0o664)
    done = execute("basemail", "convert", "--in-place", "mail", status=73, **options)
    assert b"cannot keep its owner" in done.stderr
    execute("basemail", "convert", "mail", "new", **options)
    assert read_tree("mail") == {"box": mbox([message(1)])}
    assert stat.S_IMODE(os.stat("new/box").st_mode) == 0o644


def test_extended_attributes_are_kept_in_place():
    Path("m").write_bytes(message(1))
    try:
        os.setxattr("m", "user.label", b"blue")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    convert("--in-place", "m")
    assert os.getxattr("m", "user.label") == b"blue"


@pytest.mark.parametrize("kind", [mailbox.mbox, mailbox.Maildir, mailbox.MH])
def test_python_reads_the_same_messages_and_flags(kind):
    def read(path):
        found = map(mailbox.mboxMessage, kind(path, create=False))
        return sorted((each["Subject"], each.get_flags(), each.get_payload()) for each in found)

    box = kind("box")
    for number, flags in enumerate(["", "RO", "ROF", "ROA"]):
        each = mailbox.mboxMessage(message(number) + b"From me\n")
        each.set_flags(flags)
        box.add(each)
    box.close()
    expected = [(*rest, text.replace("<URL:", "<URL:http://a/")) for *rest, text in read("box")]
    convert("box", "new")
    convert("--in-place", "box")
    assert len(expected) == 4 and read("new") == read("box") == expected


@pytest.mark.skipif(meson_option("b_sanitize") != "none", reason="sanitizers add to memory")
@pytest.mark.parametrize("script", ["$0 box", "$0 <box", "$0 convert box new", "$0 links box"])
def test_memory_does_not_grow_with_the_archive(script):
    Path("box").write_bytes(mbox([message(1, filler=300)]) * 25_000)
    script = f"cat box | time -o peak -f %M {script} -j2 >/dev/null".replace("<box", "")
    execute("sh", "-c", script, BASEMAIL)
    assert int(Path("peak").read_text()) < 32 * 1024


def test_more_files_than_one_listing_holds():
    write_maildir("Maildir", 1)
    Path("linked").write_bytes(message(1))
    for number in range(66_000):
        if number == 60_000:
            os.unlink("linked")
            Path("linked").write_bytes(message(1))
        os.link("linked", f"Maildir/cur/{number}")
    assert convert("--dry-run", "Maildir")["changed"] == 66_001
