"""What is installed, used from outside the source."""

import re
import shutil
from pathlib import Path

import pytest
from harness import NEWSLETTER, REWRITTEN, ROOT, SAMPLES, execute, readme_shows
from terminal import terminal

NAMED = (
    b"part 1: https://example.org/news/2027/january.html\n"
    b"part 1: https://example.org/news/logo.png\n"
)


def check_client(program):
    done = execute(program, NEWSLETTER)
    assert (done.stdout, done.stderr) == (REWRITTEN, NAMED)


def test_the_command(installed):
    assert execute(installed / "bin/basemail", NEWSLETTER).stdout == REWRITTEN


@pytest.mark.parametrize("library", ["-lbasemail", "-l:libbasemail.a"])
def test_the_c_client(installed, library):
    flags = execute("pkg-config", "--cflags", "--libs", "basemail").stdout.decode()
    flags = flags.replace("-lbasemail", library)
    execute("cc", "-o", "client", SAMPLES / "c/client.c", *flags.split())
    check_client("./client")
    needed = execute("readelf", "-d", "client").stdout
    assert (b"[libbasemail.so.0]" in needed) == (library == "-lbasemail")


def test_the_python_client(installed):
    check_client(SAMPLES / "python/client.py")


@pytest.mark.parametrize("prefix", ["clone"], indirect=True)
def test_the_python_binding(installed):
    """MALLOC_PERTURB_ overwrites freed memory, so that any use of it shows."""
    tests = Path(__file__).with_name("python_binding.py")
    done = execute("/usr/bin/python3", tests, env={"MALLOC_PERTURB_": "165"})
    assert done.stderr.endswith(b"\nOK\n") and b"Traceback" not in done.stderr


def test_as_a_subproject(repository):
    shutil.copytree(SAMPLES / "c", "client")
    shutil.copytree(repository, "client/subprojects/basemail")
    execute("meson", "setup", "--force-fallback-for=basemail", "build", "client")
    execute("meson", "compile", "-C", "build")
    check_client("build/client")


def test_the_manual_pages(installed):
    for page in ("man1/basemail.1", "man3/libbasemail.3"):
        execute("mandoc", "-Tlint", "-Wwarning", installed / "share/man" / page)


@pytest.mark.parametrize(
    "shell",
    [
        "bash --norc|. {}/share/bash-completion/completions/basemail",
        "zsh -f|fpath+={}/share/zsh/site-functions; autoload compinit; compinit -uD",
    ],
)
def test_completion(installed, shell):
    command, setup = shell.format(installed).split("|")
    shutil.copy(NEWSLETTER, "news.eml")
    with terminal(command) as session:
        session.type(f"{setup}; echo $((6 * 7))nd", "Enter")
        session.wait_for("42nd")
        session.type("basemail conv", "Tab", "--dry", "Tab", "--format mb", "Tab", "new", "Tab")
        session.wait_for("basemail convert --dry-run --format mbox news.eml")


def test_the_first_command_of_the_readme(repository):
    """The second is what runs these tests. tests/debian/test_readme.py runs both."""
    shutil.copytree(repository, "clone")
    command = re.search("^scripts/try .*", (ROOT / "README.md").read_text(), re.MULTILINE)[0]
    done = execute("sh", "-c", command, cwd="clone")
    assert done.stdout.endswith(readme_shows()) and done.stderr == b"Building basemail\n"
