"""What view makes of the place where a message is stored."""

import base64
import os
import re
import stat
from pathlib import Path

import pytest
from harness import mbox, run, write_tree

LETTER = b"From: ann@example.org\nTo: bob@example.org\n\nHello\n"


def mode_of_page(*arguments, **options):
    before = os.umask(0o022)
    try:
        run("view", "-o", "page.html", *arguments, **options)
    finally:
        os.umask(before)
    mode = stat.S_IMODE(os.stat("page.html").st_mode)
    os.remove("page.html")
    return mode


@pytest.mark.parametrize(
    "folder, file, page", [(0o755, 0o644, 0o644), (0o755, 0o640, 0o600), (0o750, 0o644, 0o600)]
)
def test_a_page_is_private_unless_its_mail_is_public(folder, file, page):
    write_tree("mail", {"new/1": LETTER, "cur/": None, "tmp/": None})
    os.chmod("mail/new", 0o755)
    os.chmod("mail", folder)
    os.chmod("mail/new/1", file)
    os.symlink("mail/new/1", "link")
    assert [mode_of_page(path) for path in ("mail/new/1", "mail", "link")] == [page] * 3
    with open("link") as source:
        assert mode_of_page(stdin=source) == page
    assert mode_of_page(input=LETTER) == 0o600


def test_only_an_mbox_loses_a_quote_mark():
    stored = LETTER + b">From one\n>>From two\na >From three\n"
    sent = LETTER + b"From one\n>From two\na >From three\n"
    page = run("view", "--no-headers", input=mbox([stored])).stdout
    assert page == run("view", "--no-headers", "--format=message", input=sent + b"\n").stdout
    assert page != run("view", "--no-headers", input=stored + b"\n").stdout


def test_several_piped_messages_are_not_shown_as_one():
    box = mbox([LETTER, LETTER.replace(b"Hello", b"Goodbye")])
    assert b"several messages" in run("view", "--format=message", input=box, status=64).stderr
    assert b"Goodbye" in run("view", "--format=message", "--message=2", input=box).stdout


def write_partial():
    part = b"--%b\nContent-Disposition: attachment; filename=%b\nX-Apple-Content-Length: 9\n%b\n"
    text = (
        b"From: ann@example.org\nContent-Type: multipart/mixed; boundary=a\n\n--a\n\nHello\n"
        + part % (b"a", b"a.bin", b"Content-Transfer-Encoding: quoted-printable\n")
        + b"--a\nContent-Type: multipart/mixed; boundary=b\n\n"
        + part % (b"b", b"b.bin", b"")
        + b"--b--\n--a--\n"
    )
    write_tree(".", {"Messages/7.partial.emlx": b"%-10d\n%b" % (len(text), text)})
    return "Messages/7.partial.emlx"


def downloads(page):
    found = re.findall(rb'download="([^"]*)"[^>]*;base64,([^"]*)"', page)
    return {name.decode(): base64.b64decode(data) for name, data in found}


def test_apple_attachments_come_from_their_folders():
    files = {"2/a.bin": b"=41\n--a\n", "2/.DS_Store": b"x", "3.1/renamed.bin": b"\0\1"}
    write_tree("Attachments/7", files)
    page = run("view", "--strict", write_partial()).stdout
    assert downloads(page) == {"a.bin": b"=41\n--a\n", "b.bin": b"\0\1"}


@pytest.mark.parametrize("link", ["", "/7", "/7/2", "/7/2/a.bin"])
def test_no_link_is_followed_out_of_apples_folder(link):
    write_tree("elsewhere", {"7/2/a.bin": b"a secret"})
    Path(f"Attachments{link}").parent.mkdir(parents=True, exist_ok=True)
    os.symlink(Path(f"elsewhere{link}").resolve(), f"Attachments{link}")
    assert downloads(run("view", "--strict", write_partial(), status=65).stdout) == {}


def test_only_a_reader_of_one_part_forgives_an_unknown_charset():
    options = ["--charset=koi9", "--format=html"]
    done = run("view", "--to=text", *options, input="<p>café".encode())
    assert done.stdout.decode() == "café\n" and b"no known charset" in done.stderr
    run(*options, status=64)
    run("view", "--charset=koi9", input=LETTER, status=64)
