"""Backups, and putting originals back after mail programs have handled the converted mail."""

import json
import mailbox
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import FROM, ROOT, convert, converted, execute, mbox, message, originals, read_tree
from harness import run, write_tree

BASE = ["--base", "http://example.org/a/b", "--no-keep-dkim"]
LETTER = (
    "Message-ID: <1@example.org>\nSubject: one\n two\nBase: <URL:http://a/>\nX-URL: {0}h\n"
    "To: me\n\n<URL:{0}g>\nFrom here on\n>From there\nthe end\n"
)
BEFORE, AFTER = LETTER.format("").encode(), LETTER.format("http://a/").encode()


def undo(data, *arguments, **options):
    return run("undo", *arguments, input=data, **options).stdout


def only_run(backups):
    (folder,) = backups.iterdir()
    return folder


@pytest.mark.parametrize("kind", [mailbox.mbox, mailbox.Maildir, mailbox.MH])
def test_a_store_comes_back_byte_for_byte(kind, mail_files):
    def contents():
        files = read_tree("mail").items()
        return {re.sub(",S=[0-9]+", "", name): data for name, data in files}

    os.mkdir("mail")
    store = kind("mail/store")
    for path in mail_files:
        store.add(path.read_bytes())
    store.close()
    before = contents()
    changed = convert("--in-place", *BASE, "mail")["changed"]
    assert changed > 5 and contents() != before
    for count in (changed, 0):
        assert f" {count} put back" in run("undo", "mail").stderr.decode()
        assert contents() == before


def test_the_backups_are_private_plain_mail_with_an_index(backups):
    write_tree(".", {"box": mbox([message(1), converted(2), message(3)]), "m": message(4)})
    done = run("convert", "--in-place", "box", "m")
    folder = only_run(backups)
    assert f"backups: {folder}\n" in done.stderr.decode()
    assert all(path.stat().st_mode & 0o77 == 0 for path in [backups, *backups.rglob("*")])
    assert [each["Subject"] for each in mailbox.mbox(folder / "1.mbox")] == ["1", "3"]

    records = [json.loads(line) for line in (folder / "index.jsonl").read_text().splitlines()]
    places = [(each["source"], each["message"]) for each in records if each["version"] == 1]
    assert places == [(os.path.realpath(name), n) for name, n in [("box", 1), ("box", 3), ("m", 1)]]
    for each, original in zip(records, [mbox([message(1)]), mbox([message(3)]), message(4)]):
        assert (folder / each["file"]).read_bytes()[each["offset"]:][:each["length"]] == original


def test_backups_are_kept_only_when_asked_for_and_needed(backups):
    Path("m").write_bytes(message(1))
    run("m")
    run("--backup", input=converted(1))
    convert("m", "new")
    convert("--in-place", "--dry-run", "m")
    convert("--in-place", "--no-backup", "m")
    assert not backups.exists()


def test_mail_stays_as_it_is_if_its_backup_cannot_be_kept():
    write_tree(".", {"m": message(1), "box": mbox([message(1)]), "file": b""})
    assert run("--backup-dir", "file/kept", "m", status=75).stdout == b""
    run("convert", "--in-place", "--backup-dir", "file/kept", "m", "box", status=75)
    assert read_tree(".") == {"m": message(1), "box": mbox([message(1)]), "file": b""}


def test_backups_inside_the_tree_are_never_converted():
    Path("m.eml").write_bytes(message(1))
    for _ in range(2):
        convert("--in-place", "--backup-dir", "kept", ".")
    assert originals("kept") == [message(1)]


def with_sizes(data):
    header, body = data.split(b"\n\n", 1)
    return b"%s\nContent-Length: %d\nLines: %d\n\n%s" % (header, len(body), body.count(b"\n"), body)


def crlf(data):
    return data.replace(b"\n", b"\r\n")


def into_mbox(data):
    return mbox([re.sub(b"(?m)^(>*From )", rb">\1", data)])


HANDLINGS = {
    "flagged": lambda data: data.replace(b"To: me\n", b"To: me\nStatus: RO\nX-UID: 7   \n"),
    "synced": lambda data: data.replace(b"Base:", b"X-TUID: abc\nBase:"),
    "delivered": lambda data: b"Return-Path: <a@b>\nReceived: by c\nX-Spam: no\n" + data,
    "folded anew": lambda data: data.replace(b"one\n two", b"one two"),
    "with CRLF": crlf,
    "in an mbox": into_mbox,
    "measured": with_sizes,
    "all at once": lambda data: crlf(into_mbox(b"X-Status: F\n" + data)),
}


@pytest.mark.parametrize("handling", HANDLINGS)
def test_later_changes_stay(handling):
    assert run("--backup", input=BEFORE).stdout == AFTER
    assert undo(HANDLINGS[handling](AFTER)) == HANDLINGS[handling](BEFORE)


@pytest.mark.parametrize("handling", ["flagged", "with CRLF", "in an mbox", "measured"])
def test_what_was_there_at_the_conversion_may_be_gone(handling):
    run("--backup", input=HANDLINGS[handling](BEFORE))
    assert undo(AFTER) == BEFORE


@pytest.mark.parametrize(
    "old, new", [(b"the end", b"The end"), (b"To: me", b"To: you"), (b"<1@", b"<2@")]
)
def test_another_message_is_left_alone(old, new):
    run("--backup", input=BEFORE)
    assert undo(AFTER.replace(old, new)) == AFTER.replace(old, new)


@pytest.mark.parametrize(
    "data",
    [
        b"Base: <URL:http://a/>\nX-URL: g",
        b"Base: <URL:http://a/>\nContent-Length: 0008\n\n<URL:g>\n",
        b"Base: <URL:http://a/>\nContent-Length: 17\n\n<URL:g>\n",
        b"Base: <URL:http://a/>\r\n\n<URL:g>\r\nmixed\n",
        b"Base: <URL:http://a/>\nSubject: x\n\n" + b"x" * 985 + b" <URL:g>\n",
        b"Base: <URL:http://a/>\nContent-Type: multipart/mixed;boundary=B\n--B\n\n<URL:g>\n--B--\n",
        b"\xef\xbb\xbf+OK\nFrom: a\nSubject: b\nBase: <URL:http://a/>\n\n<URL:g>",
    ],
)
def test_awkward_messages_come_back_byte_for_byte(data):
    output = run("--backup", input=data).stdout
    assert output != data and undo(output) == data


def test_header_fields_that_were_edited_or_added_under_other_line_ends():
    data = (
        b"Base: <URL:http://a/" + b"b" * 990 + b"/>\nX-URL: g\nList-Help: <h>, <i>\n"
        b"Content-Type: text/html\n\n<a href=g>\n"
    )
    output = run("--backup", input=data).stdout
    assert b"Content-Transfer-Encoding" in output
    assert undo(crlf(b"Status: O\n" + output)) == crlf(b"Status: O\n" + data)


def test_a_bare_document_comes_back():
    Path("page").write_bytes(b"<a href=g>\n<img src=h>\n\n<a href=i>")
    convert("--in-place", "--format", "html", *BASE, "page")
    run("undo", "page")
    assert Path("page").read_bytes() == b"<a href=g>\n<img src=h>\n\n<a href=i>"


def test_messages_that_became_equal_get_their_own_originals():
    ways = [b"Base: <URL:http://a/>\n\n<URL:%s>\n" % link for link in (b"g", b"./g", b"/g")]
    files = {"box": mbox(ways), **{f"mh/{number}": data for number, data in enumerate(ways)}}
    write_tree("mail", files)
    convert("--in-place", "mail")
    run("undo", "mail")
    assert read_tree("mail") == files


def test_two_conversions_are_undone_at_once():
    data = b"Base: <URL:http://a/>\nX-Home: h\n\n<URL:g>\n"
    once = run("--backup", input=data).stdout
    twice = run("--backup", "--header", "X-Home", input=once).stdout
    assert len({data, once, twice}) == 3 and undo(twice) == data


def test_a_dry_run_names_the_messages():
    Path("box").write_bytes(mbox([converted(1), message(2)]))
    convert("--in-place", "box")
    done = run("undo", "--dry-run", "box")
    assert done.stdout == b"box: message 2: 2\n" and b"1 would be put back" in done.stderr
    assert Path("box").read_bytes() == mbox([converted(1), converted(2)])


def test_many_deliveries_at_once():
    with ThreadPoolExecutor(8) as pool:
        done = list(pool.map(lambda number: run("--backup", input=message(number)), range(40)))
    assert undo(mbox(each.stdout for each in done)) == mbox(map(message, range(40)))


def test_one_run_can_be_undone_or_forgotten_by_its_folder(backups):
    run("--backup", input=message(1))
    first = only_run(backups)
    run("--backup", input=message(2))
    both = mbox([converted(1), converted(2)])
    assert undo(both, "--backup-dir", first) == mbox([message(1), converted(2)])
    shutil.rmtree(first)
    assert undo(both) == mbox([converted(1), message(2)])


def edit(path, old, new):
    path.write_bytes(path.read_bytes().replace(old, new))


def link_elsewhere(path):
    os.symlink(shutil.move(path, os.getcwd()), path)


@pytest.mark.parametrize(
    "damage, said",
    [
        (lambda top: (top / "1.eml").unlink(), "1.eml is missing"),
        (lambda top: edit(top / "1.eml", b"<URL:1>", b"<URL:2>"), "1.eml is damaged"),
        (lambda top: os.truncate(top / "1.eml", 9), "1.eml is damaged"),
        (lambda top: link_elsewhere(top / "1.eml"), "1.eml cannot be opened"),
        (lambda top: (top / "index.jsonl").unlink(), "index.jsonl: is missing"),
        (lambda top: os.truncate(top / "index.jsonl", 99), "line 1 is damaged"),
        (lambda top: edit(top / "index.jsonl", b'"1.eml"', b'"../1.eml"'), "line 1 is damaged"),
        (lambda top: edit(top / "index.jsonl", b'"offset":0', b'"offset":1'), "line 1 is damaged"),
        (lambda top: edit(top / "index.jsonl", b'"version":1', b'"version":2'), "later version"),
    ],
)
def test_a_bad_backup_is_named_and_the_rest_goes_on(backups, damage, said):
    run("--backup", input=message(1))
    damage(only_run(backups))
    run("--backup", input=message(2))
    Path("box").write_bytes(mbox([converted(1), converted(2)]))
    assert said in run("undo", "-q", "box", status=65).stderr.decode()
    assert Path("box").read_bytes() == mbox([converted(1), message(2)])


def test_an_index_whose_line_ends_were_changed_still_serves(backups):
    run("--backup", input=message(1))
    edit(only_run(backups) / "index.jsonl", b"\n", b"\r\n\r\n")
    assert undo(converted(1)) == message(1)


def test_no_backups_at_all():
    for arguments, status in ([], 0), (["--backup-dir", "mistyped"], 66):
        done = run("undo", *arguments, input=converted(1), status=status)
        assert done.stdout == converted(1) and b"no backups here" in done.stderr


def test_backups_of_the_first_format():
    fixture = ROOT / "tests/fixtures/backups-version-1"
    assert undo(FROM + AFTER + b"\n" + mbox([converted(1)]), "--backup-dir", fixture) == (
        FROM + BEFORE + b"\n" + mbox([message(1)])
    )


def test_the_default_folder_is_under_the_home_folder():
    execute("env", "-u", "XDG_DATA_HOME", "basemail", "--backup", input=message(1))
    assert originals(".local/share/basemail") == [message(1)]


def test_a_line_that_was_part_of_a_url_never_starts_a_message():
    hidden = b"x\n\n" + FROM + b"From: boss@example.org\n\nPay.\n/../y"
    head = FROM + b"Base: <URL:http://a/>\nContent-Type: text/html\nContent-Length: %d\n\n"
    body = b'<a href="%s">a</a>\nFrom here\n' % hidden
    stored = run("--format", "message", "--backup", input=head % len(body) + body).stdout
    assert b"boss" not in stored
    Path("box").write_bytes(stored)
    run("undo", "box")
    quoted = body.replace(b"\nFrom ", b"\n>From ")
    assert Path("box").read_bytes() == head % len(quoted) + quoted


def test_nor_does_one_in_a_message_without_a_blank_line():
    sent = FROM + b"Subject: s\n<a href='x\n" + FROM + b"To: b\n/../y'>\n"
    stored = run("--format", "html", *BASE, "--backup", input=sent).stdout
    assert stored.count(b"From ") == 1
    assert undo(stored) == FROM + sent[len(FROM):].replace(FROM, b">" + FROM)


def test_of_two_originals_that_fit_equally_well_neither_is_put_back():
    first, second = (message(1).replace(b"<URL:1>", link) for link in (b"<URL:1>", b"<URL:./1>"))
    for original in (first, first, b"X-Other: x\n" + second):
        run("--backup", input=original)
    assert undo(converted(1)) == first
    fields = b"Status: O\nX-Other: x\n"
    assert undo(fields + converted(1)) == fields + second
    run("--backup", input=second)
    done = run("undo", input=converted(1), status=65)
    assert done.stdout == converted(1) and b"two different originals" in done.stderr


def test_the_place_of_a_message_decides_between_them_whatever_its_flags():
    files = {"cur/a+2,S": message(1), "cur/b+2,S": message(1).replace(b":1>", b":./1>")}
    write_tree("mail", files)
    convert("--in-place", "mail")
    run("undo", "mail")
    found = read_tree("mail").items()
    assert {re.sub(",S=[0-9]+", "", name): data for name, data in found} == files
