"""The benchmark's results, as Markdown tables."""

import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from measure import Timer, alternate

TABLE = re.compile(r"(?:^\|.*\n)+", re.MULTILINE)
COMPARISON = "| Work | Time | Ratio | Target |\n|---|--:|---|--:|"
OTHER_WORK = "Other work"
METHOD = "## Method\n"


def subject(row: str) -> tuple[str, ...]:
    """What a row measures, and against what."""
    return row.split("|")[1], *re.findall(r" times as \w+ as ([^|]*)", row)


def judged(text: str, met: bool) -> str:
    return text if met else f"{text} (missed)"


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{0 if seconds >= 0.01 else 2}f} ms"


def times(ratio: float) -> str:
    return f"{ratio:,.{0 if ratio >= 100 else 1 if ratio >= 10 else 2}f}"


@dataclass
class Report:
    """Prints each row as soon as it is measured. A row that is not wanted costs nothing."""

    rounds: int
    only: str
    only_lists: bool = False
    tables: dict[str, list[str]] = field(default_factory=dict)
    title: str = ""
    columns: str = ""
    failed: bool = False

    def table(self, title: str, columns: str = COMPARISON) -> None:
        self.title, self.columns = title, columns

    def row(self, work: str, measure: Callable[[], list[str]]) -> None:
        if not re.search(self.only, f"{self.title}: {work}", re.IGNORECASE):
            return
        if self.only_lists:
            print(f"{self.title}: {work}")
            return
        try:
            line = f"| {' | '.join([work, *measure()])} |"
        except (subprocess.CalledProcessError, OSError) as error:
            print(f"{work}: {error}", file=sys.stderr)
            self.failed = True
            return
        if self.title not in self.tables:
            self.tables[self.title] = [self.columns]
            print(f"\n## {self.title}\n\n{self.columns}")
        self.tables[self.title].append(line)
        print(line, flush=True)

    def faster(
        self, work: str, other: str, timers: Callable[[], tuple[Timer, Timer]], least: float = 0
    ) -> None:
        """A row that says how many times as fast as the other side basemail is."""
        self.row(work, lambda: self.faster_cells(*alternate(*timers(), self.rounds), other, least))

    @staticmethod
    def faster_cells(seconds: float, ratio: float, other: str, least: float) -> list[str]:
        target = judged(f"at least {least:g}", 1 / ratio >= least) if least else ""
        return [milliseconds(seconds), f"{times(1 / ratio)} times as fast as {other}", target]

    def longer(
        self, work: str, other: str, timers: Callable[[], tuple[Timer, Timer]], most: float = 0
    ) -> None:
        """A row that says how many times as long as the other side basemail takes."""

        def measure() -> list[str]:
            seconds, ratio = alternate(*timers(), self.rounds)
            target = judged(f"at most {most:g}", ratio <= most) if most else ""
            return [milliseconds(seconds), f"{times(ratio)} times as long as {other}", target]

        self.row(work, measure)

    def record(self, page: Path) -> None:
        """Puts each table under its heading in the page. The rows that were not chosen stay."""
        text = page.read_text()
        for title, (columns, *rows) in self.tables.items():
            if f"## {title}\n" not in text:
                text = text.replace(METHOD, f"## {title}\n\n{columns}\n\n{METHOD}")
            old = TABLE.search(text, text.index(f"## {title}\n"))
            assert old is not None, f"{page} has no table under '{title}'"
            kept = old[0].splitlines()[2:] if self.only else []
            lines = [columns, *{subject(line): line for line in kept + rows}.values()]
            text = text[: old.start()] + "\n".join(lines) + "\n" + text[old.end():]
        page.write_text(text)
