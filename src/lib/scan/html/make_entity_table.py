"""Writes the named character references of HTML, as Python knows them, as a C table."""

import sys
from html.entities import html5
from pathlib import Path

SLOT_BITS = 13


def row(name: str, text: str) -> str:
    octal = "".join(f"\\{byte:03o}" for byte in text.encode())
    return f'{{"{name}", "{octal}", {len(name)}, {len(text.encode())}}},\n'


def slots() -> list[int]:
    """As find_named() reads them. A run of taken slots does not wrap around, but ends in a 0."""
    table = [0] * (2**SLOT_BITS + len(html5))
    for number, name in enumerate(sorted(html5), 1):
        mixed = 0
        for byte in name.encode():
            mixed = (mixed + byte) * 0x9E3779B1 % 2**32
        table[table.index(0, mixed >> 32 - SLOT_BITS)] = number
    return table[: table.index(0, 2**SLOT_BITS) + 1]


def main(output: str) -> None:
    rows = "".join(row(name, text) for name, text in sorted(html5.items()))
    Path(output).write_text(
        f"#define ENTITY_SLOT_BITS {SLOT_BITS}\n"
        f"static const NamedEntity named_entities[] = {{\n{rows}}};\n"
        f"static const guint16 entity_slots[] = {{{', '.join(map(str, slots()))}}};\n",
        encoding="ascii",
    )


if __name__ == "__main__":
    main(sys.argv[1])
