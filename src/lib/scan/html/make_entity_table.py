"""Writes the named character references of HTML, as Python knows them, as a C table."""

import sys
from html.entities import html5
from pathlib import Path


def row(name: str, text: str) -> str:
    octal = "".join(f"\\{byte:03o}" for byte in text.encode())
    return f'{{"{name}", "{octal}"}},\n'


def main(output: str) -> None:
    rows = (row(name, text) for name, text in sorted(html5.items()))
    Path(output).write_text("".join(rows), encoding="ascii")


if __name__ == "__main__":
    main(sys.argv[1])
