"""Programs written for release 0.1.0 work with the installed library."""

import re
from pathlib import Path

import pytest
from harness import ROOT, execute

pytestmark = pytest.mark.parametrize("prefix", ["clone"], indirect=True)

OLD = ROOT / "tests/compatibility/0.1"
HEADER = re.sub(r"/\*.*?\*/", "", (OLD / "basemail.h").read_text(), flags=re.DOTALL)
FUNCTIONS = set(re.findall(r"\b(basemail_\w+)\(", HEADER))


def compile_program(package, *options):
    flags = execute("pkg-config", "--cflags", "--libs", *package.split()).stdout.decode().split()
    warnings = ["-Wall", "-Wextra", "-Werror"]
    execute("cc", *warnings, "-o", "program", OLD / "program.c", *options, *flags)


def test_an_old_program_compiles_and_runs(installed):
    compile_program("basemail")
    assert execute("./program").stderr == b""


def test_an_old_binary_runs(installed):
    """It is linked as it was then: with the old header, against symbols that have no version."""
    Path("old.c").write_text("".join(f"void {name}(void) {{}}\n" for name in FUNCTIONS))
    execute("cc", "-shared", "-fPIC", "-Wl,-soname,libbasemail.so.0", "-o", "old.so", "old.c")
    compile_program("gmime-3.0 gobject-2.0", f"-I{OLD}", "old.so")
    needed = execute("nm", "--dynamic", "--undefined-only", "program").stdout.decode()
    assert set(re.findall(r"basemail_\S+", needed)) == FUNCTIONS
    assert execute("./program").stderr == b""


def test_an_old_python_program_runs(installed):
    assert execute("/usr/bin/python3", OLD / "program.py").stderr == b""
