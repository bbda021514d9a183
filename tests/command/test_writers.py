"""An mbox that other programs lock, hold open and deliver to while it is being replaced."""

import errno
import fcntl
import itertools
import os
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from harness import BASEMAIL, CHANGES, FROM, convert, converted, execute, fault, mbox, message
from harness import read_tree, run, write_tree

OLD, NEW = mbox(map(message, range(3))), mbox(map(converted, range(3)))
LATE = mbox([b"Subject: late\n\nThis came meanwhile.\n"])
IN_PLACE = ["convert", "-q", "-j1", "--in-place", "--no-backup"]
NO_SUCH_PROCESS = 2**22 + 1
HOST = socket.gethostname()
# The dot-lock is linked, so the new mbox is put beside the old one and then exchanged with it.
EXCHANGE = ("renameat2", 2)


@contextmanager
def stopped_at(calls, at, *arguments):
    """Gives a run that stands still before that call, or None if it made fewer."""
    environment = {**os.environ, **fault(calls, at, "kill -STOP $PPID")}
    with subprocess.Popen([BASEMAIL, *arguments], env=environment) as process:
        found = os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        try:
            yield process if found.si_code == os.CLD_STOPPED else None
        finally:
            process.send_signal(signal.SIGCONT)


def deliver(file, data=LATE):
    with file:
        fcntl.lockf(file, fcntl.LOCK_EX)
        file.write(data)


def test_a_delivery_that_ignores_the_locks_is_not_overwritten():
    write_tree(".", {"box": OLD, "late": LATE})
    run(*IN_PLACE, "box", env=fault("fsync", 1, "cat late >> box"), status=75)
    assert read_tree(".") == {"box": OLD + LATE, "late": LATE}


@pytest.mark.parametrize("is_killed", [False, True], ids=["left to finish", "killed"])
def test_a_writer_that_opens_the_mbox_at_any_step(is_killed):
    for at in itertools.count(1):
        Path("box").write_bytes(OLD)
        with stopped_at(CHANGES, at, *IN_PLACE, "box") as process:
            if process is None:
                break
            file = open("box", "ab")
            process.send_signal(signal.SIGKILL if is_killed else signal.SIGCONT)
            deliver(file)
        if is_killed:
            run(*IN_PLACE, "box" if at % 2 else ".")
        assert process.returncode == (-signal.SIGKILL if is_killed else 0)
        assert read_tree(".") == {"box": NEW + LATE}, at
    assert at > 10


def leave_late_mail_in_the_replaced_file():
    Path("box").write_bytes(OLD)
    with stopped_at(*EXCHANGE, *IN_PLACE, "box") as process, open("box", "ab") as file:
        process.send_signal(signal.SIGCONT)
        fcntl.lockf(file, fcntl.LOCK_EX)
        process.kill()
        file.write(LATE)
    assert Path("box").read_bytes() == NEW


@pytest.mark.parametrize("failure", [{"command": "kill -KILL $PPID"}, {"error": errno.ENOSPC}])
def test_late_mail_comes_over_once_whatever_befalls_the_recovery(failure):
    other = mbox([b"Subject: other\n\nThis came between the runs.\n"])
    for at in itertools.count(1):
        leave_late_mail_in_the_replaced_file()
        done = run(*IN_PLACE, "box", env=fault(CHANGES, at, **failure), status=None)
        deliver(open("box", "ab"), other)
        run(*IN_PLACE, "box")
        assert read_tree(".") in ({"box": NEW + LATE + other}, {"box": NEW + other + LATE}), at
        if done.returncode == 0 and at > 8:
            break


@pytest.mark.parametrize("left, expected", [(None, LATE), (b"", LATE), (b"x", b"x\n" + LATE)])
def test_late_mail_comes_over_to_an_mbox_that_a_client_has_emptied(left, expected):
    leave_late_mail_in_the_replaced_file()
    os.unlink("box")
    if left is not None:
        Path("box").write_bytes(left)
    run(*IN_PLACE, ".")
    assert read_tree(".") == {"box": expected}


@pytest.mark.parametrize("is_killed", [False, True], ids=["left to finish", "killed"])
def test_a_writer_that_rewrites_the_old_file_leaves_no_scrap(is_killed):
    rewritten = OLD.replace(b"Subject", b"Status: RO\nSubject")
    Path("box").write_bytes(OLD)
    with stopped_at(*EXCHANGE, *IN_PLACE, "box") as process, open("box", "r+b") as file:
        process.send_signal(signal.SIGCONT)
        fcntl.lockf(file, fcntl.LOCK_EX)
        if is_killed:
            process.kill()
        deliver(file, rewritten)
    if is_killed:
        assert b"kept as box.orig.1" in run(*IN_PLACE, "box", status=75).stderr
        assert read_tree(".") == {"box": NEW, "box.orig.1": rewritten}
    else:
        assert process.returncode == 75 and read_tree(".") == {"box": rewritten}


def test_locks_and_writers_are_respected():
    """Each of these takes 8 seconds, so they run side by side."""
    locks = {
        "dot.lock": b"%d\n" % os.getpid(),
        "remote.lock": b"%d:other.example" % NO_SUCH_PROCESS,
        "procmail.lock": b"0",
        "door.lock": OLD,
        "empty.lock": b"",
    }
    names = [name.removesuffix(".lock") for name in locks] + ["fcntl", "flock", "held", "last"]
    files = {**locks, **dict.fromkeys(names, OLD), "single": message(1)}
    write_tree(".", files)
    for name in ("door.lock", "empty.lock"):
        os.utime(name, (10**9, 10**9))
    commands = [[*IN_PLACE, name] for name in [*names[:-1], "single"]]
    commands += [["convert", "flock", "new"], ["-o", "held", "held"]]
    with (
        open("fcntl", "ab") as first,
        open("flock", "rb") as second,
        open("held", "r+b"),
        open("single", "ab"),
        stopped_at(*EXCHANGE, *IN_PLACE, "last") as process,
        open("last", "ab") as last,
        ThreadPoolExecutor(len(commands)) as pool,
    ):
        process.send_signal(signal.SIGCONT)
        fcntl.lockf(first, fcntl.LOCK_EX)
        fcntl.flock(second, fcntl.LOCK_EX)
        for done in pool.map(lambda command: run(*command, status=75), commands):
            assert b"another program" in done.stderr or b"another basemail" in done.stderr
        assert process.wait() == 75
        deliver(last)
    assert read_tree(".") == {**files, "last": OLD + LATE}


@pytest.mark.parametrize(
    "content, mode, age",
    [
        (f"{NO_SUCH_PROCESS}:{HOST}", 0o644, 0),
        (f"{NO_SUCH_PROCESS}\n", 0o644, 0),
        ("7:other.example", 0o644, 4000),
        ("0", 0o444, 4000),
        ("", 0o444, 4000),
    ],
)
def test_a_lock_that_is_certainly_stale_is_removed(content, mode, age):
    write_tree(".", {"box": OLD, "box.lock": content.encode()})
    os.chmod("box.lock", mode)
    os.utime("box.lock", (time.time() - age,) * 2)
    run(*IN_PLACE, "box")
    assert read_tree(".") == {"box": NEW}


def test_each_kind_of_lock_is_held():
    Path("box").write_bytes(OLD)
    with stopped_at("fsync", 1, *IN_PLACE, "box") as process:
        assert Path("box.lock").read_text() == f"{process.pid}:{HOST}"
        for lock in (fcntl.lockf, fcntl.flock):
            with open("box", "ab") as file, pytest.raises(BlockingIOError):
                lock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    assert read_tree(".") == {"box": NEW}


def test_a_second_copy_is_turned_away():
    Path("box").write_bytes(OLD)
    with stopped_at("fsync", 1, "convert", "-q", "box", "new"):
        assert b"another basemail" in run("convert", "box", "new", status=75).stderr
    assert read_tree(".") == {"box": OLD, "new": NEW}


@pytest.mark.parametrize(
    "agent, recipe",
    [(["procmail", "-m"], "LOCKSLEEP=1\n:0:\nbox\n"), (["maildrop"], 'LOCKSLEEP=1\nto "./box"\n')],
    ids=["procmail", "maildrop"],
)
def test_mail_that_arrives_during_conversions(agent, recipe):
    def deliver_all():
        for number in range(100, 120):
            execute(*agent, "./recipe", input=FROM + message(number))

    Path("recipe").write_text(recipe)
    os.chmod("recipe", 0o600)
    Path("box").write_bytes(OLD * 5000)
    with ThreadPoolExecutor() as pool:
        delivering = pool.submit(deliver_all)
        while not delivering.done():
            convert("--in-place", "--no-backup", "box")
        delivering.result()
    convert("--in-place", "--no-backup", "box")
    data = Path("box").read_bytes()
    assert data.startswith(NEW * 5000)
    assert [data.count(converted(number)) for number in range(100, 120)] == [1] * 20


@pytest.mark.parametrize("source", ["box", "../mail"])
def test_no_copy_silently_lacks_late_mail(source):
    os.mkdir("mail")
    os.chdir("mail")
    leave_late_mail_in_the_replaced_file()
    assert b"run that command again" in run("convert", source, "../new", status=75).stderr


def test_late_mail_that_a_kill_cut_short_is_completed():
    leave_late_mail_in_the_replaced_file()
    # The first write is that of the dot-lock.
    run(*IN_PLACE, "box", env=fault("write", 2, "kill -KILL $PPID"), status=-signal.SIGKILL)
    deliver(open("box", "ab"), LATE[:30])
    run(*IN_PLACE, "box")
    assert read_tree(".") == {"box": NEW + LATE}


def test_late_mail_comes_over_where_names_cannot_be_exchanged():
    Path("box").write_bytes(OLD)
    hook = "test -e box.lock && test -e .basemail-*.old && kill -STOP $PPID"
    environment = {**os.environ, **fault("renameat2", 0, hook, errno.EINVAL)}
    with subprocess.Popen([BASEMAIL, *IN_PLACE, "box"], env=environment) as process:
        os.waitpid(process.pid, os.WUNTRACED)
        file = open("box", "ab")
        process.send_signal(signal.SIGCONT)
        deliver(file)
    assert process.returncode == 0 and read_tree(".") == {"box": NEW + LATE}
