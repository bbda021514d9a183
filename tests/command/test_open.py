"""Which browser view --open starts, and where the page must be for a snap to read it."""

import os
from pathlib import Path

import pytest
from harness import message, run, write_tree

PRINTER = b'#!/bin/sh\nprintf "%s\\n" "$@"\n'
pytestmark = pytest.mark.skipif(os.path.exists("/snap/bin"), reason="real snaps are installed")


def install(programs):
    write_tree(".", {"tmp/": None, **programs})
    for name in programs:
        os.chmod(name, 0o755)


def opened(command, status=0):
    here = os.getcwd()
    environment = {"BROWSER": command, "TMPDIR": f"{here}/tmp",
                   "PATH": f"{here}/bin:{here}/snapd/snap/bin:/bin"}
    done = run("view", "--open", input=message(1), env=environment, status=status)
    return done.stdout.decode().splitlines()


@pytest.mark.parametrize("command, arguments", [
    ("false:show", ["{}"]), ("::show  -a :", ["-a", "{}"]), (" : ", ["{}"]),
    ("show 100%% --url=%s b", ["100%", "--url={}", "b"]), ("show it's", ["it's", "{}"])])
def test_browser_is_read_as_xdg_open_reads_it(command, arguments):
    install({"bin/show": PRINTER, "bin/xdg-open": PRINTER})
    printed = opened(command)
    (page,) = Path("tmp").resolve().iterdir()
    assert printed == [each.format(page) for each in arguments]


def test_if_every_browser_fails_one_page_is_left():
    install({})
    opened("false:false:absent", status=69)
    assert len(os.listdir("tmp")) == 1


@pytest.mark.parametrize("command, snaps, default, expected", [
    ("", "firefox", "", "firefox"), ("chromium-browser", "firefox chromium", "", "chromium"),
    ("", "firefox chromium", "chromium_chromium.desktop", "chromium"),
    ("", "firefox chromium", "other.desktop", "firefox"), ("chromium", "", "", "chromium")])
def test_a_snap_gets_the_page_in_its_own_folder(scratch, command, snaps, default, expected):
    install({"bin/xdg-open": PRINTER, "bin/chromium-browser": PRINTER,
             "bin/xdg-mime": f"#!/bin/sh\necho {default}\n".encode(),
             **({} if snaps else {"snapd/snap/bin/chromium": PRINTER})})
    write_tree("snap", {f"{name}/common/": None for name in snaps.split()})
    (page,) = map(Path, opened(command))
    assert page.parent == scratch / "snap" / expected / "common"
    assert page.stat().st_mode & 0o777 == 0o600 and "<html" in page.read_text()
