"""basemail [rewrite], and the command line that all commands share."""

import os
import stat
from pathlib import Path

import pytest
from harness import FROM, NEWSLETTER, ORIGINAL, REWRITTEN, SAMPLES, links, mbox, message, run
from harness import converted, execute, leaves

INPUTS = [path for path in sorted((SAMPLES / "messages").iterdir()) if path.suffix != ".expected"]
TOO_DEEP = b"Base: <URL:http://a/>\nX-URL: g\n" + b"Content-Type: message/rfc822\n\n" * 101
DAMAGED = b"Base: <URL:http://a/>\nContent-Transfer-Encoding: base64\n\nPFVSTDpnPg==\nPFVS\n"


@pytest.mark.parametrize("path", INPUTS, ids=lambda path: path.name)
def test_sample(path):
    expected = path.with_suffix(".expected").read_bytes()
    done = run(path)
    assert (done.stdout, done.stderr) == (expected, b"")
    assert run("rewrite", "-", input=expected).stdout == expected


def test_promises_hold_under_any_base(mail_files):
    for path in mail_files:
        data = path.read_bytes()
        base = ["--base", "http://example.org/a/b"]
        output = run(*base, path).stdout
        before, after = links(*base, input=data), links(*base, input=output)
        assert run(*base, input=output).stdout == output, path
        assert all(link["action"] == "absolute" or link["reason"] for link in after), path
        if output != data:
            pairs = list(zip(leaves(data), leaves(output), strict=True))
            edited = {link["part"] for link in before if link["action"] == "resolved"}
            assert all(old[0] == new[0] for old, new in pairs), path
            assert sum(old != new for old, new in pairs) <= len(edited), path
        if not any(link["base"] for link in links(input=data)):
            assert run(path).stdout == data, path


@pytest.mark.parametrize(
    "arguments, data, expected",
    [
        ("--format=HTML --base http://a/", b"<a href=g>", b"<a href=http://a/g>"),
        ("--format css --base http://a/", b"a{b:url(g)}", b"a{b:url(http://a/g)}"),
        ("--format text --base http://a/", b"<URL:g>", b"<URL:http://a/g>"),
        ("--format html --strip-base", b"<base href=http://a/><a href=g>",
         b"<base><a href=http://a/g>"),
        ("--base-header U --header V", b"U: http://a/\nV: g\n", b"U: http://a/\nV: http://a/g\n"),
        ("--allow-scheme x --base x://a/", b"X-URL: g\n", b"X-URL: x://a/g\n"),
        ("--rules rfc3986 --base http://a/", b"X-URL: ../g\n", b"X-URL: http://a/g\n"),
        ("--no-keep-dkim --keep-dkim --base http://a/", b"DKIM-Signature: v\nX-URL: g\n", None),
        ("--keep-dkim --no-keep-dkim --base http://a/", b"DKIM-Signature: v\nX-URL: g\n",
         b"DKIM-Signature: v\nX-URL: http://a/g\n"),
        ("--attachments --base http://a/", b"Content-Disposition: attachment\n\n<URL:g>",
         b"Content-Disposition: attachment\n\n<URL:http://a/g>"),
        ("--format mbox", b"A: b\n\n" + mbox([message(1)]), b"A: b\n\n" + mbox([converted(1)])),
        ("--format message", FROM + b"A: b\n\n" + mbox([message(1)]), None),
    ],
)
def test_option(arguments, data, expected):
    assert run(*arguments.split(), input=data).stdout == (expected or data)


@pytest.mark.parametrize(
    "arguments, status, named",
    [
        ("--bsae x", 64, "--bsae"),
        ("lnks", 64, "did you mean 'links'"),
        ("covnert a b", 64, "did you mean 'convert'"),
        ("frobnicate a", 64, "no command 'frobnicate'"),
        ("-q links", 64, "goes before the options"),
        ("a.eml b.eml", 64, "b.eml"),
        ("--rules 1808", 64, "'1808'"),
        ("--format eml", 64, "'eml'"),
        ("-j0", 64, "1 or more"),
        ("--base example.org", 64, "example.org"),
        ("--allow-scheme data", 64, "never allowed"),
        ("links --in-place", 64, "--in-place"),
        ("convert a", 64, "SOURCE and DEST"),
        ("convert --dry-run", 64, "PATH"),
        ("convert --no-backup a b", 64, "--in-place"),
        ("convert --backup-dir d a b", 64, "--in-place"),
        ("convert --in-place --no-backup --backup-dir d a", 64, "not both"),
        ("undo - a", 64, "standard input"),
        ("--base", 64, "--base takes URL"),
        ("--strict=no", 64, "--strict takes no value"),
        ("-vx", 64, "-x"),
        ("resolve", 64, "BASE"),
        ("parse", 64, "URL"),
        ("resolve mailto:a g", 65, "mailto:a"),
        ("missing.eml", 66, "missing.eml"),
        ("-- -missing", 66, "-missing"),
        (".", 66, "convert"),
        ("links missing", 66, "missing"),
        ("convert missing new", 66, "missing"),
        ("convert --in-place missing", 66, "missing"),
        ("-o missing/out", 73, "missing/out"),
        ("-o .", 73, "directory"),
        ("convert - missing/out", 73, "missing/out"),
    ],
)
def test_mistake(arguments, status, named):
    done = run(*arguments.split(), status=status)
    assert named in done.stderr.decode() and done.stdout == b""


@pytest.mark.parametrize("command", ["", "links", "explain", "convert", "undo", "resolve", "parse"])
def test_help_has_examples(command):
    text = run(*command.split(), "--help").stdout.decode("ascii")
    assert f"Examples:\n  basemail {command}" in text


def test_help_opens_with_the_commands():
    first, second, *_ = run("--help").stdout.decode().splitlines()
    assert first.startswith("Commands") and second.split()[0] == "view"


def test_an_option_without_effect_is_accepted_but_not_offered():
    assert b"dkim" not in run("links", "--help").stdout
    assert b"--no-keep-dkim" in run("convert", "--help").stdout
    done = run("links", "--no-keep-dkim", "--strip-base", input=message(1))
    assert done.stdout == b"http://a/1\n"


def test_a_refused_message_passes_through_and_is_named():
    data = mbox([message(1), TOO_DEEP, message(3)])
    done = run(input=data)
    assert done.stdout == mbox([converted(1), TOO_DEEP, converted(3)])
    assert done.stderr == (
        b"basemail: -: message 2 left as it is: past the nesting limit of 100 levels\n"
    )
    assert run("--strict", input=data, status=65).stdout == done.stdout
    assert run("-q", input=data).stderr == b""


def test_damage_is_an_error_only_if_strict():
    assert run(input=DAMAGED).stderr == b""
    assert run("--strict", input=DAMAGED, status=65).stdout == DAMAGED
    assert b"1 encoding: " in run("-v", input=DAMAGED).stderr


def test_output_replaces_its_own_input_through_a_link():
    Path("m").write_bytes(ORIGINAL)
    os.chmod("m", 0o640)
    os.symlink("m", "link")
    run("-o", "link", "m")
    assert Path("m").read_bytes() == REWRITTEN and os.path.islink("link")
    assert stat.S_IMODE(os.stat("m").st_mode) == 0o640
    assert sorted(os.listdir()) == ["link", "m"]


def test_output_is_as_private_as_the_input():
    Path("m").write_bytes(ORIGINAL)
    os.chmod("m", 0o600)
    run("-o", "new", "m")
    assert stat.S_IMODE(os.stat("new").st_mode) == 0o600


def test_output_goes_through_a_descriptor_a_pipe_and_a_dangling_link():
    os.symlink("/proc/self/fd/1", "descriptor")
    assert run("-o", "descriptor", NEWSLETTER).stdout == REWRITTEN
    Path("all").write_bytes(b"earlier\n")
    with open("all", "ab") as appended:
        run("-o", "descriptor", NEWSLETTER, stdout=appended)
    assert Path("all").read_bytes() == b"earlier\n" + REWRITTEN

    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        run("-o", "pipe", NEWSLETTER)
        assert pipe.read() == REWRITTEN

    os.mkdir("folder")
    os.symlink("../nowhere", "folder/dangling")
    run("-o", "folder/dangling", NEWSLETTER)
    assert Path("nowhere").read_bytes() == REWRITTEN and os.path.islink("folder/dangling")


@pytest.mark.parametrize(
    "arguments", ["box", "<box", "-o descriptor box", "links box", "explain .", "undo <box"]
)
def test_output_that_is_the_input_is_refused(arguments):
    Path("box").write_bytes(mbox([message(1)]))
    os.symlink("/proc/self/fd/1", "descriptor")
    done = execute("sh", "-c", f"basemail {arguments} >>box", status=73)
    assert b"is the input" in done.stderr and Path("box").read_bytes() == mbox([message(1)])


def test_the_value_of_an_option_may_look_like_an_option():
    run("-o", "-j1.eml", NEWSLETTER)
    assert os.listdir() == ["-j1.eml"]


@pytest.mark.parametrize("arguments", ["box", "convert box new", "convert --in-place box box"])
def test_links_kept_for_dkim_are_mentioned_once_unless_that_was_chosen(arguments):
    def mentions(*more):
        Path("new").unlink(missing_ok=True)
        return run(*arguments.split(), *more).stderr.count(b"--no-keep-dkim rewrites")

    Path("box").write_bytes(mbox([b"DKIM-Signature: v=1\n" + message(1)] * 3))
    assert [mentions(), mentions("-q"), mentions("--keep-dkim")] == [1, 0, 0]
    Path("box").write_bytes(mbox([b"DKIM-Signature: v=1\n\n<URL:g>\n"]))
    assert mentions() == 0


@pytest.mark.parametrize("jobs", ["-j1", "-j2", "-j7"])
def test_order_does_not_depend_on_threads_or_on_how_input_arrives(jobs):
    sizes = [200_000 if number == 900 else number % 50 for number in range(9000)]
    data = mbox(message(number, filler=size) for number, size in enumerate(sizes))
    expected = mbox(converted(number, size) for number, size in enumerate(sizes))
    Path("box").write_bytes(data)
    assert run(jobs, "box").stdout == expected
    assert run(jobs, input=data).stdout == expected


def test_input_that_the_shell_has_partly_read():
    Path("m").write_bytes(b"used" + message(1, filler=100_000))
    with open("m", "rb", buffering=0) as file:
        file.read(4)
        assert run(stdin=file).stdout == converted(1, 100_000)


@pytest.mark.parametrize("locale", ["C", "C.UTF-8", "tr_TR.ISO-8859-9"])
@pytest.mark.parametrize("data", [ORIGINAL, mbox([ORIGINAL])], ids=["message", "mbox"])
def test_files_as_people_save_them(data, locale):
    name = "Boîte de réception." + ("MBOX" if data.startswith(FROM) else "EML")
    expected = run("links", NEWSLETTER).stdout
    for saved in (b"\xef\xbb\xbf" + data, data.replace(b"\n", b"\r\n"), b"\n\r\n" + data):
        Path(name).write_bytes(saved)
        assert run("links", name, env={"LC_ALL": locale}).stdout == expected
        assert run("links", ".", env={"LC_ALL": locale}).stdout == expected


@pytest.mark.parametrize("excess", [0, 1, 3_000_000])
def test_the_size_limit_in_an_mbox(excess):
    def write(path, first, last, size):
        with open(path, "wb") as file:
            file.write(FROM + first)
            file.seek(size - 1)
            file.write(b"\n" + mbox([last]))

    size = 2**30 + excess
    first = message(1) if excess else converted(1)
    write("box", message(1), message(2), size)
    write("expected", first, converted(2), size + len(first) - len(message(1)))
    done = execute("sh", "-c", "basemail -j1 box | cmp - expected")
    assert (b"message 1 left as it is: past the message size" in done.stderr) == (excess > 0)
