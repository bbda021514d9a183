"""Runs that are killed at random moments, while four programs deliver, lose and double nothing."""

import fcntl
import itertools
import mailbox
import os
import random
import re
import subprocess
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from harness import BASEMAIL, FROM, converted, execute, mbox, message, run

RUNS = 200
RECIPES = {
    "procmailrc": "LOCKSLEEP=1\nSUSPEND=0\n:0:\nbox\n",
    "mailfilter": 'LOCKSLEEP=1\nto "./box"\n',
}


def by_procmail(data):
    execute("procmail", "-m", "./procmailrc", input=FROM + data)


def by_maildrop(data):
    execute("maildrop", "./mailfilter", input=FROM + data)


def by_python(data):
    while True:
        box = mailbox.mbox("box")
        try:
            box.lock()
            box.add(data)
            return
        except mailbox.ExternalClashError:
            pass
        finally:
            box.close()
        time.sleep(0.01)


def by_fcntl(data):
    with open("box", "ab") as file:
        fcntl.lockf(file, fcntl.LOCK_EX)
        file.write(mbox([data]))


def keep_delivering(agent, first):
    """Each agent has a process of its own, because fcntl locks do not part threads."""
    for number in itertools.count(first):
        agent(message(number, filler=3))
        time.sleep(0.15)
        if os.path.exists("over"):
            return range(first, number + 1)


def test_runs_killed_while_mail_arrives():
    dice, numbers = random.Random(1808), itertools.count()
    for name, text in RECIPES.items():
        Path(name).write_text(text)
        os.chmod(name, 0o600)
    Path("box").touch()
    sent, statuses, usual = [], Counter(), 0.02
    with ProcessPoolExecutor(4) as pool:
        agents = (by_procmail, by_maildrop, by_python, by_fcntl)
        deliveries = [
            pool.submit(keep_delivering, agent, 10**6 * n) for n, agent in enumerate(agents, 1)
        ]
        try:
            while statuses[-9] < RUNS:
                # Each run has something to change.
                sent.append(next(numbers))
                by_fcntl(message(sent[-1], filler=3))
                backup = ["--no-backup"] * (statuses[-9] % 2)
                arguments = ["convert", "-q", "--in-place", *backup, "box"]
                with subprocess.Popen([BASEMAIL, *arguments]) as process:
                    time.sleep(dice.uniform(0, usual))
                    process.kill()
                statuses[process.returncode] += 1
                usual *= 1.05 if process.returncode == -9 else 0.8
                assert run(*arguments, status=None).returncode in (0, 75)
                # procmail and maildrop wait whole seconds for a lock, so they need a chance.
                time.sleep(dice.uniform(0, 0.15))
        finally:
            Path("over").touch()
        sent += [number for each in deliveries for number in each.result()]

    run("convert", "--in-place", "box")
    data = Path("box").read_bytes()
    print(statuses, Counter(number // 10**6 for number in sent))
    assert set(statuses) <= {-9, 0, 75}
    assert sorted(map(int, re.findall(rb"(?m)^Subject: (\d+)$", data))) == sorted(sent)
    assert all(converted(number, filler=3) in data for number in sent)
    assert len(mailbox.mbox("box")) == len(sent)
    assert sorted(os.listdir()) == sorted(["box", "over", *RECIPES])
