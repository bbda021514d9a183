"""What the benchmark measures. Each function in TABLES adds rows to a table of docs/performance.md.

A row names its work and gives a function that prepares two timers, which runs only if the row is
chosen. A new table needs only its function, as --record adds its heading to the page.
"""

import random
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import hostile
import mail
import sites
from inputs import MEGABYTE, Inputs
from measure import (
    Command,
    Timer,
    after,
    alternate,
    making,
    peak_mebibytes,
    run,
    self_timed,
    shell,
    timed,
)
from report import OTHER_WORK, Report, judged, times

Timers = tuple[Timer, Timer]
Source = Callable[[], Path]

MEMORY_ALLOWANCE = 64  # MiB
BACKUPS = ["--backup-dir", "backups"]


@dataclass
class Peer:
    name: str
    command: list[str]

    def on(self, path: Path) -> Command:
        if "{}" not in self.command:
            return [*self.command, path]
        return [path if word == "{}" else word for word in self.command]


@dataclass
class Bench:
    report: Report
    inputs: Inputs
    build: Path
    peers: list[Peer]
    viewers: list[Peer]
    viewed: list[Path]
    maildir_size: int

    def basemail(self, *arguments: str | Path) -> Command:
        return [self.build / "basemail", *arguments]

    def program(self, name: str, *arguments: str | Path) -> Command:
        return [self.build / "bench" / name, *arguments]

    def gmime_peer(self) -> Peer:
        return Peer("the GMime peer", [str(self.build / "bench/peer-filter")])

    def fastest_peer(self) -> Peer:
        return self.peers[0] if self.peers else self.gmime_peer()

    def race(self, source: Source, peer: Peer) -> Callable[[], Timers]:
        """Rewriting on one thread, beside a peer."""
        return lambda: (timed(self.basemail("-j1", source())), timed(peer.on(source())))


def copy(path: Path) -> Command:
    return ["dd", "bs=128k", "status=none", f"if={path}"]


def to_new_file(command: Command) -> Timer:
    return after(["rm", "-f", "out"], timed(command, output="out"))


def fresh_copy(path: Path) -> Command:
    return shell('rm -rf box backups; cp "$1" box', path)


def filter_rows(bench: Bench) -> None:
    report, inputs = bench.report, bench.inputs
    python = Peer("the Python peer", [sys.executable, str(Path(__file__).with_name("peer.py"))])

    def based(*arguments: str) -> Timer:
        return timed(bench.basemail(*arguments, inputs.based()))

    def piped() -> Timers:
        ours = shell('cat "$1" | "$2" -j1', inputs.based(), *bench.basemail())
        return timed(ours), based("-j1")

    def start() -> Timers:
        return timed(bench.basemail(inputs.newsletter()), 200), timed(bench.program("start"), 200)

    def against_copy(source: Source, jobs: str) -> Timers:
        return to_new_file(bench.basemail(jobs, source())), to_new_file(copy(source()))

    # The targets are for the fastest peer, which is the first that is given.
    fastest, has_target = bench.fastest_peer(), bool(bench.peers)

    report.table("The filter")
    for peer in [*bench.peers, bench.gmime_peer(), python]:
        least = 2 if has_target and peer is fastest else 0
        report.faster("Based mbox", peer.name, bench.race(inputs.based, peer), least)
    report.faster("Seeded mbox", fastest.name, bench.race(inputs.seeded, fastest), 2 * has_target)
    for name in mail.SHAPES:
        goal = 1.5 if has_target and name in ("Link-dense HTML", "Saved pages") else 0
        report.faster(name, fastest.name, bench.race(partial(inputs.shape, name), fastest), goal)
    report.faster("Based mbox, `-j2`", "`-j1`", lambda: (based("-j2"), based("-j1")), least=1.8)
    report.longer("Based mbox from a pipe", "from a file", piped)
    report.longer("One 25 KB message, one process", "an empty GLib program", start, most=1.25)
    for work, source, jobs, most in (
        ("Mbox as is, to a file", inputs.as_is, "-j1", 1.6),
        ("Mbox as is, to a file, `-j2`", inputs.as_is, "-j2", 1.2),
        ("A 50 MB attachment, to a file", inputs.attachment, "-j1", 0),
    ):
        report.longer(work, "the copy", partial(against_copy, source, jobs), most)


def library_rows(bench: Bench) -> None:
    report, inputs = bench.report, bench.inputs
    count = 500_000

    def links(*options: str) -> Timers:
        listing = bench.basemail("links", "-j1", *options, inputs.based())
        return timed(listing), timed(bench.basemail("-j1", inputs.based()))

    def library(side: str) -> Timer:
        return self_timed(bench.program("library", side, inputs.based()))

    def resolver(side: str) -> Timer:
        return self_timed(bench.program("resolver", side, mail.BASE, inputs.references(count)))

    def resolve() -> Timer:
        arguments = (*bench.basemail(), mail.BASE, inputs.references(count))
        return timed(shell('exec "$1" resolve "$2" < "$3"', *arguments))

    report.table(OTHER_WORK)
    report.longer("`links`, based mbox", "rewriting", links)
    report.longer("`links --json`, based mbox", "rewriting", lambda: links("--json"), most=2.5)
    report.faster(
        "The library, message by message",
        bench.gmime_peer().name,
        lambda: (library("basemail"), library("peer")),
    )
    work = f"Resolving {count:,} references"
    report.faster(work, "uriparser", lambda: (resolver("basemail"), resolver("peer")), least=2)
    report.faster(f"{work} with `resolve`", "uriparser", lambda: (resolve(), resolver("peer")))


def target_rows(bench: Bench) -> None:
    report, inputs = bench.report, bench.inputs

    def rewrite(*arguments: str | Path) -> Timer:
        return timed(bench.basemail("-j1", *arguments))

    def unwrap() -> Timers:
        ours, based = rewrite("--unwrap", inputs.wrapped()), rewrite(inputs.based())
        scale = inputs.based().stat().st_size / inputs.wrapped().stat().st_size
        return lambda: ours() * scale, based

    def mapped(count: int) -> Timer:
        """The time that it takes to read the map is taken off."""
        rules = ("--map-file", str(inputs.rules(count)))
        whole, reading = rewrite(*rules, inputs.based()), rewrite(*rules, inputs.newsletter())
        return lambda: whole() - reading()

    def all_steps() -> Timers:
        options = ("--unwrap", "--strip-tracking", "--wayback")
        return rewrite(*options, inputs.based()), rewrite(inputs.based())

    report.table(OTHER_WORK)
    report.longer("`--unwrap`, every link wrapped, per byte", "the based mbox", unwrap, most=2)
    report.longer("Based mbox, 100,000 rules", "10 rules", lambda: (mapped(100_000), mapped(10)))
    report.longer("Based mbox, `--unwrap --strip-tracking --wayback`", "without", all_steps)


def page_rows(bench: Bench) -> None:
    report, inputs = bench.report, bench.inputs

    def paths() -> list[Path]:
        return bench.viewed + inputs.pages or [
            inputs.newsletter(),
            inputs.file("saved-page.mhtml", mail.saved_page),
        ]

    def worst(viewer: Peer) -> list[str]:
        def race(path: Path) -> tuple[float, float]:
            ours, theirs = timed(bench.basemail("view", path), 10), timed(viewer.on(path))
            return alternate(ours, theirs, report.rounds)

        seconds, ratio = max(map(race, paths()), key=lambda result: result[1])
        return report.faster_cells(seconds, ratio, viewer.name, least=25)

    def text() -> Timers:
        part = inputs.file("50-kb.html", lambda: mail.page(random.Random(822), 124).encode())
        ours = bench.basemail("view", "--to", "text", "--format", "html", part)
        return timed(ours, 10), timed(["w3m", "-dump", "-T", "text/html", part], 10)

    report.table(OTHER_WORK)
    for viewer in [Peer("MHonArc", ["mhonarc", "-single"]), *bench.viewers]:
        report.row("`view`, on its worst file", partial(worst, viewer))
    report.faster("`view --to text` of a newsletter's HTML", "`w3m -dump`", text, least=4)


def site_rows(bench: Bench) -> None:
    sites.rows(bench.report, bench.inputs, bench.build / "basemail")


def archive_rows(bench: Bench) -> None:
    report, inputs = bench.report, bench.inputs
    in_place = bench.basemail("convert", "-q", "--in-place", "box")

    def mbox() -> Timers:
        ours = bench.basemail("convert", "-q", "-j1", inputs.based(), "new")
        return making("new", ours), making("new", [*copy(inputs.based()), "conv=fsync", "of=new"])

    def maildir() -> Timers:
        source = inputs.maildir(bench.maildir_size)
        ours = bench.basemail("convert", "-q", source, "new")
        return making("new", ours), making("new", shell('cp -a "$1" new; sync -f .', source))

    def backups(source: Source) -> Timers:
        kept, not_kept = timed([*in_place, *BACKUPS]), timed([*in_place, "--no-backup"])
        return after(fresh_copy(source()), kept), after(fresh_copy(source()), not_kept)

    def undo() -> Timers:
        """The two take turns, so each conversion leaves the work for the next undo."""
        conversion = backups(inputs.based)[0]
        conversion()
        return timed(bench.basemail("undo", *BACKUPS, "box")), conversion

    def recompressors() -> tuple[Command, Command]:
        ours = bench.basemail("convert", "-q", "-j2", inputs.gzipped(), "ours.gz")
        return ours, shell('zcat "$1" | gzip > theirs.gz', inputs.gzipped())

    def gzip_time() -> Timers:
        ours, theirs = recompressors()
        return making("ours.gz", ours), making("theirs.gz", theirs)

    def gzip_size() -> list[str]:
        run(["rm", "-f", "ours.gz"])
        run(recompressors()[0])
        run(shell("zcat ours.gz | gzip > again.gz"))
        ratio = Path("ours.gz").stat().st_size / Path("again.gz").stat().st_size
        target = judged("at most 1.1", ratio <= 1.1)
        return ["", f"{times(ratio)} times as large as from `gzip`", target]

    report.table(OTHER_WORK)
    report.longer("`convert` of the based mbox, `-j1`", "the copy with `fsync`", mbox)
    for name, source, most in (("based mbox", inputs.based, 2), ("mbox as is", inputs.as_is, 1.1)):
        work = f"`convert --in-place`, {name}"
        report.longer(work, "with `--no-backup`", partial(backups, source), most)
    report.longer("`undo`, based mbox", "the conversion", undo, most=2)
    report.faster("A gzip mbox to a gzip mbox, `-j2`", "`zcat` piped to `gzip`", gzip_time, least=2)
    report.row("The size of that gzip mbox", gzip_size)
    work = f"`convert` of a Maildir of {bench.maildir_size:,}"
    report.longer(work, "`cp -a` and `sync`", maildir)


def memory_rows(bench: Bench) -> None:
    inputs = bench.inputs
    count = 500_000

    def row(work: str, prepare: Callable[[], Command]) -> None:
        def measure() -> list[str]:
            peak = peak_mebibytes(prepare())
            return [judged(f"{peak:.0f} MiB", peak <= MEMORY_ALLOWANCE)]

        bench.report.row(work, measure)

    def on_gigabyte(script: str) -> Command:
        if not Path("gigabyte").exists():
            copies = -(-1000 * MEGABYTE // inputs.based().stat().st_size)
            run(["cat", *[inputs.based()] * copies], "gigabyte")
        return shell(script, *bench.basemail())

    def backing_up() -> Command:
        run(fresh_copy(inputs.distinct(count)))
        return bench.basemail("convert", "-j2", "--in-place", *BACKUPS, "box")

    def undoing() -> Command:
        run(backing_up())
        return bench.basemail("undo", *BACKUPS, "box")

    heading = "Peak resident size with two threads, mapped pages included; at most 64 MiB"
    bench.report.table("Memory", f"| {heading} | Peak |\n|---|--:|")
    for work, script in (
        ("The filter, from a file", '"$1" -j2 gigabyte'),
        ("The filter, from a pipe", 'cat gigabyte | "$1" -j2'),
        ("`links`", '"$1" links -j2 gigabyte'),
        ("`convert`", '"$1" convert -j2 gigabyte converted; rm converted'),
    ):
        row(f"{work}, 1 GB mbox", partial(on_gigabyte, script))
    row(f"`convert --in-place` with {count:,} backups", backing_up)
    row(f"`undo` with {count:,} backups", undoing)
    row(
        f"`links`, Maildir of {bench.maildir_size:,}",
        lambda: bench.basemail("links", "-j2", inputs.maildir(bench.maildir_size)),
    )


def hostile_rows(bench: Bench) -> None:
    commands = ["rewrite", "links --json", "view", "view --to text"]
    sizes = [2 * MEGABYTE, 20 * MEGABYTE]

    @cache
    def measure(shape: hostile.Shape, size: int, command: str) -> tuple[float, float]:
        """Seconds for each byte, and MiB. A refusal, with status 65, counts as an answer."""
        length = Path("hostile").write_bytes(shape(size))
        script = f'ulimit -t 10; "$1" {command} -j1 hostile || exit $(($? == 65 ? 0 : $?))'
        line = shell(script, *bench.basemail())
        started = time.perf_counter()
        used = peak_mebibytes(line)
        return min(time.perf_counter() - started, timed(line)()) / length, used

    def cost(shape: hostile.Shape, command: str) -> float:
        usual = measure(hostile.NOTHING_BUT_LINKS, sizes[-1], command)[0]
        return max(measure(shape, size, command)[0] for size in sizes) / usual

    def cells(command: str) -> list[str]:
        costs, peaks = [], []
        for name, shape in hostile.SHAPES.items():
            ratio, used = cost(shape, command), measure(shape, sizes[-1], command)[1]
            print(f"{command}: {name}: cost {times(ratio)}, {used:.0f} MiB", file=sys.stderr)
            costs.append((ratio, name))
            peaks.append((used, name))
        (ratio, costly), (used, large) = max(costs), max(peaks)
        fits = used <= MEMORY_ALLOWANCE + 3 * sizes[-1] / 2**20
        return [judged(times(ratio), ratio <= 20), costly, judged(f"{used:.0f} MiB", fits), large]

    columns = "| Command | Worst cost | Its shape | Worst peak | Its shape |\n|---|--:|---|--:|---|"
    bench.report.table("Hostile input", columns)
    for command in commands:
        bench.report.row(f"`{command}`", partial(cells, command))


TABLES = [
    filter_rows,
    library_rows,
    target_rows,
    page_rows,
    site_rows,
    archive_rows,
    memory_rows,
    hostile_rows,
]
