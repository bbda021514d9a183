"""scripts/layers, on a small tree of sources."""

import pytest
from harness import ROOT, execute, write_tree

TABLE = b"""# Architecture

## Layers

| Folder | Uses | Job |
|---|---|---|
| `low` | | Bytes |
| `side` | `low` | URLs |
| `high` | `low` | Mail |
"""
SOUND = {
    "docs/architecture.md": TABLE,
    "src/lib/low/a.h": b"",
    "src/lib/low/a.c": b'#include "low/a.h"\n#include "low/b.h"\n#include <stdio.h>\n',
    "src/lib/low/b.h": b"",
    "src/lib/side/c.h": b'#include "low/a.h"\n',
    "src/command/high/d.h": b'#include "low/b.h"\n',
}


def check(changes, status):
    write_tree(".", {**SOUND, **changes})
    return execute(ROOT / "scripts/layers", ".", status=status).stderr.decode()


def test_a_sound_tree_passes():
    assert check({}, 0) == ""


@pytest.mark.parametrize(
    "name, text, complaint",
    [
        ("src/lib/low/b.c", b'#include "low/a.h"\n', "a cycle of includes"),
        ("src/lib/low/b.c", b'#include "a.h"\n', "a cycle of includes"),
        ("src/lib/low/e.c", b'#include "high/d.h"\n', "low/e includes high/d"),
        ("src/command/high/d.c", b'#include "../../lib/side/c.h"\n', "high/d includes side/c"),
        ("src/lib/low/inner/e.c", b'#include "side/c.h"\n', "low/inner/e includes side/c"),
        ("src/lib/new/e.c", b"", "new must be both"),
        ("docs/architecture.md", TABLE.replace(b"| |", b"| `high` |"), "not above it"),
    ],
)
def test_faults_are_named(name, text, complaint):
    assert complaint in check({name: text}, 1)
