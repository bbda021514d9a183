"""Nothing is lost when a run is killed, a call fails, or another program is at work."""

import errno
import fcntl
import os
import re
import resource
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import BASEMAIL, CHANGES, FROM, at_every_call, convert, converted, execute, fault
from harness import maildir_files, mbox, message, read_tree, run, write_maildir, write_tree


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
    hidden = re.compile(r"\.basemail-|\.lock|\.lk")
    return sorted((name.split(",")[0], files[name]) for name in files if not hidden.search(name))


def assert_each_is_whole():
    found = by_identity(read_tree("mail"))
    choices = zip(found, by_identity(OLD), by_identity(NEW), strict=True)
    assert all(each in (old, new) for each, old, new in choices)


@pytest.mark.parametrize("backup", [[], ["--no-backup"]], ids=["backup", "no backup"])
@pytest.mark.parametrize("kind", FAULTS)
def test_in_place_survives_a_fault_at_every_step(kind, backup):
    arguments = ["convert", "-j1", "--in-place", *backup, "mail"]
    for done in at_every_call(prepare, arguments, CHANGES, **FAULTS[kind]):
        assert_each_is_whole()
        assert done.returncode != 0 or by_identity(read_tree("mail")) == by_identity(NEW)
        run(*arguments)
        left = {name: data for name, data in read_tree("mail").items() if ".lk" not in name}
        assert left == NEW
        assert backup or set(read_tree("mail.orig").values()) == set(OLD.values())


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
@pytest.mark.parametrize("arguments", ["mail/box", "links mail", "convert --in-place mail"])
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
    arguments = ["-o", "mail/box", "mail/box"]
    for done in at_every_call(prepare, arguments, CHANGES, error=errno.EIO):
        assert done.returncode != 0 and read_tree("mail") in (OLD, {**OLD, "box": NEW_BOX})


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


@pytest.mark.parametrize("call, error", [("renameat2", errno.EINVAL), ("linkat", errno.EPERM)])
def test_a_simpler_file_system(call, error):
    prepare()
    convert("--in-place", "mail", env=fault(call, error=error))
    assert read_tree("mail") == NEW and read_tree("mail.orig") == OLD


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


def test_a_delivery_that_ignores_the_locks_is_not_overwritten():
    write_tree(".", {"box": OLD_BOX, "late": mbox([message(9)])})
    run("convert", "--in-place", "box", env=fault("fsync", 1, "cat late >> box"), status=75)
    assert Path("box").read_bytes() == OLD_BOX + mbox([message(9)])


def deliver_after_the_swap(environment=None):
    """As an agent does that opened the mbox and has been waiting for its lock."""
    Path("box").write_bytes(OLD_BOX)
    with ThreadPoolExecutor() as pool:
        with open("box", "ab") as old:
            arguments = ["convert", "-j1", "--in-place", "--no-backup", "box"]
            running = pool.submit(run, *arguments, env=environment, status=None)
            while os.fstat(old.fileno()).st_nlink > 0 and not running.done():
                time.sleep(0.01)
            fcntl.lockf(old, fcntl.LOCK_EX)
            old.write(mbox([message(9)]))
        return running.result().returncode


def test_a_delivery_into_the_replaced_file_is_carried_over():
    assert deliver_after_the_swap() == 0
    assert read_tree(".") == {"box": NEW_BOX + mbox([converted(9)])}


def test_such_a_delivery_is_kept_even_if_that_fails():
    assert deliver_after_the_swap(fault("fsync", 3, error=errno.EIO)) == 75
    assert Path("box").read_bytes().startswith(NEW_BOX)
    assert Path("box.orig").read_bytes() == OLD_BOX + mbox([message(9)])


def test_each_kind_of_lock_is_respected():
    write_tree(".", {name: OLD_BOX for name in ("dot", "fcntl", "flock")})
    Path("dot.lock").write_text(f"{os.getpid()}\n")
    with open("fcntl", "ab") as first, open("flock", "ab") as second, ThreadPoolExecutor(4) as pool:
        fcntl.lockf(first, fcntl.LOCK_EX)
        fcntl.flock(second, fcntl.LOCK_EX)
        commands = ["--in-place dot", "--in-place fcntl", "--in-place flock", "fcntl new"]
        for done in pool.map(lambda each: run("convert", *each.split(), status=75), commands):
            assert b"locked by another program" in done.stderr
    assert set(read_tree(".").values()) == {OLD_BOX, b"%d\n" % os.getpid()}


def test_each_kind_of_lock_is_held_and_a_second_copy_is_turned_away():
    Path("box").write_bytes(OLD_BOX)
    stopping = {**os.environ, **fault("fsync", 1, "kill -STOP $PPID")}
    for arguments in (["--in-place", "box"], ["box.orig", "new"]):
        with subprocess.Popen([BASEMAIL, "convert", "-q", *arguments], env=stopping) as process:
            os.waitpid(process.pid, os.WUNTRACED)
            try:
                if "new" in arguments:
                    assert b"another basemail" in run("convert", *arguments, status=75).stderr
                    continue
                assert os.path.exists("box.lock")
                for lock in (fcntl.lockf, fcntl.flock):
                    with open("box", "ab") as file, pytest.raises(BlockingIOError):
                        lock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            finally:
                process.send_signal(signal.SIGCONT)
    assert read_tree(".") == {"box": NEW_BOX, "box.orig": OLD_BOX, "new": NEW_BOX}


@pytest.mark.parametrize(
    "agent, recipe",
    [(["procmail", "-m"], "LOCKSLEEP=1\n:0:\nbox\n"), (["maildrop"], 'LOCKSLEEP=1\nto "./box"\n')],
    ids=["procmail", "maildrop"],
)
def test_mail_that_arrives_during_conversions(agent, recipe):
    def deliver():
        for number in range(100, 140):
            execute(*agent, "./recipe", input=FROM + message(number))

    Path("recipe").write_text(recipe)
    os.chmod("recipe", 0o600)
    Path("box").write_bytes(OLD_BOX * 5)
    with ThreadPoolExecutor() as pool:
        delivering = pool.submit(deliver)
        while not delivering.done():
            convert("--in-place", "--no-backup", "box")
        delivering.result()
    convert("--in-place", "--no-backup", "box")
    data = Path("box").read_bytes()
    assert data.startswith(NEW_BOX * 5)
    assert [data.count(converted(number)) for number in range(100, 140)] == [1] * 40
