"""Nothing is lost when a run is killed, a call fails, or a client renames messages."""

import errno
import os
import re
import resource
import signal
from pathlib import Path

import pytest
from harness import BASEMAIL, CHANGES, at_every_call, convert, converted, execute, fault
from harness import maildir_files, mbox, message, meson_option, read_tree, run, write_maildir
from harness import write_tree


def archive(make):
    maildir = {f"dir/{name}": data for name, data in maildir_files(make, 2).items()}
    return {"box": mbox(make(number, filler=9000) for number in range(3)), **maildir}


OLD, NEW = archive(message), archive(converted)
OLD_BOX, NEW_BOX = OLD["box"], NEW["box"]
FAULTS = {"killed": {"command": "kill -KILL $PPID"}, "disk full": {"error": errno.ENOSPC}}


def prepare():
    write_tree("mail", {**OLD, "dir/tmp/": None})


def by_identity(files):
    """Pairs of what a reader takes for a message's name, and its content."""
    hidden = re.compile(r"\.basemail-|\.lock")
    return sorted((name.split(",")[0], files[name]) for name in files if not hidden.search(name))


def assert_each_is_whole():
    found = by_identity(read_tree("mail"))
    choices = zip(found, by_identity(OLD), by_identity(NEW), strict=True)
    assert all(each in (old, new) for each, old, new in choices)
    # No cache can have seen the other content under this name.
    assert all({**OLD, **NEW}.get(name, data) == data for name, data in read_tree("mail").items()
               if name != "box")


@pytest.mark.parametrize("backup", ["--backup-dir=kept", "--no-backup"])
@pytest.mark.parametrize("kind", FAULTS)
def test_in_place_survives_a_fault_at_every_step(kind, backup):
    arguments = ["convert", "-j1", "--in-place", backup, "mail"]
    for done in at_every_call(prepare, arguments, CHANGES, **FAULTS[kind]):
        assert_each_is_whole()
        assert done.returncode != 0 or by_identity(read_tree("mail")) == by_identity(NEW)
        run(*arguments)
        assert read_tree("mail") == NEW
        if backup != "--no-backup":
            run("undo", backup, "mail")
            assert read_tree("mail") == OLD


@pytest.mark.parametrize("kind", FAULTS)
def test_undo_survives_a_fault_at_every_step(kind):
    def prepare_converted():
        prepare()
        convert("--in-place", "--backup-dir=kept", "mail")

    arguments = ["undo", "-j1", "--backup-dir=kept", "mail"]
    for done in at_every_call(prepare_converted, arguments, CHANGES, **FAULTS[kind]):
        assert_each_is_whole()
        assert done.returncode != 0 or by_identity(read_tree("mail")) == by_identity(OLD)
        run(*arguments)
        assert read_tree("mail") == OLD


@pytest.mark.parametrize("kind", FAULTS)
def test_the_filter_gives_nothing_out_that_it_cannot_undo(kind):
    arguments = ["--backup-dir=kept", "m"]
    for done in at_every_call(
        lambda: Path("m").write_bytes(message(1)), arguments, CHANGES, **FAULTS[kind]
    ):
        assert done.returncode in (75, -signal.SIGKILL) and done.stdout == b""
        assert run("undo", "--backup-dir=kept", input=run(*arguments).stdout).stdout == message(1)


@pytest.mark.parametrize("source", ["mail", "mail/box"])
@pytest.mark.parametrize("kind", FAULTS)
def test_a_copy_appears_whole_or_not_at_all(kind, source):
    def read_copy():
        return read_tree("new") if source == "mail" else {**NEW, "box": Path("new").read_bytes()}

    arguments = ["convert", "-j1", source, "new"]
    for done in at_every_call(prepare, arguments, CHANGES, **FAULTS[kind]):
        assert done.returncode != 0
        if not os.path.exists("new"):
            run(*arguments)
        assert read_copy() == NEW and read_tree("mail") == OLD
        assert sorted(os.listdir()) == ["mail", "new"]


@pytest.mark.parametrize("mode", ["--in-place --no-backup mail", "mail new"])
def test_an_interrupted_run_leaves_no_lock_or_temporary_file(mode):
    arguments = ["convert", "-j1", *mode.split()]
    for done in at_every_call(prepare, arguments, CHANGES, "kill -TERM $PPID"):
        assert done.returncode == -signal.SIGTERM
        assert_each_is_whole()
        assert len(read_tree("mail")) == len(OLD)
        assert os.listdir() == ["mail"] or read_tree("new") == NEW


@pytest.mark.parametrize(
    "calls, error",
    [("read", errno.EIO), ("write", errno.ENOSPC), ("g_try_realloc", errno.ENOMEM)],
)
@pytest.mark.parametrize(
    "arguments", ["mail/box", "links mail", "convert --in-place --backup-dir=kept mail"]
)
def test_status_0_means_that_all_was_done(arguments, calls, error):
    arguments = [*arguments.split(), "-j1"]
    prepare()
    expected = run(*arguments).stdout
    for done in at_every_call(prepare, arguments, calls, error=error):
        assert_each_is_whole()
        assert done.returncode in (0, 75)
        if done.returncode == 0:
            assert done.stdout == expected
            assert read_tree("mail") == (NEW if "convert" in arguments else OLD)


def test_output_is_replaced_whole_or_not_at_all():
    files = {"box": OLD_BOX, "out": b"earlier"}
    arguments = ["-o", "out", "box"]
    for done in at_every_call(lambda: write_tree(".", files), arguments, CHANGES, error=errno.EIO):
        assert done.returncode != 0 and read_tree(".") in (files, {**files, "out": NEW_BOX})


def test_a_failed_close_is_a_failure():
    run(input=message(1), env=fault("close", error=errno.EDQUOT), status=75)


def test_short_and_interrupted_reads_and_writes():
    assert run(input=OLD_BOX, env=fault(FAULT_DRIBBLE="1")).stdout == NEW_BOX


def test_a_closed_pipe_a_full_device_and_a_closed_stream():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as closed, open("/dev/full", "wb") as full:
        run(input=OLD_BOX, stdout=closed, status=75)
        for arguments in ("", "links", "explain", "resolve http://a/", "parse g", "--version"):
            run(*arguments.split(), input=message(1), stdout=full, status=75)
    execute("sh", "-c", '"$0" >&-', BASEMAIL, input=message(1), status=75)


@pytest.mark.parametrize("arguments", ["--in-place mail/box", "mail new"])
def test_a_file_size_limit(arguments):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    prepare()
    run("convert", *arguments.split(), preexec_fn=limit, status=75)
    assert read_tree(".") == {f"mail/{name}": data for name, data in OLD.items()}


@pytest.mark.parametrize("arguments", ["-j1 box", "convert -j1 box new"])
def test_a_file_that_shrinks_while_it_is_read(arguments):
    Path("box").write_bytes(OLD_BOX * 20)
    done = run(*arguments.split(), env=fault("write", 1, "truncate -s 2000000 box"), status=75)
    assert b"shrank" in done.stderr and not os.path.exists("new")


def test_a_file_that_shrinks_while_its_links_are_listed():
    message = b"From a@example.org Fri Jan  1 00:00:00 2027\nTo: a@example.org\n\nhttp://a/\n\n"
    Path("box").write_bytes(message * 50_000)
    shrink = fault("write", 1, "truncate -s 2000000 box")
    assert b"shrank" in run("links", "--json", "-j1", "box", env=shrink, status=75).stderr


@pytest.mark.parametrize("call, error", [("renameat2", errno.EINVAL), ("linkat", errno.EPERM)])
def test_a_simpler_file_system(call, error):
    prepare()
    convert("--in-place", "mail", env=fault(call, error=error))
    assert read_tree("mail") == NEW


@pytest.mark.parametrize("rename", ["mv $old $new", "ln $old $new && rm $old"])
@pytest.mark.parametrize("mode", ["--in-place mail", "mail new"])
def test_a_message_that_a_client_renames_is_neither_lost_nor_doubled(mode, rename):
    client = (
        "for old in mail/cur/* mail/new/*; do name=${old##*/}; new=mail/cur/${name%:*}:2,T; "
        f"{rename}; done"
    )
    arguments = ["convert", "-j1", *mode.split()]
    calls = CHANGES + " read"
    for done in at_every_call(lambda: write_maildir("mail", 3), arguments, calls, client):
        files = read_tree(arguments[-1])
        assert done.returncode == 0
        assert sorted(files.values()) == [converted(number) for number in range(3)]
        assert all(f",S={len(data)}," in name for name, data in files.items())
        assert all(name.endswith(":2,T") for name in read_tree("mail"))


def test_a_file_that_takes_the_name_of_another_at_the_last_moment_stays():
    """As when an MH client renumbers its messages."""
    write_tree("mh", {"1": message(1), "other": b"another message"})
    renumber = fault("renameat2", 1, "mv mh/1 mh/9 && mv mh/other mh/1")
    run("convert", "--in-place", "mh/1", env=renumber, status=75)
    assert read_tree("mh") == {"1": b"another message", "9": message(1)}


@pytest.mark.skipif(meson_option("b_sanitize") != "none", reason="sanitizers need address space")
@pytest.mark.parametrize("arguments", ["-j8 box", "links -j8 box", "convert -j8 box.gz new"])
def test_too_little_memory_is_status_75(arguments):
    Path("box").write_bytes(mbox(message(number, filler=1000) for number in range(300)))
    execute("gzip", "-1", "-k", "box")
    expected = run(*arguments.split()).stdout
    statuses = set()
    for kibibytes in [*range(5000, 7000, 50), *range(7000, 60_000, 1100)]:
        Path("new").unlink(missing_ok=True)
        limited = ["sh", "-c", f'ulimit -v {kibibytes}; exec basemail "$@"', "sh"]
        # Below some limit the loader fails, or GLib's constructor aborts, before basemail begins.
        if not statuses and execute(*limited, "--version", status=None).returncode != 0:
            continue
        done = execute(*limited, *arguments.split(), status=None)
        assert done.returncode == 75 or (done.returncode, done.stdout) == (0, expected)
        statuses.add(done.returncode)
    assert {0, 75} <= statuses
