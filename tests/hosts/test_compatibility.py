"""Programs written for earlier releases work with the installed library."""

import re
from pathlib import Path

import pytest
from harness import ROOT, execute

pytestmark = [
    pytest.mark.parametrize("prefix", ["clone"], indirect=True),
    pytest.mark.parametrize("release", ["0.1", "0.2"]),
]

RELEASES = ROOT / "tests/compatibility"


def functions_of(release):
    header = (RELEASES / release / "basemail.h").read_text()
    return set(re.findall(r"\b(basemail_\w+)\(", re.sub(r"/\*.*?\*/", "", header, flags=re.DOTALL)))


def compile_program(release, package, *options):
    flags = execute("pkg-config", "--cflags", "--libs", *package.split()).stdout.decode().split()
    warnings = ["-Wall", "-Wextra", "-Werror"]
    execute("cc", *warnings, "-o", "program", RELEASES / release / "program.c", *options, *flags)


def test_an_old_program_compiles_and_runs(installed, release):
    compile_program(release, "basemail")
    assert execute("./program").stderr == b""


def test_an_old_binary_runs(installed, release):
    """It is linked as it was then: with the old header, and the old versions of the symbols."""
    first = functions_of("0.1")
    added = functions_of(release) - first
    Path("old.c").write_text("".join(f"void {name}(void) {{}}\n" for name in first | added))
    Path("old.map").write_text(f"BASEMAIL_0.1 {{ {';'.join(first)}; }}; BASEMAIL_0.2 {{ *; }};")
    linking = "-Wl,-soname,libbasemail.so.0" + (",--version-script=old.map" if added else "")
    execute("cc", "-shared", "-fPIC", linking, "-o", "old.so", "old.c")
    compile_program(release, "gmime-3.0 gobject-2.0", f"-I{RELEASES / release}", "old.so")
    needed = execute("nm", "--dynamic", "--undefined-only", "program").stdout.decode()
    assert set(re.findall(r"basemail_\w+", needed)) >= (added or first)
    assert execute("./program", env={"LD_BIND_NOW": "1"}).stderr == b""


def test_an_old_python_program_runs(installed, release):
    assert execute("/usr/bin/python3", RELEASES / release / "program.py").stderr == b""
