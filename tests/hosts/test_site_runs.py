"""A site under real kills, rival runs and a full disk, and its threads beside notmuch's."""

import json
import os
import random
import re
import shutil
import subprocess
import time
from pathlib import Path

from harness import BASEMAIL, execute, mbox, read_tree, run, write_tree
from sites import SITE, check_links, letter, plain, publish, threads

COMMAND = [BASEMAIL, "convert", "-q", "--to", "html", "--prune", "mail", SITE]


def discussion(numbers):
    """Mail whose references lead forwards and backwards, and to messages that are missing."""
    for number in numbers:
        dice = random.Random(number)
        near = range(max(0, number - 9), number + 3)
        references = dice.sample(near, dice.choice([0, 0, 0, 1, 2]))
        more = f"In-Reply-To: <{dice.choice(near)}@example.org>\n" * (dice.random() < 0.15)
        yield letter(number, dice.randrange(10**5), *references, more=more,
                     sender=f"{dice.randrange(40)}@example.org")


def prepare_update(site=SITE):
    """Makes a site, and then changes its mail. Returns what the site should become."""
    write_tree("mail", {"box": mbox(discussion(range(300)))})
    publish(site=site)
    write_tree("mail", {"box": mbox(discussion(range(100, 500)))})
    shutil.copytree(site, "expected")
    publish("--prune", site="expected")
    return read_tree("expected")


def test_runs_that_are_killed_at_random_moments():
    expected, dice = prepare_update(), random.Random(1)
    start, unfinished = read_tree(SITE), SITE / "basemail.unfinished"
    kills = 0
    for _ in range(4):
        shutil.rmtree(SITE)
        write_tree(SITE, start)
        for _ in range(3):
            with subprocess.Popen(COMMAND) as process:
                while not unfinished.exists() and process.poll() is None:
                    time.sleep(0.001)
                time.sleep(dice.random() ** 2 / 8)
                process.kill()
            kills += unfinished.exists()
            check_links()
        execute(*COMMAND)
        assert read_tree(SITE) == expected
    assert kills > 0


def test_a_first_run_that_is_killed_leaves_nothing_in_the_way():
    write_tree("mail", {"box": mbox(discussion(range(300)))})
    with subprocess.Popen(COMMAND) as process:
        while not list(Path().glob(".basemail-*/messages")) and process.poll() is None:
            time.sleep(0.001)
        process.kill()
    assert not SITE.exists() or check_links()
    assert publish()["pages"] == 300 and sorted(os.listdir()) == ["mail", "site"]


def test_runs_at_once():
    expected = prepare_update()
    for is_new in (False, True):
        if is_new:
            shutil.rmtree(SITE)
        processes = [subprocess.Popen(COMMAND, stderr=subprocess.DEVNULL) for _ in range(3)]
        statuses = {process.wait() for process in processes}
        assert 0 in statuses and statuses <= {0, 75}
        assert len([path for path in check_links() if "messages" in path.parts]) == 400
        assert is_new or read_tree(SITE) == expected


def test_a_disk_that_is_full_at_each_stage():
    Path("disk").mkdir()
    site = Path("disk/site")
    execute("mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", "disk")
    try:
        expected = prepare_update(site)
        used, statuses = shutil.disk_usage("disk").used, []
        for room in range(0, 6 << 20, 250 << 10):
            size = max(used + room, shutil.disk_usage("disk").used)
            execute("mount", "-o", f"remount,size={size}", "disk")
            done = run(*COMMAND[1:-1], site, status=None)
            statuses.append((done.returncode, (site / "basemail.unfinished").exists()))
            check_links(site)
            if done.returncode == 0:
                break
            assert b"No space left" in done.stderr
        assert set(statuses) == {(75, False), (75, True), (0, False)}
        assert read_tree(site) == expected
    finally:
        execute("umount", "disk")


def test_threads_are_those_of_notmuch(request):
    """With --mail, this compares the threads of those folders too."""
    numbers = random.Random(2).sample(range(400), 330)
    write_tree("mail", dict(zip(map("{}.eml".format, numbers), discussion(numbers))))
    for number, folder in enumerate(request.config.option.mail):
        shutil.copytree(request.config.invocation_params.dir / folder, f"mail/{number}")
    Path(".notmuch-config").write_text(f"[database]\npath={Path('mail').resolve()}\n")
    publish("--deleted")
    # notmuch takes the address in "In-Reply-To: Message from <address> of DATE <ID>" for an ID.
    for path in Path("mail").rglob("*.eml"):
        prose = rb"(?mi)^(In-Reply-To:) *[^< \n](?:.|\n[ \t])*(<[^<>]*>)"
        data = path.read_bytes()
        has_references = b"\nreferences:" in data.partition(b"\n\n")[0].lower()
        path.write_bytes(re.sub(prose, rb"\1" if has_references else rb"\1 \2", data, count=1))
    execute("notmuch", "new")
    found = json.loads(execute("notmuch", "search", "--format=json", "*").stdout)
    theirs = {frozenset(term.removeprefix("id:").strip('"').replace('""', '"') for term in
                        re.findall('id:(?:"(?:[^"]|"")*"|[^ ]*)', thread["query"][0]))
              for thread in found}

    def id_of(page):
        shown = re.search("Message-ID</h3>\n<bdi>(.*?)</bdi></aside>", page.read_text())
        return plain(shown[1]).strip("<>").replace(" ", "") if shown else ""

    ours = {frozenset(id_of(page) for _, _, page in thread) for thread in threads()}
    assert {thread for thread in ours ^ theirs if len(thread) > 1} == set()
    assert max(map(len, ours)) > 5
