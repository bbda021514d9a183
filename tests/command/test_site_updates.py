"""A site over time: its addresses, its updates, and what a failure leaves of it."""

import fcntl
import hashlib
import os
import random
import shutil
from pathlib import Path

import pytest
from harness import (ROOT, at_every_call, convert, fault, mbox, read_tree, run, write_tree)
from pages import multipart, part
from sites import (SITE, changed_since, check_links, letter, link, links_of, page_of, pages_with,
                   publish, stamps, subjects, threads)

MANIFEST = SITE / "basemail.manifest"
FIXTURE = ROOT / "tests/fixtures/site-1"
LINKED = letter("linked", more="Content-Base: http://old.example/a/\n") + (
    b"From here, see <URL:../b> and http://old.example/c?utm_source=x\n>From there\n")


def fail(*options, status, source="mail", **more):
    return run("convert", "--to", "html", *options, source, SITE, status=status, **more).stderr


def without_manifest(site):
    return {name: data for name, data in read_tree(site).items() if name != MANIFEST.name}


def assert_is_as_if_new(*options):
    publish(*options, site="fresh")
    assert without_manifest(SITE) == without_manifest("fresh")
    shutil.rmtree("fresh")


def test_a_name_is_the_digest_that_the_manual_describes():
    write_tree("mail", {"1": b"Received: x\nFrom: A  <a>\nDate: now\nX: y\n\none\n\ntwo\n\n"})
    publish()
    name = hashlib.sha256(b"From:A<a>\nDate:now\n\none\n\ntwo").hexdigest()
    assert pages_with("two") == [SITE / f"messages/{name[:2]}/{name[2:24]}.html"]


def test_copies_are_one_page_whatever_a_store_did_to_them():
    quoted = LINKED.replace(b"\n>From", b"\n>>From").replace(b"\nFrom here", b"\n>From here")
    copies = {
        "plain": LINKED,
        "dos": LINKED.replace(b"\n", b"\r\n"),
        "marked": b"Status: RO\nX-Mozilla-Status: 0001\nX-UID: 7\nReceived: by a\n" + LINKED,
        "folded": LINKED.replace(b"Subject: ", b"Subject:\n\t") + b"\n\n",
        "converted": run(input=LINKED).stdout,
    }
    assert len(set(copies.values())) == len(copies)
    write_tree("mail", {f"{name}/1": data for name, data in copies.items()})
    write_tree("mail", {"quoted": mbox([quoted])})
    assert publish()["pages"] == 1
    page = page_of("linked")
    assert {text for text, _ in links_of(page)} > {*copies, "quoted"}
    before = stamps()
    publish()
    assert stamps() == before
    publish(source="mail/converted", site="other")
    assert page_of("linked", Path("other")).name == page.name


@pytest.mark.parametrize("files", [{"cur/1.host:2,S": LINKED}, {"box": mbox([LINKED])}])
def test_a_conversion_with_any_options_keeps_the_address(files):
    write_tree("mail", files)
    publish()
    page = page_of("linked")
    convert("--in-place", "--strip-tracking", "--map", "http://old.example https://new.example",
            "mail")
    summary = publish()
    assert (summary["pages"], summary["added"], summary["kept"]) == (1, 0, 0)
    assert pages_with('"https://new.example/c"') == [page]
    run("undo", "mail")
    assert publish("--prune")["pruned"] == 0 and page_of("linked") == page
    assert_is_as_if_new()


FORGERIES = {
    "text": LINKED.replace(b"see", b"do not see"),
    "link": LINKED.replace(b"old.example/c", b"evil.example/c"),
    "base": LINKED.replace(b"old.example/a", b"evil.example/a"),
    "address for replies": b"Reply-To: evil@example.org\n" + LINKED,
    "second sender": b"From: evil@example.org\n" + LINKED,
}


@pytest.mark.parametrize("is_original_there", [True, False])
def test_a_forgery_takes_neither_the_page_nor_the_replies(is_original_there):
    write_tree("mail", {"cur/9": LINKED, "cur/10": letter("reply", 5, "linked")})
    publish()
    page = page_of("linked")
    write_tree("mail", {f"cur/{number}": data for number, data in enumerate(FORGERIES.values())})
    if not is_original_there:
        os.unlink("mail/cur/9")
    assert publish("--no-headers")["added"] == len(FORGERIES)
    content = page.read_text().partition("<aside>")[0]
    assert "evil" not in content and "do not" not in content
    (thread,) = threads()
    members = [target for _, _, target in thread]
    assert members[members.index(page) + 1] == page_of("reply")


def test_mail_with_no_id_and_no_date_is_told_apart_by_its_delivery():
    message = b"Received: by a; %d Jan 2026 10:00 +0000\nFrom: cron\n\nok\n"
    write_tree("mail", {"1": message % 1, "2": message % 2})
    assert publish()["pages"] == 2


def test_bare_documents_that_differ_in_their_first_line_are_two_pages():
    for text in (b"Note: one\n\nend\n", b"Note: two\n\nend\n"):
        summary = publish("--format", "text", source="-", input=text)
    assert summary["pages"] == 2


def test_one_more_message_rewrites_only_its_neighbours_and_lists():
    write_tree("mail", {"box": mbox(letter(number, 2 * number) for number in range(900))})
    publish()
    before = stamps()
    publish()
    assert changed_since(before) == set()
    write_tree("mail", {"more": mbox([letter("new", 901, 100)])})
    publish()
    changed = changed_since(before)
    pages = {path for path in changed if "messages" in path.parts}
    assert pages == {page_of(name) for name in ("new", 100, 450, 451)}
    assert len(changed - pages) < 20


def test_an_updated_site_is_the_same_as_a_new_one():
    chance = random.Random(1)
    Path("mail").mkdir()
    for step in range(6):
        for path in sorted(Path("mail").glob("*/*")):
            if chance.random() < 0.1:
                path.unlink()
        for _ in range(25):
            number = chance.randrange(90)
            own = random.Random(number)
            references = own.sample(range(90), own.randrange(3))
            message = letter(number, own.randrange(200_000), *references,
                             sender=f"{own.choice('AB')} <{own.randrange(30)}@example.org>")
            write_tree("mail", {f"{chance.choice(['In', 'Sent', 'Old'])}/{number}": message})
        publish()
        check_links()
        publish("--prune")
        assert_is_as_if_new()


def test_any_header_makes_a_site_that_the_next_run_understands():
    chance = random.Random(2)
    pieces = [bytes([byte]) for byte in b'<>()"\\,;:@ \t\r\0\x1b\x7f\xff/.a'] + [
        b"\n ", b"\xe2\x80", b"=?utf-8?q?=09=0A=00?=", b"<1@a>", b"\xe2\x80\xae", b"2026-01-01",
        b"\xc3\xa9" * 3000]
    names = b"From To Cc Subject Date Message-ID References In-Reply-To X-Gmail-Labels".split()

    def noise():
        return b"".join(chance.choices(pieces, k=chance.randrange(12)))

    messages = [b"".join(b"%s: %s\n" % (name, noise()) for name in names) for _ in range(150)]
    write_tree("mail", {os.fsdecode(b"a\tb\n\xff"): mbox(messages)})
    assert publish()["pages"] == 150
    assert len([path for path in check_links() if "messages" in path.parts]) == 150
    before = stamps()
    assert publish()["added"] == 0 and stamps() == before


def test_a_page_whose_mail_has_left_stays_and_keeps_up_with_its_neighbours():
    write_tree("mail", {"a/1": letter("secret", 1), "b/1": letter("stays", 9)})
    publish()
    shutil.rmtree("mail/a")
    write_tree("mail", {"b/2": letter("reply", 2, "secret")})
    assert publish()["kept"] == 1
    page = page_of("secret")
    assert link(page, "Next") == link(page, "Ann 2026") == page_of("reply")
    assert subjects(link(page, "a")) == ["secret"]
    told = run("convert", "--to", "html", "--remote", "mail", SITE).stderr
    assert b"cannot be made anew" in told and b"1 kept" in told
    assert publish("--prune")["pruned"] == 1
    assert not [name for name, data in read_tree(SITE).items() if b"secret" in data]
    assert_is_as_if_new()


def test_nothing_is_pruned_when_some_mail_cannot_be_read():
    write_tree("mail", {"1": letter("one"), "2": letter("two")})
    publish()
    os.unlink("mail/1")
    write_tree("mail", {"old.pst": b"!BDN" + bytes(600)})
    assert b"not pruned" in fail("--prune", status=0) and page_of("one")
    fail("--prune", source="absent", status=66)
    assert page_of("two")


def test_other_options_make_the_pages_anew_at_the_same_addresses():
    write_tree("mail", {"1": LINKED, "2": letter("bare", 1) + b"<URL:d>\n", "3": letter("same", 2)})
    publish()
    page, before = page_of("linked"), stamps()
    for host in ("one.example", "two.example"):
        Path("map").write_text(f"http://old.example https://{host}\n")
        publish("--map-file", "map")
        assert pages_with(f'"https://{host}/b"') == [page]
        assert f" {host}" in (SITE / "lists/search-last.js").read_text()
    assert page_of("same") not in changed_since(before)
    publish("--base", "http://base.example/")
    assert pages_with('"http://base.example/d"') == [page_of("bare")]
    assert_is_as_if_new("--base", "http://base.example/")


def test_strict_also_fails_for_a_page_that_an_earlier_run_made():
    cut_short = multipart("mixed", part("text/plain", "x"))[:-4]
    write_tree("mail", {"1": f"From: a\n{cut_short}".encode()})
    for _ in range(2):
        assert b"1 shown in part" in fail("--strict", status=65)


def test_files_that_are_lost_come_back_and_those_of_the_owner_stay():
    write_tree("mail", {"1": letter("one", 1), "2": letter("two", 2), "3": letter("three", 3)})
    publish()
    own = {"robots.txt": b"x", "about.html": b"x", "lists/.htaccess": b"x", "messages/notes": b"x"}
    write_tree(SITE, own)
    for path in (page_of("one"), page_of("two"), SITE / "threads.html", Path("mail/2")):
        path.unlink()
    assert publish("--prune")["pages"] == 2
    assert own.items() < read_tree(SITE).items()
    for name in own:
        (SITE / name).unlink()
    assert_is_as_if_new()


def test_a_damaged_page_is_named_and_left():
    write_tree("mail", {"1": letter("one", 1)})
    publish()
    page = page_of("one")
    page.write_text("mine")
    write_tree("mail", {"2": letter("two", 2)})
    assert page.name.encode() in fail(status=0) and page.read_text() == "mine"


@pytest.mark.parametrize("files, words", [
    ({"site/": None}, b"not a site"), ({"site": b"x"}, b"exists already"),
    ({"site/index.html": b"x", "site/messages/1.html": b"x"}, b"from basemail 0.2.0"),
    ({"site/basemail.manifest": b"basemail site 2\nend\n"}, b"later release")])
def test_what_is_not_a_site_of_ours_is_refused(files, words):
    write_tree(".", {"mail/1": letter("one"), **files})
    before = read_tree(".")
    assert words in fail(status=73) and read_tree(".") == before


def test_a_site_is_not_updated_from_a_folder_that_holds_it_or_by_two_runs():
    write_tree("mail", {"1": letter("one")})
    publish()
    assert b"inside the source" in fail(source=".", status=73)
    held = os.open(SITE, os.O_RDONLY)
    fcntl.flock(held, fcntl.LOCK_EX)
    assert b"another basemail" in fail(status=75)
    os.close(held)


def test_a_damaged_manifest_changes_nothing():
    write_tree("mail", {"1": letter("one")})
    publish()
    whole = MANIFEST.read_bytes()
    name = page_of("one").stem.encode()
    for damaged in (b"", whole[:-4], whole[:-40] + b"\nend\n", whole.replace(b"\tAnn", b"\t\xff"),
                    whole.replace(name, b"/../" + name[4:]), whole.replace(b"\t2026", b"\t../x"),
                    whole.replace(b"html\t", b"html\tx"), whole.replace(b"\nlist", b"\nlost")):
        MANIFEST.write_bytes(damaged)
        before = stamps()
        assert b"basemail.manifest: is damaged at line" in fail("--prune", status=65)
        assert stamps() == before
    MANIFEST.write_bytes(b"\xef\xbb\xbf" + whole.replace(b"\n", b"\r\n\r\n"))
    before = stamps()
    assert publish()["added"] == 0 and stamps() == before


def test_an_older_manifest_costs_no_page():
    write_tree("mail", {"1": letter("one")})
    publish()
    older = MANIFEST.read_bytes()
    publish(source="-", input=letter("two"))
    MANIFEST.write_bytes(older)
    publish()
    assert page_of("two")


def test_a_site_of_format_1_is_opened_whole():
    shutil.copytree(FIXTURE / "site", SITE)
    names = set(SITE.glob("messages/*/*"))
    summary = publish(source=FIXTURE / "Inbox")
    assert (summary["pages"], summary["added"], summary["kept"]) == (4, 0, 1)
    assert names == {path for path in check_links() if "messages" in path.parts}
    (gone,) = pages_with("only this page")
    assert [target for _, _, target in threads()[-1]][0] == gone and len(threads()[-1]) == 2
    assert subjects(link(gone, "Old")) == ["Café"]
    publish(source=FIXTURE / "Inbox", site="fresh")
    assert {path.name for path in Path("fresh").glob("messages/*/*")} == {
        path.name for path in names - {gone}}


def test_a_site_of_format_1_knows_its_mail_after_a_conversion():
    shutil.copytree(FIXTURE / "site", SITE)
    convert("--map", "http://example.org https://new.example", FIXTURE / "Inbox", "Inbox")
    assert publish(source="Inbox")["added"] == 0 and pages_with('"https://new.example/b"')


@pytest.mark.parametrize("source", ["mail", "mail/box"])
@pytest.mark.parametrize("at", [1, 4])
def test_a_failed_write_leaves_no_new_site(source, at):
    write_tree("mail", {"box": mbox([letter("one"), letter("two")])})
    fail(source=source, env=fault("write", at, error=28), status=75)
    assert os.listdir(".") == ["mail"]


@pytest.mark.parametrize("command, error, status", [("kill -9 $PPID", 0, -9), (":", 28, 75)])
def test_an_update_that_ends_at_any_step_leaves_a_site_that_the_next_run_completes(
        command, error, status):
    write_tree("old", {"a/1": letter("root", 1), "b/1": letter("pruned", 2, "root")})
    publish(source="old")
    write_tree("new", {"a/1": letter("root", 1), "c/1": letter("added", 3, "root")})
    start = read_tree(SITE)
    publish("--prune", source="new")
    end, source = read_tree(SITE), Path("new").resolve()
    arguments = ["convert", "-q", "-j1", "--to", "html", "--prune", source, SITE]
    for done in at_every_call(lambda: write_tree(SITE, start), arguments, "write unlinkat", command,
                              error):
        assert done.returncode in (status, 0)
        assert page_of("root") in check_links()
        run(*arguments)
        assert read_tree(SITE) == end
