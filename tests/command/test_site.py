"""What a site shows of an archive: its lists, threads and folders, and which mail it leaves out."""

import os
import re
import stat
from pathlib import Path

import pytest
from harness import FROM, mbox, run, write_tree
from pages import saved_page, view
from sites import (SITE, check_links, letter, link, links_of, page_of, pages_of_list, pages_with,
                   plain, publish, rows, subjects, threads)


def publish_box(messages, *options):
    write_tree("mail", {"box": mbox(messages)})
    return publish(*options)


def folders():
    path = SITE / "folders.html"
    found = links_of(path, path.read_text().partition("<main>")[2])
    return {text.rpartition("  ")[0]: sorted(subjects(target)) for text, target in found}


def test_a_page_is_that_of_view_with_navigation_around_it():
    messages = [letter("one", 1), letter("two", 2), letter("three", 3)]
    assert publish_box(messages) == {
        "messages": 3, "incomplete": 0, "left_out": 0, "pages": 3, "added": 3, "kept": 0,
        "pruned": 0, "refused": 0, "failed_files": 0, "skipped_files": 0}
    page = page_of("two")
    markup = page.read_text()
    assert re.sub("(?s)(?<=<body>).*?</nav>\n|<aside>.*</aside>", "", markup) == view(
        mbox(messages[1:2]))
    assert link(page, "‹ Previous") == page_of("one") and link(page, "Next") == page_of("three")
    assert link(page, "Index") == SITE / "index.html"
    assert subjects(link(page, "box")) == subjects(link(page, "Ann")) == ["three", "two", "one"]
    assert "<two@example.org>" in plain(markup.partition("<aside>")[2])
    assert check_links() == {path for path in SITE.rglob("*.*") if path.suffix != ".manifest"}
    assert [path.name for path in SITE.rglob("*.*") if "<script" in path.read_text()] == [
        "search.html"]
    assert stat.S_IMODE(os.stat(SITE).st_mode) == 0o700


def test_a_saved_page_has_the_navigation_too():
    write_tree("mail", {"page.mhtml": saved_page("<main>saved</main></aside></body>").encode()})
    publish()
    write_tree("mail", {"box": mbox([letter("one")])})
    publish()
    (page,) = pages_with(">saved<")
    assert link(page, "Next") == page_of("one") and page.read_text().count("<nav") == 1


def test_an_empty_archive_is_a_site():
    Path("mail").mkdir()
    assert publish()["pages"] == 0 and len(check_links()) == 6


def test_lists_show_the_times_that_they_are_sorted_by():
    dates = {
        "1 Jan 2027 11:30:41 PM +0000": "2027-01-01 23:30",
        "2027-01-01T13:00:00+02:00": "2027-01-01 11:00",
        "1 Jan 2027 01:00 -0900": "2027-01-01 10:00",
        "31 Dec 2016 23:59:60 +0100": "2016-12-31 22:59",
        "1 Jan 69 10:00 GMT": "1969-01-01 10:00",
        "some day": "no date",
    }
    write_tree("mail", {f"{number}.eml": f"Date: {date}\nSubject: s\n\nx\n".encode()
                        for number, date in enumerate(sorted(dates))})
    publish()
    shown = [date for date, _, _ in rows(SITE / "index.html")]
    assert [date.replace("23:00", "22:59") for date in shown] == list(dates.values())
    months = list(pages_of_list(link(SITE / "months.html", "Jan 3")))
    assert [len(rows(month)) for month in months] == [3, 1, 1, 1]
    assert "<title>December 2016<" in months[1].read_text()
    assert link(SITE / "months.html", "All") == months[3]


def test_names_are_read_as_rfc_5322_says():
    names = {
        '"I <3 mail" <a@example.org>': "I <3 mail",
        '"Lee, \\"Ann\\"" <a@example.org>, b@example.org': 'Lee, "Ann"',
        "Lee, Ann <a@example.org>": "Lee, Ann",
        "I <3 mail <a@example.org>": "I <3 mail",
        "a@example.org (Ann (the first) Lee)": "Ann (the first) Lee",
        "<a@example.org> (Ann)": "Ann",
        "(a <comment>) Ann\n Lee <a@example.org>": "Ann Lee",
        "A@example.org, Bob <b@example.org>": "A@example.org",
        "=?utf-8?q?Zo=C3=AB_=3Cx=3E?= <a@example.org>": "Zoë <x>",
        "Team: Ann <a@example.org>, b@example.org;": "Ann",
        "Team: a@example.org;": "a@example.org",
        "Nobody:;": "Nobody",
        "Re: Ann <a@example.org": "Re: Ann",
        "root": "root",
        "": "(no sender)",
        "g:" * 20000 + ";": "g:" * 250 + "…",
    }
    publish_box(letter(number, -number, sender=sender) for number, sender in enumerate(names))
    assert [name for _, name, _ in rows(SITE / "index.html")] == list(names.values())


def test_senders_go_by_address_and_keep_their_first_name():
    senders = ["zoe@example.org", "Zoe <ZOE@example.org>", "Mallory <zoe@example.org>",
               "Émile <e@example.org>", "fred <f@example.org>", "Dora <d@example.org>"]
    publish_box(letter(number, number, sender=sender) for number, sender in enumerate(senders))
    path = SITE / "senders.html"
    found = links_of(path)[6:]
    assert [text for text, _ in found] == [
        "Dora d@example.org 1", "Émile e@example.org 1", "fred f@example.org 1",
        "Zoe zoe@example.org 3"]
    assert found[0][1] == page_of(5) and subjects(found[3][1]) == ["2", "1", "0"]


def test_sent_mail_shows_its_recipient():
    both = letter("both", 1).replace(b"example.net>", b"example.net>, c@example.net")
    write_tree("mail", {"Sent Items": mbox([letter("out", 2), both]), "In": mbox([letter("in")])})
    publish()
    assert [name for _, name, _ in rows(SITE / "index.html")] == ["To: Bob", "To: Bob, …", "Ann"]
    assert {name for _, name, _ in rows(SITE / "threads.html")} == {"Ann"}


def test_folders_have_the_names_that_their_programs_show():
    apple = letter("apple")
    write_tree("mail", {
        "cur/1:2,S": letter("top"), "new/": None,
        ".Lists.Entw&APw-rfe/cur/1": letter("dovecot"),
        "Work.sbd/R&D": mbox([letter("mozilla"), letter("top")]),
        "Old.mbox/Trips.mbox/0A1B/Data/Messages/1.emlx": b"%d\n%s" % (len(apple), apple),
        "mh/1": letter("mh"), "mh/2": FROM + letter("with separator"),
        "2024": mbox([letter("first"), letter("second")]),
        "Takeout.mbox": mbox([letter("gmail", more='X-Gmail-Labels: Unread,"a, b",\n'
                                                   " =?utf-8?q?=C3=A9?=,Takeout\n"
                                                   "X-Gmail-Labels: forged\n")]),
    })
    publish()
    assert folders() == {
        "2024": ["first", "second"], "a, b": ["gmail"], "é": ["gmail"],
        "Lists/Entwürfe": ["dovecot"], "mail": ["top"], "mh": ["mh", "with separator"],
        "Old/Trips": ["apple"], "Takeout": ["gmail"], "Work/R&D": ["mozilla", "top"]}


@pytest.mark.parametrize("source, names", [
    ("Maildir/", ["Inbox"]), ("Maildir/cur", ["Inbox"]), ("link", ["Inbox"]),
    ("Trash.mbox", ["Trash"]), ("one.eml", []), ("-", [])])
def test_the_folder_of_the_source_itself(source, names):
    message = letter("one")
    write_tree(".", {"Maildir/cur/1": message, "Trash.mbox": mbox([message]), "one.eml": message})
    os.symlink("Maildir", "link")
    assert publish(source=source, input=message)["pages"] == 1 and list(folders()) == names


def test_deleted_mail_and_spam_are_left_out_unless_asked_for():
    marks = ["X-Mozilla-Status: 0009", "X-Mozilla-Status2: 00200000", "X-Status: AD",
             "X-Evolution: 00000001-0012", "X-Keywords: work $Junk", "x-spam-flag: YES",
             "X-Gmail-Labels: Opened,Spam", "X-IMAP: 1 2\nX-Note: FOLDER INTERNAL DATA"]
    others = ["X-Mozilla-Status: 0001", "X-Mozilla-Status2: 10000008", "X-Status: A",
              "X-Evolution: 00000002-0010", "X-Keywords: NonJunk", "X-Spam-Status: No",
              "X-Gmail-Labels: Spam filters", "X-IMAPbase: 1 2"]
    write_tree("mail", {
        "box": mbox(letter(f"gone{number}", more=mark + "\n") for number, mark in enumerate(marks)),
        "more": mbox(letter(number, more=mark + "\n") for number, mark in enumerate(others)),
        "cur/1:2,ST": letter("gone-colon"), "cur/2;2,T": letter("gone-semicolon"),
        "cur/3.T:2,S": letter("seen"), ".Trash.Old/cur/1": letter("gone-trash"),
        "Junk": mbox([letter("gone-junk"), letter("seen")]),
    })
    summary = publish()
    assert (summary["left_out"], summary["pages"]) == (13, 9)
    assert not [path for path in SITE.rglob("*.*") if "gone" in path.read_text()]
    assert "Junk" not in folders()
    assert b"13 left out" in run("convert", "--to", "html", "mail", SITE).stderr
    summary = publish("--deleted")
    assert (summary["left_out"], summary["pages"]) == (0, 21)


def outline():
    return [" ".join(">" * depth + subject for depth, subject, _ in thread) for thread in threads()]


def test_threads_survive_missing_parents_loops_and_prose():
    publish_box([
        letter("a", 1), letter("a1", 2, "a"),
        letter("a2", 3, more="In-Reply-To: <a@example.org>\n"),
        letter("a11", 4, "a", "a1", "lost"), letter("early", 0, "a2"),
        letter("b1", 10, "missing"), letter("b2", 11, "missing"),
        letter("c", 20, "d"), letter("d", 21, "c"), letter("self", 30, "self"),
        letter("e", 40), letter("f", 41),
        letter("e1", 42, more='In-Reply-To: From Ann <ann@example.org> of "<x>" <e@example.org>\n'),
        letter("f1", 43, "f", more="In-Reply-To: Ann's note (<e@example.org>) <ann@example.org>\n"),
        letter("far", 44, "f", *range(100), "f1"),
    ])
    assert outline() == [
        "f >f1 >>far", "e >e1", "self", "c >d", "b1 >b2", "a >a1 >>a11 >a2 >>early"]
    assert {page_of(name) for name in "a a1 a2 early".split()} < {
        target for _, target in links_of(page_of("a11"))}


def test_a_page_shows_the_near_part_of_a_long_thread_with_its_parent_and_replies():
    chain = [letter(f"m{number}", number, f"m{number - 1}") for number in range(80)]
    publish_box([*chain, letter("late", 100, "m30", subject="Another matter")])

    def shown(name):
        path = page_of(name)
        return {target for _, target in links_of(path, path.read_text().partition("<ol>")[2])}

    assert {page_of(name) for name in ("m0", "m29", "m31", "late")} < shown("m30")
    assert {page_of("m0"), page_of("m30")} < shown("late")
    assert page_of("m50") not in shown("m30") | shown("late")


def test_long_lists_are_cut_into_pages():
    count = 900
    box = mbox(letter(number, number, *[number - 1] * (number % 3 > 0), sender=f"{number}@a")
               for number in range(count))
    assert b"900 seen" in run("convert", "--to", "html", "-j2", "-", SITE, input=box).stderr
    pages = list(pages_of_list(SITE / "index.html"))
    assert [subject for page in pages for subject in subjects(page)] == [
        str(number) for number in reversed(range(count))]
    assert len(pages) > 2 and min(len(rows(page)) for page in pages) >= 200
    assert link(pages[1], "« Newest") == link(pages[1], "‹ Newer") == pages[0]
    assert link(pages[0], "Oldest") == pages[-1]
    assert outline() == [f"{n} >{n + 1} >>{n + 2}" for n in reversed(range(0, count, 3))]
    senders = pages_of_list(SITE / "senders.html")
    assert sum(page.read_text().count("<li>") for page in senders) == count


@pytest.mark.parametrize("arguments", [
    ["--to", "pdf", "a", "b"], ["--to", "html", "--in-place", "a"], ["--remote", "a", "b"],
    ["--prune", "a", "b"], ["--deleted", "--in-place", "a"]])
def test_misuse(arguments):
    run("convert", *arguments, status=64)
