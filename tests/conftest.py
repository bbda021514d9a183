import os
import shutil
import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")
from harness import BASEMAIL, BUILD, IS_ROOT, NOBODY, ROOT  # noqa: E402


def pytest_addoption(parser):
    parser.addoption("--mail", action="append", default=[], help="more folders of messages")


@pytest.fixture
def mail_files(request):
    """The samples, and each file in the folders given with --mail."""
    more = [request.config.invocation_params.dir / path for path in request.config.option.mail]
    samples = (Path(__file__).parent.parent / "samples/messages").glob("*.eml")
    return sorted([*samples, *(path for top in more for path in top.rglob("*") if path.is_file())])


@pytest.fixture(autouse=True)
def backups(monkeypatch):
    """The usual backup folder, which is outside the test's own folder and does not exist yet."""
    with tempfile.TemporaryDirectory(prefix="basemail-") as folder:
        os.chmod(folder, 0o777)
        monkeypatch.setenv("XDG_DATA_HOME", folder)
        yield Path(folder, "basemail")


@pytest.fixture(autouse=True)
def scratch(monkeypatch):
    """Each test works in a folder of its own, which is also its home."""
    # A program whose terminal has just closed may still save its history there.
    with tempfile.TemporaryDirectory(prefix="basemail-", ignore_cleanup_errors=True) as folder:
        os.chmod(folder, 0o755)
        monkeypatch.chdir(folder)
        monkeypatch.setenv("HOME", folder)
        monkeypatch.setenv("PATH", f"{BUILD}:{os.environ['PATH']}")
        monkeypatch.setenv("ASAN_OPTIONS", "verify_asan_link_order=0")
        monkeypatch.setenv("TSAN_OPTIONS", f"suppressions={ROOT}/tests/thread-sanitizer.supp")
        monkeypatch.setenv("G_SLICE", "always-malloc")
        monkeypatch.setenv("GCOV_ERROR_FILE", os.devnull)
        monkeypatch.delenv("NO_COLOR", raising=False)
        yield Path(folder)


@pytest.fixture
def unprivileged(scratch):
    """Call this once the files are made. It gives the options that run a program as their owner."""

    def hand_over():
        (scratch / "bin").mkdir()
        shutil.copy(BASEMAIL, scratch / "bin")
        options = {"env": {"PATH": f"{scratch}/bin:/usr/bin:/bin"}}
        if IS_ROOT:
            for path in [scratch, *scratch.rglob("*")]:
                os.lchown(path, NOBODY, NOBODY)
            options.update(user=NOBODY, group=NOBODY, extra_groups=[])
        return options

    return hand_over
