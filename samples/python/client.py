#!/usr/bin/python3
"""client.py FILE: prints the message with its links made absolute, and names each on stderr."""

import sys
from pathlib import Path

import gi

gi.require_version("Basemail", "0")
from gi.repository import Basemail, GLib  # noqa: E402


def on_reference(reference: Basemail.Reference) -> str | None:
    if reference.action == Basemail.Action.RESOLVED:
        print(f"part {reference.part}: {GLib.strescape(reference.url, None)}", file=sys.stderr)
    return None  # or a URL to write instead


def main(path: str) -> None:
    result = Basemail.rewrite(None, Path(path).read_bytes(), on_reference)
    sys.stdout.buffer.write(result.get_bytes())


if __name__ == "__main__":
    main(sys.argv[1])
