#!/usr/bin/python3
"""The benchmark's rows for sites. Run by itself, it shows how a site's costs grow with its size."""

import argparse
import itertools
import os
import random
import subprocess
import tempfile
from collections.abc import Iterator
from email.utils import formatdate
from functools import cache, partial
from pathlib import Path

import mail
from inputs import Inputs
from measure import Command, Timer, after, making, run, shell, timed
from report import OTHER_WORK, Report

UPDATED = 100_000
NEW_YEAR = 1_798_761_600  # of 2027


def list_mail() -> Iterator[bytes]:
    """Small messages, ten minutes apart and without end. Two in three answer a recent one."""
    dice = random.Random(5322)
    recent: list[tuple[str, list[str]]] = []
    for number in itertools.count():
        subject, references = mail.sentence(dice, 5), list[str]()
        if recent and dice.random() < 2 / 3:
            subject, references = dice.choice(recent)
        own = f"<{number}.{dice.randrange(16**8):x}@example.org>"
        recent = [*recent[-29:], (subject, [*references[-9:], own])]
        sender = dice.randrange(number // 50 + 1)
        header = [
            f"Received: from mx.example.org by mail.example.net with ESMTP id {number:X}",
            f"From: Member {sender} <member{sender}@example.org>",
            "To: The list <list@example.org>",
            f"Subject: {'Re: ' * bool(references)}{subject}",
            f"Date: {formatdate(NEW_YEAR + 600 * number)}",
            f"Message-ID: {own}",
            *([f"References: {' '.join(references)}"] if references else []),
        ]
        body = [*(mail.sentence(dice) for _ in range(8)), mail.link(dice)]
        yield "\n".join([*header, "", *body, ""]).encode()


class Growing:
    """An mbox or a Maildir of that mail, which takes more on request."""

    def __init__(self, path: Path, is_maildir: bool) -> None:
        self.path, self.is_maildir, self.messages = path, is_maildir, enumerate(list_mail())
        for folder in ("cur", "new", "tmp") if is_maildir else ():
            (path / folder).mkdir(parents=True)

    def add(self, count: int) -> None:
        more = itertools.islice(self.messages, count)
        if self.is_maildir:
            for number, message in more:
                (self.path / f"cur/{number}.M1P1.host:2,S").write_bytes(message)
        else:
            with open(self.path, "ab") as file:
                file.writelines(mail.SEPARATOR + message + b"\n" for _, message in more)


def publishing(basemail: Path, source: Path, site: str | Path) -> Command:
    return [basemail, "convert", "-q", "--to", "html", source, site]


def rows(report: Report, inputs: Inputs, basemail: Path) -> None:
    def against_mhonarc() -> tuple[Timer, Timer]:
        theirs = shell('mkdir site; mhonarc -quiet -thread -outdir site "$1"', inputs.once())
        return making("site", publishing(basemail, inputs.once(), "site")), making("site", theirs)

    @cache
    def update(kind: str) -> tuple[Timer, Timer]:
        source = Growing(Path(f"growing-{kind}"), kind == "Maildir")
        source.add(UPDATED)
        command = publishing(basemail, source.path, f"site-of-{kind}")
        run(command)

        def with_one_more() -> float:
            source.add(1)
            return after(["true"], timed(command))()

        return with_one_more, making("site", publishing(basemail, source.path, "site"))

    report.table(OTHER_WORK)
    report.faster("A site of all the messages", "MHonArc", against_mhonarc, least=15)
    for kind in ("mbox", "Maildir"):
        work = f"Adding one message to a site of {UPDATED:,}, from one {kind}"
        report.longer(work, "the first build", partial(update, kind), most=0.2)


def measure(command: Command) -> str:
    """Seconds on the clock, seconds of CPU, and MiB, as cells."""
    os.sync()
    done = subprocess.run(["time", "--format=%e %U %S %M", *command], stderr=subprocess.PIPE)
    done.check_returncode()
    clock, user, system, peak = map(float, done.stderr.split()[-4:])
    return f"{clock:.2f} | {user + system:.2f} | {peak / 1024:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("basemail", type=Path)
    parser.add_argument("counts", type=int, nargs="+", help="numbers of messages, smallest first")
    parser.add_argument("--maildir", action="store_true", help="read a Maildir, and not an mbox")
    parser.add_argument("--folder", help="work there; it needs 15 KB for each message of each site")
    options = parser.parse_args()
    print("| Messages | First build, s | CPU, s | MiB | One more, s | CPU, s | MiB |")
    print("|--:" * 7 + "|")
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        source, size = Growing(Path(folder, "mail"), options.maildir), 0
        for count in options.counts:
            command = publishing(options.basemail.absolute(), source.path, f"{folder}/{count}")
            source.add(count - size)
            first = measure(command)
            source.add(1)
            size = count + 1
            print(f"| {count:,} | {first} | {measure(command)} |", flush=True)


if __name__ == "__main__":
    main()
