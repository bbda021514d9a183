"""Stores with signs of another program's index. tests/hosts has the programs themselves."""

import errno
import fcntl
import gzip
import os
import re
import socket
from contextlib import contextmanager
from pathlib import Path

import pytest
from harness import CHANGES, IS_ROOT, NOBODY, at_every_call, convert, converted, fault, mbox
from harness import message, read_tree, run, write_tree

BOX, NEW_BOX = mbox([message(1), message(2)]), mbox([converted(1), converted(2)])
FAULTS = [{"command": "kill -KILL $PPID"}, {"error": errno.ENOSPC}]
LOCAL = "p/Mail/Local Folders"
COLUMNS = r"""// <!-- <mdb:mork:z v="1.4"/> -->
< <(a=c)> // (f=iso-8859-1)
  (80=ns:msg:db:row:scope:msgs:all)(81=ns:msg:db:row:scope:dbfolderinfo:all)(82=storeToken)
  (83=size)(84=flags)(85=keywords)(86=folderSize)(87=folderDate)(88=expungedBytes)(89=subject)>
"""


def index(*rows, size=len(BOX), more=""):
    """Each row is the offset or name of a message, and its size."""
    cells = "".join(f"[{number}(^82={token})(^83={length:x})(^84=0)(^89^A0)]\n"
                    for number, (token, length) in enumerate(rows, 1))
    return (f"{COLUMNS}<(A0=\\) [9(^82=5\\)] }})>{{1:^80 {{(k^96:c)[1:m(^82=7)]}} {cells}}}\n"
            f"{{1:^81 [1(^86={size:x})(^87=64)(^88=0)]}}\n{more}").encode()


INDEX = index((0, len(message(1))), (len(BOX) // 2, len(message(2))))


def changes(path, before):
    """What has been added to an index, by row, scope and column."""
    data = Path(path).read_bytes()
    assert data.startswith(before)
    added = data[len(before):].decode()
    values = dict(re.findall(r"\((\w+)=(\w+)\)", added))
    cells = re.findall(r"\[(\w+:\^\w+\(\^\w+)\^(\w+)", added)
    return {cell: values[value] for cell, value in cells}


def write_profile(files=None, settings=""):
    write_tree(".", {"p/prefs.js": settings.encode(), **(files or {
        f"{LOCAL}/Inbox": BOX, f"{LOCAL}/Inbox.msf": INDEX})})


def server(kind, folder, key="directory"):
    return (f'user_pref("mail.server.server1.type", "{kind}");\r\n'
            f'user_pref("mail.server.server1.{key}", "{folder}");\r\n')


@contextmanager
def thunderbird_running(profile="p"):
    with open(f"{profile}/.parentlock", "w") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX)
        yield


def mail_in(top):
    """Reading the lock would release it."""
    files = (path for path in Path(top).rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if path.name != ".parentlock"}


def refused(*arguments, status=65):
    """The one line that a refusal prints, which changes nothing."""
    before = mail_in(".")
    (line,) = run(*arguments, "-q", status=status).stderr.decode().splitlines()
    assert mail_in(".") == before
    return line


def refused_in_place(path, status=65):
    line = refused("convert", "--in-place", path, status=status)
    warning = run("convert", "--dry-run", path).stderr.decode().splitlines()[0]
    assert warning.partition("cannot be changed in place")[2] == line.split("left as it is")[1]
    return line


@pytest.mark.parametrize("path", [
    ".", "p", "p/Mail/", f"{LOCAL}/A.sbd", f"{LOCAL}/A.sbd/B", f"{LOCAL}/../Local Folders/A.sbd/.",
    "file-link", "folder-link", "folder-link/B"])
def test_a_running_thunderbird_however_its_mail_is_named(path):
    write_profile({f"{LOCAL}/A.sbd/B": BOX, f"{LOCAL}/A.sbd/B.msf": INDEX})
    os.symlink(f"{LOCAL}/A.sbd/B", "file-link")
    os.symlink(f"{LOCAL}/A.sbd", "folder-link")
    with thunderbird_running():
        assert "Thunderbird is running" in refused_in_place(path, 75)
    assert convert("--in-place", path)["changed"] == 2
    with thunderbird_running():
        refused("undo", path, status=75)
        for options in (["-o", "file-link"], ["--format", "message", "-o", "file-link"]):
            assert "Thunderbird" in refused(*options, f"{LOCAL}/A.sbd/B.msf", status=75)
    run("undo", path)
    assert Path("file-link").read_bytes() == BOX


@pytest.mark.parametrize("link", ["p/Mail", f"{LOCAL}/Inbox"])
def test_a_profile_that_links_to_its_mail(link):
    write_profile()
    os.rename(link, "elsewhere")
    os.symlink(os.path.abspath("elsewhere"), link)
    with thunderbird_running():
        refused_in_place(f"{LOCAL}/Inbox", 75)
    convert("--in-place", f"{LOCAL}/Inbox")
    assert changes(f"{LOCAL}/Inbox.msf", INDEX)["1:^81(^86"] == f"{len(NEW_BOX):x}"


def test_local_folders_outside_every_profile_that_shares_them(scratch):
    write_tree(".", {"mail/Inbox": BOX, "mail/Inbox.msf": INDEX})
    assert "no profile" in refused_in_place("mail")
    write_tree(".thunderbird", {
        "profiles.ini": b"[General]\n[Profile0]\nPath=a\n[Profile1]\nPath=%s/b\n[Profile2]\n"
                        b"Path=other\n[Profile3]\nPath=gone\n" % bytes(scratch),
        "a/prefs.js": server("none", "[ProfD]../../mail", "directory-rel").encode(),
        "../b/prefs.js": server("pop3", scratch / "mail").encode(), "other/prefs.js": b""})
    for profile in (".thunderbird/a", "b"):
        with thunderbird_running(profile):
            assert profile in refused_in_place("mail", 75)
    with thunderbird_running(".thunderbird/other"):
        assert convert("--in-place", "mail")["changed"] == 2


def test_each_profile_has_its_own_lock_and_keeps_it_for_the_whole_run():
    write_profile()
    write_tree(".", {"q/prefs.js": b"", "q/Mail/Inbox": BOX, "q/Mail/Inbox.msf": b"", "z/1": BOX})
    held = 'test -e z/1.lock && grep -q ":$(stat -c %i p/.parentlock) " /proc/locks && : > held'
    with thunderbird_running("q"):
        run("convert", "--in-place", ".", status=75)
    assert [Path(each, "Inbox").read_bytes() for each in (LOCAL, "q/Mail")] == [NEW_BOX, BOX]
    run("undo", "p", "z", env=fault("renameat2", 0, held))
    assert os.path.exists("held")


def test_what_a_crash_leaves_of_the_lock_and_what_a_dry_run_does_not_make():
    write_profile()
    run("convert", "--dry-run", "p")
    assert sorted(os.listdir("p")) == ["Mail", "prefs.js"]
    os.symlink("127.0.1.1:1", "p/lock")
    assert "p/lock" in refused_in_place("p", 75)
    os.remove("p/lock")
    os.symlink("127.0.1.1:+1", "p/lock")
    if IS_ROOT:
        os.chown("p", NOBODY, NOBODY)
    assert convert("--in-place", "p")["changed"] == 2
    assert os.stat("p/.parentlock").st_uid == os.stat("p").st_uid


@pytest.mark.parametrize("folder, settings, word", [
    ("ImapMail/host", "", "server"), ("News/host", "", "server"),
    ("Mail/host", server("ews", "[ProfD]Mail/host", "directory-rel"), "server"),
    ("Mail/host", "", "Windows")])
def test_what_thunderbird_cannot_be_made_to_follow(folder, settings, word):
    write_profile({f"p/{folder}/INBOX": BOX, f"p/{folder}/INBOX.msf": INDEX}, settings)
    if word == "Windows":
        Path("p/parent.lock").touch()
    assert word in refused_in_place("p")
    assert (b"does not fit the copy" in run("convert", "p", "new").stderr) == (word == "server")


@pytest.mark.parametrize("mode", ["--in-place p", "p new"])
def test_the_index_of_an_mbox_follows_it(mode):
    write_profile()
    convert(*mode.split())
    path = f"{mode.split()[-1]}/Mail/Local Folders/Inbox.msf"
    size = f"{len(converted(1)):x}"
    assert changes(path, INDEX) == {"1:^80(^83": size, "2:^80(^82": f"{len(NEW_BOX) // 2}",
                                    "2:^80(^83": size, "1:^81(^86": f"{len(NEW_BOX):x}"}


@pytest.mark.parametrize("stale", [index((0, 9), size=1), index((3, 9)), b"SQLite format 3\0",
                                   INDEX + b"@$${2{@[1:^80(^84=0)"],
                         ids=["size", "offset", "format", "cut short"])
def test_an_index_that_is_wrong_is_not_made_to_look_right(stale):
    write_profile({f"{LOCAL}/Inbox": BOX, f"{LOCAL}/Inbox.msf": stale})
    convert("--in-place", "p")
    assert read_tree(LOCAL) == {"Inbox": NEW_BOX, "Inbox.msf": stale}


@pytest.mark.parametrize("fields, more, is_safe", [
    ("", "", True), ("", "[1:^80(^84=4)]", False), ("", "[1:^80(^84=4)][-1:^80]", True),
    ("Status: O\n", "[1:^80(^84=1)]", True), ("X-Mozilla-Status: 0005\n", "[1:^80(^84=5)]", True),
    ("X-Mozilla-Status: 0001\n", "[1:^80(^84=5)]", False), ("", "[1:^81(^88=9)]", False),
    ("X-Mozilla-Keys: $a b\n", "<(A1=\\$a $6\\\n2)(A2=$24a \\\nb)>[1:^80(^85^A2)]", True),
    ("X-Mozilla-Keys: $a\n", "@$${2{@[1:^80(^85=b)]@$$}2}@", False)])
def test_a_filter_replaces_an_mbox_only_if_a_new_index_loses_nothing(fields, more, is_safe):
    box = mbox([fields.encode() + message(1)])
    write_profile({"p/Inbox": box, "p/Inbox.msf": index((0, 9), size=len(box), more=more)})
    os.utime("p/Inbox", (10**9, 10**9))
    Path("other").write_bytes(box.replace(b"<URL:1>", b"<URL 1>"))
    if is_safe:
        run("-o", "p/Inbox", "other")
        assert Path("p/Inbox").read_bytes() == Path("other").read_bytes()
        assert os.stat("p/Inbox").st_mtime < 10**9 - 4000
    else:
        assert "compact" in refused("-o", "p/Inbox", "other")


@pytest.mark.parametrize("mode", ["--in-place p", "--in-place p/Feed/cur/1.eml", "p new"])
def test_thunderbirds_maildir_keeps_its_names_and_gets_the_sizes(mode):
    sizes = index(("1.eml", len(message(1))))
    write_profile({"p/Feed/cur/1.eml": message(1), "p/Feed/tmp/": None, "p/Feed.msf": sizes})
    convert(*mode.split())
    top = "new" if mode == "p new" else "p"
    assert read_tree(f"{top}/Feed") == {"cur/1.eml": converted(1)}
    assert changes(f"{top}/Feed.msf", sizes) == {"1:^80(^83": f"{len(converted(1)):x}"}
    assert "--in-place" in refused("-o", "p/Feed/cur/1.eml", "p/Feed/cur/1.eml")


@pytest.mark.parametrize("kind", FAULTS)
def test_no_fault_leaves_thunderbird_a_size_that_is_too_small(kind):
    def prepare():
        write_profile({"p/Feed/cur/1.eml": message(1), "p/Feed/tmp/": None, "p/Feed.msf": sizes})

    sizes = index(("1.eml", len(message(1))))
    for _ in at_every_call(prepare, ["convert", "--in-place", "--no-backup", "p"], CHANGES, **kind):
        size = int(changes("p/Feed.msf", sizes).get("1:^80(^83", f"{len(message(1)):x}"), 16)
        assert size >= os.path.getsize("p/Feed/cur/1.eml")


def test_a_copy_of_one_of_thunderbirds_maildirs_leaves_the_index_of_the_source_alone():
    sizes = index(("1.eml", len(message(1))))
    write_profile({"p/Feed/cur/1.eml": message(1), "p/Feed.msf": sizes})
    convert("p/Feed", "p/New")
    assert os.listdir("p/New/cur") == ["1.eml"] and Path("p/Feed.msf").read_bytes() == sizes
    Path("p/Feed.msf").write_bytes(sizes + b"@$${2{@")
    assert b"Repair Folder" in run("convert", "--in-place", "p/Feed", status=65).stderr
    Path("p/Feed/dovecot-uidlist").touch()
    assert "Dovecot" in refused_in_place("p/Feed")


@pytest.mark.parametrize("name, sign, program", [
    ("Inbox", "Inbox.ibex.index", "Evolution"), ("inbox", ".inbox.index", "KMail"),
    ("inbox", "inbox.nov", "some program"), ("inbox", ".inbox.marks", "some program"),
    ("In.mbx", "In.toc", "some program"), ("IN.MBX", "IN.TOC", "some program"),
    ("a.gz", "a.gz.idx", "some program")])
@pytest.mark.parametrize("content", [b"\0\1offsets", b""])
def test_an_index_that_cannot_follow(name, sign, program, content):
    write_tree("mail", {name: gzip.compress(BOX) if name == "a.gz" else BOX})
    convert("--in-place", "mail")
    Path("mail", sign).write_bytes(content or (b"1" if sign == "inbox.nov" else b""))
    assert sign in refused("undo", "mail")
    os.rename(f"mail/{sign}", "aside")
    run("undo", "mail")
    os.rename("aside", f"mail/{sign}")
    line = refused_in_place("mail")
    assert f"mail/{name}: " in line and sign in line and program in line
    refused("convert", "--in-place", "--format", "message", f"mail/{name}")
    refused("-o", f"mail/{name}", "/dev/null")
    assert b"does not fit the copy" in run("convert", "mail", "new").stderr


def test_mail_locks_and_folders_beside_an_mbox_are_no_index():
    write_tree("mail", {
        "inbox": BOX, "inbox.gz": gzip.compress(BOX), "inbox.2023": BOX, "inbox.2024": b"",
        "inbox.eml": message(1), "inbox.zip": b"PK\3\4", "inbox.orig": b"x", "inbox.d/a": b"x",
        "inbox.lock.1": b"x", "inbox.2023.lock": b"x", "inbox.old": NEW_BOX, "inbox.old.msf": b"x",
        "inbox.cut.gz": gzip.compress(b"x" * 99)[:-9], "inboxes.idx": b"x", "inbox-1.idx": b"x",
        "2023.mbox": BOX, "2023.txt": b"notes", "inbox.html": b"<p>"})
    os.symlink("gone", "mail/inbox.link")
    assert convert("--in-place", "mail/inbox", "mail/2023.mbox")["changed"] == 4


def test_a_store_in_which_nothing_changes_is_not_refused():
    write_tree("mail", {"inbox": NEW_BOX, "inbox.idx": b"x"})
    assert convert("--in-place", "mail")["messages"] == 2


@pytest.mark.parametrize("folder, sign, program", [
    ("cur/", "..cmeta", "Evolution"), ("cur/", ".nnmaildir/", "Gnus"), ("", ".overview", "Gnus")])
def test_a_folder_of_messages_is_refused_in_one_line(folder, sign, program):
    write_tree("mail", {sign: b"x", **{f"{folder}{number}": message(number) for number in (1, 2)}})
    assert program in refused_in_place("mail")
    assert convert("--in-place", "mail", status=65)["failed_files"] == 2


def test_claws_mail_and_sylpheed():
    """One test, as a socket is seen by all."""
    if re.search("claws-mail|sylpheed", Path("/proc/net/unix").read_text()):
        pytest.skip("one of them is running")
    files = {"1": message(1), ".claws_mark": b"m", ".claws_cache": b"c", ".claws_tags": b"t"}
    after = {"1": converted(1), ".claws_mark": b"m", ".claws_tags": b"t"}
    write_tree(".", {"claws-mail/": None, **{f"{top}/{name}": data for name, data in files.items()
                                             for top in ("mh", "imapcache/host")}})
    for path, program in [("claws-mail/0a", "Claws Mail"), ("sylpheed-0", "Sylpheed")]:
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(os.path.abspath(path))
            assert f"{program} is running" in refused_in_place("mh", 75)
    assert "server" in refused_in_place("imapcache")
    convert("mh", "new")
    assert read_tree("mh") == files
    convert("--in-place", "mh/1")
    assert read_tree("mh") == read_tree("new") == after


def keywords(top):
    """As Courier reads them: by the content of each message."""
    files = read_tree(f"{top}/courierimapkeywords")
    words, _, lines = files.pop(":list").decode().partition("\n\n")
    found = {name: [words.split()[int(each)] for each in numbers.split()]
             for name, _, numbers in (line.partition(":") for line in lines.splitlines())}
    for name in sorted(files):
        found[re.sub(r"^\.\d+\.", "", name)] = files[name].decode().split()
    messages = sorted(read_tree(f"{top}/cur").items())
    return [found.get(name.partition(":")[0], []) for name, _ in messages]


def write_courier():
    write_tree("m", {"tmp/": None, **{f"cur/{n}.h,S=70:2,S": message(n) for n in range(3)}})
    write_tree("m/courierimapkeywords", {
        ":list": b"a\nb\n\n0.h,S=70:0 1\n1.h,S=70:0", ".5.1.h,S=70": b"c\n", ".tmp.1": b""})


def test_couriers_keywords_follow_their_messages():
    write_courier()
    convert("m", "new")
    convert("--in-place", "m")
    assert keywords("m") == keywords("new") == [["a", "b"], ["c"], []]
    assert os.listdir("m/tmp") == [] and "0.h,S=79:2,S" in os.listdir("m/cur")
    os.remove("m/courierimapkeywords/.5.1.h,S=79")
    run("undo", "m")
    assert keywords("m") == [["a", "b"], ["a"], []]
    assert "Courier" in refused("-o", "m/cur/0.h,S=70:2,S", "m/cur/0.h,S=70:2,S")


@pytest.mark.parametrize("kind", FAULTS)
def test_couriers_keywords_survive_a_fault_at_every_step(kind):
    arguments = ["convert", "-j1", "--in-place", "--no-backup", "m"]
    for _ in at_every_call(write_courier, arguments, CHANGES, **kind):
        assert keywords("m") == [["a", "b"], ["c"], []]
        run(*arguments)
        assert keywords("m") == [["a", "b"], ["c"], []]


@pytest.mark.parametrize("name, new", [
    ("1.h,U=3+2,F", "1.h,U=3,S=79+2,F"), ("1.h;2,", "1.h,S=79;2,"), ("1.h,2,S", "1.h,S=79,2,S"),
    ("1.h,U=2=2,F", "1.h,S=79,U=2=2,F"), ("1.h\uf0222,S", "1.h,S=79\uf0222,S"),
    ("1.h,W=2,U=1", "1.h,W=84,U=1,S=79"), ("1.h+2,a:2,S", "1.h+2,a,S=79:2,S")])
def test_flags_after_any_delimiter(name, new):
    write_tree("m", {f"cur/{name}": message(1)})
    convert("--in-place", "m")
    assert os.listdir("m/cur") == [new]
