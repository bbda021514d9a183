"""Thunderbird, running and closed, with both of its stores. It is slow to start, so each test takes
several accounts through several steps."""

import os
import shutil
from pathlib import Path

import pytest
from harness import convert, converted, message, read_tree, run, write_tree
from thunderbird import thunderbird

PROFILE = ".thunderbird/profile"
COUNT = 5
FOLDERS = ["mbox/News", "maildir/News", "feeds/News", "outside/News"]
COPIED_FROM = {"mbox/Copied": "maildir/News", "maildir/Copied": "mbox/News"}
# The first grows by as much as the second shrinks, so only the offsets in their mbox change.
EVEN = [message(0), message(1).replace(b"<URL:1>", b"<URL:" + b"./" * 9 + b"1>"), converted(2)]
# When Thunderbird copies a message, it takes as many bytes as its index says.
GROWING = b"Subject: g\nBase: <URL:http://a/%s/>\n\n%s" % (b"b" * 500, b"<URL:g>\n" * 200)
GROWING_FOLDERS = ["mbox/Growing", "maildir/Growing"]


@pytest.fixture(autouse=True)
def own_temporary_folder(scratch, monkeypatch):
    """Thunderbird keeps the old index of a folder there while it makes a new one."""
    monkeypatch.setenv("TMPDIR", str(scratch))


def expected(make, numbers, account):
    return {
        str(number): [make(number, filler=2).decode().split("\n\n")[1].strip(),
                      f"$label1 {account * 25}{number}", *[number % 2 == 1] * 3]
        for number in numbers
    }


def fill(session):
    os.mkdir("outside")
    write_tree(".thunderbird", {"profiles.ini": b"[Profile0]\nIsRelative=1\nPath=profile\n"})
    session.add_account("mbox", "none", "berkeley")
    session.add_account("maildir", "pop3", "maildir")
    session.add_account("feeds", "rss", "berkeley")
    session.add_account("outside", "none", "berkeley", Path("outside").resolve())
    for folder in FOLDERS:
        messages = [message(number, filler=2) for number in range(COUNT)]
        session.add(folder, messages, is_imported=folder == "outside/News")
    session.add("mbox/Even", EVEN)
    for folder in GROWING_FOLDERS:
        session.add(folder, [GROWING])


def check(session, make, numbers, folders=FOLDERS):
    for folder in folders:
        account = COPIED_FROM.get(folder, folder).split("/")[0]
        assert session.read(folder) == expected(make, numbers, account), folder


def bodies(session, folder):
    return [each[0] for each in session.read(folder).values()]


def check_others(session):
    assert bodies(session, "mbox/Even") == [f"<URL:http://a/{number}>" for number in range(3)]
    grown = run(input=GROWING).stdout.decode().split("\n\n")[1].strip()
    for folder in GROWING_FOLDERS:
        session.copy(folder, "feeds/Growing")
        assert bodies(session, folder) == bodies(session, "feeds/Growing") == [grown]
        session.delete_and_compact("feeds/Growing", "g")


def check_refusal(*command):
    def mail():
        files = {**read_tree(f"{PROFILE}/Mail"), **read_tree("outside")}
        return {name: data for name, data in files.items() if b"<URL:" in data}

    before = mail()
    for path in [".thunderbird", "outside/News"]:
        assert b"Thunderbird is running" in run(*command, path, status=75).stderr
    assert mail() == before


def test_convert_and_undo():
    with thunderbird(PROFILE) as session:
        fill(session)
        check(session, message, range(COUNT))
        check_refusal("convert", "--in-place")
        for folder in FOLDERS:
            session.delete_and_compact(folder, "0")
        check(session, message, range(1, COUNT))

    even = Path(PROFILE, "Mail/mbox.test/Even")
    size = even.stat().st_size
    assert convert("--in-place", ".thunderbird", "outside")["changed"] == 4 * (COUNT - 1) + 4
    assert even.stat().st_size == size

    with thunderbird(PROFILE) as session:
        check(session, converted, range(1, COUNT))
        check_others(session)
        check_refusal("undo")
        for target, source in COPIED_FROM.items():
            session.copy(source, target)
        for folder in [*FOLDERS, *COPIED_FROM]:
            session.delete_and_compact(folder, "1")
        check(session, converted, range(2, COUNT), [*FOLDERS, *COPIED_FROM])
        # A crash leaves the link "lock" behind.
        session.run("for (const each of MailServices.accounts.allFolders) each.msgDatabase = null")
        session.process.kill()
        session.process.wait()

    assert os.path.islink(f"{PROFILE}/lock")
    run("undo", ".thunderbird", "outside")
    with thunderbird(PROFILE) as session:
        check(session, message, range(2, COUNT), [*FOLDERS, *COPIED_FROM])
    assert not os.path.exists("MozillaMailnews"), "Thunderbird made a new index"


def test_a_copy_takes_the_place_of_the_mail():
    with thunderbird(PROFILE) as session:
        fill(session)
    for folder in [f"{PROFILE}/Mail", "outside"]:
        convert(folder, "copy")
        shutil.rmtree(folder)
        os.rename("copy", folder)
    with thunderbird(PROFILE) as session:
        check(session, converted, range(COUNT))
        check_others(session)


def test_the_output_of_a_filter_replaces_an_mbox():
    """Thunderbird then makes a new index, from what the messages themselves say."""
    with thunderbird(PROFILE) as session:
        fill(session)
        run("-o", "outside/News", input=message(0), status=75)
        for folder in ["mbox/News", "mbox/Even"]:
            session.delete_and_compact(folder, "2")
    shutil.copy("outside/News", "saved")
    assert b"compact" in run("-o", "outside/News", "saved", status=65).stderr
    for name in ["News", "Even"]:
        shutil.copy(f"{PROFILE}/Mail/mbox.test/{name}", "saved")
        run("-o", f"{PROFILE}/Mail/mbox.test/{name}", "saved")
    with thunderbird(PROFILE) as session:
        check(session, converted, [0, 1, 3, 4], ["mbox/News"])
        assert bodies(session, "mbox/Even") == ["<URL:http://a/0>", "<URL:http://a/1>"]
