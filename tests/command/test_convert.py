"""Each kind of archive, into a new one and in place."""

import gzip
import mailbox
import os
import re
import stat
import time
from collections import Counter
from pathlib import Path

import pytest
from harness import BASEMAIL, FROM, IS_ROOT, NOBODY, convert, converted, execute, links
from harness import mbox, message, meson_option, originals, read_tree, run, write_maildir
from harness import maildir_files, write_tree


def with_length(make):
    header, body = make(1).split(b"\n\n")
    body += b"\n" + mbox([message(9).replace(b"<URL:9>", b"9")])
    return header + b"\nContent-Length: %d\n\n" % len(body) + body


def mixed_tree(make):
    return {
        **{f"Maildir/{name}": data for name, data in maildir_files(make, 4).items()},
        **{f"Maildir/.Sent/{name}": data for name, data in maildir_files(make, 2).items()},
        "Maildir/tmp/arriving": message(5),
        f"Maildir/cur/no-size{',S=79' if make is converted else ''}:2,": make(5),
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


RENEWED = {"mh/1", "mh/2", "saved/page.MHT", "saved/a b.eml", ".", "mh", "saved", "Inbox.sbd"}
RENEWED |= {f"Maildir/{top}{name}" for top in ("", ".Sent/") for name in ("cur", "new")}


def statuses(top):
    """Changed single messages outside a Maildir get a new time, as do folders of changed files."""
    paths = [Path(top), *Path(top).rglob("*")]
    found = ((re.split("[,:]", str(path.relative_to(top)))[0], path.lstat()) for path in paths)
    return {
        name: (got.st_mode, None if name in RENEWED else got.st_mtime_ns, got.st_uid, got.st_gid)
        for name, got in found
    }


@pytest.fixture
def tree():
    write_tree("mail", mixed_tree(message))
    for number, path in enumerate(Path("mail").rglob("*")):
        path.chmod(0o750 if path.is_dir() else 0o640 if number % 2 else 0o400)
        os.utime(path, ns=(number, 10**18 + number))
        if IS_ROOT:
            os.chown(path, NOBODY, 1)


SUMMARY = {"messages": 17, "changed": 17, "refused": 0, "failed_files": 0, "resolved": 17}
SUMMARY["skipped_files"] = 7


@pytest.mark.parametrize("jobs", ["-j1", "-j4"])
def test_to_a_new_tree(tree, jobs):
    before = statuses("mail")
    assert convert(jobs, "mail/", "new/") == {**SUMMARY, "kept": {}}
    assert read_tree("new") == mixed_tree(converted)
    assert read_tree("mail") == mixed_tree(message)
    assert statuses("new") == before == statuses("mail")


def test_in_place(tree, backups):
    def of_files(found):
        return {name: status for name, status in found.items() if stat.S_ISREG(status[0])}

    before, inode = statuses("mail"), os.stat("mail/saved/notes.txt").st_ino
    assert convert("--in-place", "-j4", "mail") == {**SUMMARY, "kept": {}}
    assert read_tree("mail") == mixed_tree(converted)
    assert of_files(statuses("mail")) == of_files(before)
    assert os.stat("mail/saved/notes.txt").st_ino == inode
    assert os.listdir() == ["mail"]
    replaced = mixed_tree(message).items() - read_tree("mail").items()
    assert originals(backups) == sorted(data for _, data in replaced)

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


def test_skipped_files_are_listed(tree):
    lines = run("convert", "--dry-run", "-v", "mail").stderr.decode().splitlines()
    assert [line.split(": ")[1] for line in lines if line.endswith(": not read as mail")] == [
        "mail/Maildir/dovecot-uidlist", "mail/Maildir/tmp/arriving", "mail/mh/.mh_sequences",
        "mail/saved/empty", "mail/saved/notes.txt", "mail/saved/old.eml.orig",
        "mail/saved/photo.gz",
    ]
    assert "files: 7 not read as mail" in lines


def test_the_preview_shows_each_change_and_only_those():
    subject = b"Subject: =?iso-8859-1?q?caf=E9=1B?=\n"
    page = b"Base: <URL:http://a/>\nContent-Type: text/html\n\n<img src=g><a href=http://b/>\n"
    write_tree("mail", {"box": mbox([converted(1), subject + page]), "1": page})
    shown = run("convert", "--dry-run", "-v", "mail").stdout
    assert shown.decode() == (
        "mail/1: message 1: (no subject)\n  img@src g -> http://a/g\n"
        "mail/box: message 2: café%1B\n  img@src g -> http://a/g\n"
    )
    assert run("convert", "--dry-run", "-v", "--json", "mail").stderr == shown


@pytest.mark.parametrize("jobs", ["-j1", "-j3"])
def test_a_very_long_preview_comes_whole_and_in_order(jobs):
    long = message(1) + b"<URL:g>\n" * 100_000
    write_tree("mail", {"1": message(1), "2": long, "3": mbox([long, long, message(1)])})
    lines = run("convert", "--dry-run", "-v", jobs, "mail").stdout.decode().splitlines()
    places = [number for number, line in enumerate(lines) if line.startswith("mail/")]
    assert places == [0, 2, 100_004, 200_006, 300_008] and len(lines) == 300_010


@pytest.mark.parametrize("options", [[], ["--strip-base"], ["--base", "http://example.org/a/"]])
def test_the_preview_links_and_the_real_run_count_alike(mail_files, options):
    write_tree("mail", {str(number): path.read_bytes() for number, path in enumerate(mail_files)})
    Path("mail/dkim.eml").write_bytes(b"DKIM-Signature: v=1\n" + message(1))
    Path("mail/base.eml").write_bytes(b"Content-Type: text/html\n\n<base href=http://a/>\n")

    def summary(*arguments):
        lines = run(*arguments, *options, "--keep-dkim", "mail").stderr.decode().splitlines()
        counts = [line for line in lines if not line.startswith(("basemail:", "backups:"))]
        return [line.replace("would change", "changed") for line in counts]

    listed = [link for link in links(*options, "mail") if link["action"] != "absolute"]
    counted = convert("--dry-run", *options, "mail")
    assert Counter(link.get("reason") for link in listed) == {
        None: counted["resolved"], **counted["kept"]
    }
    assert summary("links", "-v") == summary("convert", "--dry-run", "-v")
    assert summary("convert", "--dry-run") == summary("convert", "--in-place")


@pytest.mark.parametrize("path", ["Maildir/cur", "Maildir/cur/1.host,S=67,W=72:2,RS", "link/."])
def test_a_path_inside_a_maildir(path):
    write_tree("Maildir", {"cur/1.host,S=67,W=72:2,RS": message(1)})
    os.symlink("Maildir", "link")
    convert("--in-place", path)
    assert read_tree("Maildir") == {"cur/1.host,S=79,W=84:2,RS": converted(1)}


@pytest.mark.parametrize("mode", ["--in-place mail", "mail new"])
@pytest.mark.parametrize(
    "old, new",
    [
        ("1:2,S", "1,S=79:2,S"),
        ("1.h,U=7:2,", "1.h,U=7,S=79:2,"),
        ("1.h,U=7;2,F", "1.h,U=7,S=79;2,F"),
        ("1,S=079", "1,S=79"),
    ],
)
def test_a_changed_maildir_message_gets_a_new_name(mode, old, new):
    write_tree("mail/cur", {old: message(1), "2": converted(2)})
    convert(*mode.split())
    assert read_tree(mode.split()[-1]) == {f"cur/{new}": converted(1), "cur/2": converted(2)}


def test_a_maildir_name_changes_even_if_the_size_does_not():
    data = b"Base: <URL:http://ab/>\n\n<URL:./././././g>\n"
    write_tree("mail", {f"cur/1,S={len(data)}": data})
    for _ in range(2):
        convert("--in-place", "mail")
        assert os.listdir("mail/cur") == [f"1,S=00{len(data)}"]
    run("undo", "mail")
    assert read_tree("mail") == {f"cur/1,S={len(data)}": data}


@pytest.mark.parametrize("mode", ["--in-place mail", "mail new"])
def test_a_changed_single_file_is_newer_than_any_cache_of_it(mode):
    write_tree("mail", {"1": message(1), "2": converted(2), "3.eml": FROM + message(3)})
    for path in Path("mail").iterdir():
        os.utime(path, (10**9, 10**9))
    cached = int(time.time())
    convert(*mode.split())
    times = [Path(mode.split()[-1], name).stat().st_mtime for name in ("1", "2", "3.eml")]
    assert cached < min(times[0], times[2]) <= time.time() + 1 and times[1] == 10**9


@pytest.mark.parametrize("read", [-10, 10], ids=["new mail", "no new mail"])
def test_an_mbox_of_the_same_size_gets_another_time_and_looks_as_read_as_it_did(read):
    before = mbox([b"Base: <URL:http://ab/>\n\n<URL:./././././g>\n"])
    Path("box").write_bytes(before)
    os.utime("box", (10**9 + read, 10**9))
    convert("--in-place", "box")
    status = os.stat("box")
    assert status.st_size == len(before) and Path("box").read_bytes() != before
    assert (status.st_atime, status.st_mtime) == (10**9 + 1 + read, 10**9 + 1)


@pytest.mark.parametrize(
    "script",
    [
        "basemail convert --in-place box && cat box",
        "basemail convert box new && cat new",
        "basemail -o box box && cat box",
        "basemail box",
        "cat box | basemail",
        "gzip <box | basemail | zcat",
    ],
)
@pytest.mark.parametrize(
    "old, new",
    [
        ("X-IMAPbase: 1700000099 0000000003 $Label", "X-IMAPbase: 1700000100 0000000003 $Label"),
        ("x-imap: 0009 2", "x-imap: 0010 2"),
        ("X-IMAP: 4294967295 2", "X-IMAP: 0000000001 2"),
    ],
)
def test_the_uid_validity_rises_only_if_something_changes(script, old, new):
    def box(field, make):
        return mbox([b"%s\n\nfirst\n" % field.encode(), converted(1, 40_000), make(2)])

    for before in (box(old, message), box(new, converted)):
        Path("new").unlink(missing_ok=True)
        Path("box").write_bytes(before)
        assert execute("sh", "-c", script).stdout == box(new, converted)


@pytest.mark.parametrize("filler", [0, 40_000])
def test_a_wrong_content_length_never_comes_to_swallow_the_next_message(filler):
    def box(length, make):
        first = b"Content-Length: %*d\n" % (len(str(reach)), length) + make(1)
        return mbox([first, second, make(3)])

    second = b"Subject: no base\n\n<URL:g>\n" + b"text\n" * filler
    body = converted(1).split(b"\n\n")[1]
    reach = len(body) + len(mbox([second]))
    assert run(input=box(reach, message)).stdout == box(len(body), converted)
    assert run(input=box(reach + 5, message)).stdout == box(reach + 5, converted)


@pytest.mark.parametrize("order", [1, -1])
def test_the_first_message_may_need_both_kinds_of_mending(order):
    def box(validity, length, make):
        fields = [b"X-IMAPbase: %d 3\n" % validity, b"Content-Length: %3d\n" % length]
        return mbox([b"".join(fields[::order]) + b"\ntext\n", make(2)])

    reach = len(b"text\n\n" + mbox([converted(2)]))
    assert run(input=box(7, reach, message)).stdout == box(8, 5, converted)


def test_a_bare_format_applies_to_named_files_and_never_to_mail_in_a_folder():
    mail = b"Content-Transfer-Encoding: quoted-printable\nContent-Type: text/html\n\n"
    mail += b'<a href=3D"%sg">\n'
    write_tree(".", {"M/cur/1": mail % b"", "N/cur/1": mail % b"", "page": b"<a href=g>"})
    convert("--in-place", "--format", "html", "--base", "http://a/", "M", "N/cur/1", "page")
    expected = mail % b"http://a/"
    assert sorted(read_tree(".").values()) == [b"<a href=http://a/g>", expected, expected]


@pytest.mark.parametrize("name", ["box", "m.eml", "7", "mh/7", "M/cur/7"])
def test_every_command_splits_a_file_alike(name):
    data = mbox([message(1), b"Subject: no base\n\n<URL:2>\n"])
    write_tree(".", {name: data, "mh/.mh_sequences": b""})
    count = convert(name, "new")["messages"]
    assert count == (1 if "/" in name else 2)
    assert run(name).stdout == Path("new").read_bytes() and links(name)[-1]["message"] == count
    os.unlink("new")
    assert convert("--dry-run", ".")["messages"] == count == convert("--in-place", name)["messages"]


def test_standard_input_is_copied_from_where_it_stands():
    Path("box").write_bytes(mbox([message(1), message(2)]))
    with open("box", "rb", buffering=0) as file:
        file.read(len(mbox([message(1)])))
        convert("-", "new", stdin=file)
    assert Path("new").read_bytes() == mbox([converted(2)])


def test_many_links_to_one_file_on_several_threads():
    write_tree("mh", {"0": message(1)})
    for number in range(1, 200):
        os.link("mh/0", f"mh/{number}")
    assert convert("--in-place", "--no-backup", "-j4", "mh")["changed"] == 200
    assert set(read_tree("mh").values()) == {converted(1)}


@pytest.mark.parametrize("length", [250, 251, 255])
def test_an_mbox_whose_name_is_too_long_for_a_dot_lock(length):
    Path("m" * length).write_bytes(mbox([message(1)]))
    convert("--in-place", "m" * length)
    assert read_tree(".") == {"m" * length: mbox([converted(1)])}


def test_the_destination_is_new_and_outside_the_source():
    write_tree(".", {"mail/a.eml": message(1), "taken/": None})
    os.symlink("nowhere", "dangling")
    for destination in ("taken", "dangling", "mail/inner"):
        run("convert", "mail", destination, status=73)
    assert read_tree(".") == {"mail/a.eml": message(1)}


def test_links_are_never_followed_and_pipes_never_read():
    write_tree(".", {"outside/a.eml": message(1), "mail/sub/b.eml": message(2)})
    os.symlink("../outside", "mail/folder")
    os.symlink("../outside/a.eml", "mail/a.eml")
    os.mkfifo("mail/pipe.eml")
    assert b"pipe.eml: not copied" in run("convert", "mail", "new").stderr
    assert os.readlink("new/folder") == "../outside"
    run("convert", "--in-place", "mail")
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
@pytest.mark.parametrize("owner, lost", [(1, b"owner"), (NOBODY, b"group")])
def test_a_file_whose_owner_or_group_cannot_be_kept_stays(unprivileged, owner, lost):
    write_tree("mail", {"box": mbox([message(1)])})
    options = unprivileged()
    os.chown("mail/box", owner, 1)
    os.chmod("mail/box", 0o664)
    done = execute("basemail", "convert", "--in-place", "mail", status=73, **options)
    assert b"cannot keep its " + lost in done.stderr
    execute("basemail", "-o", "mail/box", input=message(2), status=73, **options)
    execute("basemail", "convert", "mail", "new", **options)
    assert read_tree("mail") == {"box": mbox([message(1)])}
    assert stat.S_IMODE(os.stat("new/box").st_mode) == 0o644


@pytest.mark.parametrize("arguments", ["convert --in-place m", "-o m m"])
def test_extended_attributes_are_kept(arguments):
    Path("m").write_bytes(message(1))
    try:
        os.setxattr("m", "user.label", b"blue")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    run(*arguments.split())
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


def test_more_files_than_are_read_at_once():
    write_maildir("Maildir", 1)
    Path("linked").write_bytes(message(1))
    for number in range(66_000):
        if number == 60_000:
            os.unlink("linked")
            Path("linked").write_bytes(message(1))
        os.link("linked", f"Maildir/cur/{number}")
    assert convert("--dry-run", "Maildir")["changed"] == 66_001
