"""Compressed mail and Apple Mail's files are converted; what cannot be read is named."""

import os
import random
from pathlib import Path

import pytest
from harness import BASEMAIL, convert, converted, execute, links, mbox, message, meson_option
from harness import read_tree, run, write_tree

COMPRESSORS = ["gzip", "bzip2", "xz", "zstd"]
PROPERTIES = b'<?xml version="1.0"?>\n<plist version="1.0"><string><URL:g></string></plist>\n'
NOISE = random.Random(1).randbytes(600_000).hex("\n", 40).encode() + b"\n"


def pack(program, data):
    return execute(program, "-c", "-1", input=data).stdout


def unpack(program, data):
    return execute(program, "-dc", input=data).stdout


@pytest.mark.parametrize("program", COMPRESSORS)
def test_a_compressed_mbox_in_several_streams(program):
    # Only gzip is written in members, of a megabyte. The others just need several reads.
    noise = NOISE if program == "gzip" else NOISE[-200_000:]
    first, second = pack(program, mbox([message(1) + noise])), pack(program, mbox([message(2)]))
    data = first + second + bytes(512)
    write_tree("mail", {"box": data})
    assert [link["url"] for link in links("mail/box")] == ["http://a/1", "http://a/2"]
    convert("mail/box", "new")
    convert("--in-place", "mail")
    for made in (run(input=data).stdout, Path("new").read_bytes(), Path("mail/box").read_bytes()):
        assert unpack(program, made) == mbox([converted(1) + noise, converted(2)])
    run("undo", "mail")
    assert unpack(program, Path("mail/box").read_bytes()) == mbox([message(1) + noise, message(2)])


@pytest.mark.parametrize("mode", ["--in-place mail", "mail new"])
@pytest.mark.parametrize("program", COMPRESSORS)
def test_compressed_messages(program, mode):
    unchanged = {"M/cur/2,S=79:2,": pack(program, converted(2)), "notes.gz": pack(program, b"hi")}
    old = dict.fromkeys(["M/cur/1,S=67,W=72:2,", "a.eml.xz", "mh/1"], pack(program, message(1)))
    write_tree("mail", {**old, **unchanged})
    assert convert(*mode.split())["changed"] == 3
    found = read_tree(mode.split()[-1])
    assert {name: found.pop(name) for name in unchanged} == unchanged
    assert {name: unpack(program, data) for name, data in found.items()} == dict.fromkeys(
        ["M/cur/1,S=79,W=84:2,", "a.eml.xz", "mh/1"], converted(1)
    )


@pytest.mark.parametrize("program", COMPRESSORS)
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-3],
        lambda data: data + data[:1],
        lambda data: data[:-40] + bytes([data[-40] ^ 1]) + data[-39:],
    ],
    ids=["cut short", "cut after one stream", "a bit flipped"],
)
def test_damaged_compression_is_not_replaced(program, damage):
    data = damage(pack(program, mbox([message(1) + NOISE[:200_000]])))
    Path("box.mbox").write_bytes(data)
    for arguments in ("--in-place box.mbox", "--in-place .", "box.mbox new"):
        done = run("convert", *arguments.split(), status=65)
        assert f"the {program} data is damaged".encode() in done.stderr
    assert read_tree(".") == {"box.mbox": data}


@pytest.mark.parametrize("program", COMPRESSORS)
@pytest.mark.parametrize("trailer", [b"\n<!-- served -->\n", mbox([message(2) + NOISE[:99_000]])],
                         ids=["text", "mail"])
def test_bytes_after_the_end_are_named_and_kept(program, trailer):
    data = pack(program, mbox([message(1)])) + trailer
    Path("box").write_bytes(data)
    if program in ("xz", "zstd"):
        assert b"damaged" in run("convert", "--in-place", "box", status=65).stderr
        assert Path("box").read_bytes() == data
        return
    done = run("links", "--strict", ".", status=65 if b"From" in trailer else 0)
    assert b"http://a/1" in done.stdout and b"after the end" in done.stderr
    convert("--in-place", "box")
    for made in (run(input=data).stdout, Path("box").read_bytes()):
        assert made.endswith(trailer)
        assert unpack(program, made.removesuffix(trailer)) == mbox([converted(1)])


def test_a_stream_that_ends_just_before_the_end_of_a_read():
    first, second = (pack("gzip", mbox([message(number)])) for number in (1, 2))
    for padding in range(3):
        Path("box").write_bytes(first.ljust(65536 - padding, b"\0") + second)
        assert len(links("--strict", "box")) == 2


def test_skippable_frames_and_the_longest_window_of_zstd():
    data = pack("zstd", mbox([message(1)]))
    files = {f"{n}.x": bytes([0x50 + n]) + b"\x2a\x4d\x18\1\0\0\0x" + data for n in range(16)}
    files["long"] = execute("zstd", "--long=31", input=mbox([message(1)])).stdout
    write_tree("mail", files)
    assert len(links("--strict", "mail")) == 17


@pytest.mark.parametrize("cause, data", [
    ("damaged", lambda: pack("zstd", mbox([message(1)]))[:-20]),
    ("memory", lambda: b"\x28\xb5\x2f\xfd\0\xf8\1\0\0")])
def test_a_compressed_file_that_may_be_mail_is_named_with_the_cause(cause, data):
    write_tree("mail", {"2026.txt.zst": data()})
    assert cause in run("links", "--strict", "mail", status=65).stderr.decode()
    assert cause in run("convert", "mail", "new").stderr.decode()
    assert read_tree("new") == read_tree("mail")


@pytest.mark.skipif(meson_option("b_sanitize") != "none", reason="sanitizers load libraries")
def test_plain_mail_loads_no_library_but_glib_and_what_that_needs():
    log = execute(BASEMAIL, input=message(1), env={"LD_DEBUG": "files"}).stderr.decode()
    loaded = {line.split("file=")[1].split(".")[0] for line in log.splitlines() if "file=" in line}
    assert "libglib-2" in loaded
    assert loaded <= {"libglib-2", "libc", "libm", "libpcre2-8", "libatomic"}


@pytest.mark.parametrize("count", [b"%-10d\n", b"%d\n"])
@pytest.mark.parametrize("filler", [2, 40_000])
def test_apple_mail(count, filler):
    def files(make):
        data = make(1, filler=filler)
        framed = count % len(data) + data + PROPERTIES
        return {"Messages/7.emlx": framed, "Messages/8.partial.emlx": framed}

    write_tree("in.mbox", files(message))
    assert run(input=files(message)["Messages/7.emlx"]).stdout in files(converted).values()
    assert [link["url"] for link in links("in.mbox")] == ["http://a/1"] * 2
    convert("in.mbox", "out.mbox")
    convert("--in-place", "in.mbox")
    assert read_tree("in.mbox") == read_tree("out.mbox") == files(converted)
    run("undo", "in.mbox")
    assert read_tree("in.mbox") == files(message)


def make_tar(*options):
    Path("m").write_bytes(message(1))
    return execute("tar", "-c", *options, "m").stdout


@pytest.mark.parametrize(
    "name, make, word",
    [
        ("box", lambda: b"\1\1\1\1\n" + message(1) + b"\1\1\1\1\n", "MMDF"),
        ("RMAIL", lambda: b"BABYL OPTIONS: -*- rmail -*-\n\x1f\x0c\n" + message(1), "Babyl"),
        ("a.zip", lambda: b"PK\3\4" + message(1), "zip"),
        ("a.tar", make_tar, "tar"),
        ("a.tgz", lambda: make_tar("-z", "--format=posix"), "tar"),
        ("a.gz.gz", lambda: pack("gzip", pack("gzip", message(1))), "twice"),
        ("a.pst", lambda: b"!BDN", "Outlook"),
        ("a.MSG", lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Outlook"),
        ("Inbox", lambda: mbox([message(1)]).decode().encode("utf-16"), "UTF-16"),
        ("1.emlx", lambda: b"20        \n" + message(1) + PROPERTIES, "wrong byte count"),
    ],
)
def test_mail_that_cannot_be_read_never_looks_like_success(name, make, word):
    data, path = make(), f"mail/{name}"
    write_tree("mail", {name: data})
    for arguments in ("links {}", "convert {} new", "convert --in-place {}", "-o new {}", "{}"):
        done = run(*arguments.format(path).split(), status=65)
        assert word in done.stderr.decode() and not os.path.exists("new")
    assert done.stdout == data
    assert word in run("convert", "mail", "new").stderr.decode()
    assert convert("--strict", "--in-place", "mail", status=65)["skipped_files"] == 1
    assert read_tree("new") == read_tree("mail") == {name: data}


@pytest.mark.parametrize("data", [message(1).replace(b"\n", b"\r"), b"PK\3\4", b"!BDN"])
def test_at_delivery_it_passes_through_with_one_line(data):
    done = run("--format", "message", input=data)
    assert done.stdout == data and done.stderr.count(b"\n") == 1
    assert run("--format", "message", "--strict", input=data, status=65).stdout == data
    assert run(input=data, status=65).stdout == data


def test_documents_are_not_taken_for_mail_that_cannot_be_read():
    write_tree("mail", {"a.docx": b"PK\3\4", "notes.txt": "notes".encode("utf-16")})
    assert convert("--strict", "--dry-run", "mail")["skipped_files"] == 2


def test_a_cyrus_spool():
    files = {"spool/cyrus.header": b"", "spool/1.": message(1), "spool/2": message(2)}
    write_tree("mail", files)
    for path in ("mail/spool", "mail/spool/1."):
        assert b"Cyrus" in run("convert", "--in-place", path, status=65).stderr
    assert b"Cyrus" in run("convert", "--strict", "mail", "new", status=65).stderr
    assert read_tree("new") == read_tree("mail") == files
