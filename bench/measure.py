"""Running commands, and measuring their time and memory."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

Command = Sequence[str | Path]
Timer = Callable[[], float]

# A comparison starts no further round after this many seconds, so a slow peer gets fewer.
PATIENCE = 6


def shell(script: str, *arguments: str | Path) -> Command:
    """The script, with the arguments as $1, $2 and so on."""
    return ["sh", "-ec", script, "sh", *arguments]


def run(command: Command, output: str | Path = os.devnull) -> None:
    """Uses posix_spawn, because subprocess would add a tenth to the shortest times."""
    arguments = [os.fspath(argument) for argument in command]
    flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
    redirections = [
        (os.POSIX_SPAWN_OPEN, 1, os.fspath(output), flags, 0o644),
        (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
    ]
    child = os.posix_spawnp(arguments[0], arguments, environment, file_actions=redirections)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status != 0:
        raise subprocess.CalledProcessError(status, arguments)


# A plain dictionary is quicker to pass on than os.environ.
environment = dict(os.environ)


def timed(command: Command, repeat: int = 1, output: str | Path = os.devnull) -> Timer:
    """The time on the clock for one run of the command."""

    def timer() -> float:
        started = time.perf_counter()
        for _ in range(repeat):
            run(command, output)
        return (time.perf_counter() - started) / repeat

    return timer


def after(preparation: Command, timer: Timer) -> Timer:
    """Runs the preparation before each timing, and waits until its writes are on the disk."""

    def prepared() -> float:
        run(preparation)
        run(["sync", "--file-system", "."])
        return timer()

    return prepared


def making(name: str, command: Command) -> Timer:
    """Times a command that makes a file or folder of this name.

    An earlier one is only moved aside, because ext4 is slow to make files just after deletions.
    """
    aside = shell('[ ! -e "$1" ] || mv "$1" "$(mktemp -d -p .)"', name)
    return after(aside, timed(command))


def self_timed(command: Command) -> Timer:
    """For a program that prints the seconds that its own work took."""
    return lambda: float(subprocess.check_output(command))


def alternate(ours: Timer, theirs: Timer, rounds: int) -> tuple[float, float]:
    """Our median time, and the median of our time divided by theirs."""
    deadline = time.monotonic() + PATIENCE
    pairs = [(ours(), theirs())]
    while len(pairs) < rounds and time.monotonic() < deadline:
        pairs.append((ours(), theirs()))
    return (
        statistics.median(first for first, _ in pairs),
        statistics.median(first / second for first, second in pairs),
    )


def peak_mebibytes(command: Command) -> float:
    """Asks GNU time, because a child of this process would count this process's memory too."""
    run(["time", "--quiet", "--output=peak", "--format=%M", *command])
    return int(Path("peak").read_text()) / 1024
