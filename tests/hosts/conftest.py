import os
import shutil
import tempfile
from pathlib import Path

import pytest
from chromium import chromium
from firefox import firefox, offline
from harness import IS_ROOT, ROOT, execute


@pytest.fixture(scope="module")
def no_network():
    """The module's tests, and all that they start, can reach only their own loopback."""
    if not IS_ROOT:
        pytest.skip("only root can make a network namespace")
    with offline():
        yield


@pytest.fixture(scope="module", params=[chromium, firefox], ids=["chromium", "firefox"])
def each_browser(request, no_network):
    with request.param() as opened:
        yield opened


@pytest.fixture(scope="module")
def only_chromium(no_network):
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="session")
def repository():
    """A git repository of the work tree as it is now, committed or not."""
    with tempfile.TemporaryDirectory(prefix="basemail-") as folder:
        ignored = shutil.ignore_patterns(".git", "build", "build-*", "__pycache__", ".*_cache")
        top = shutil.copytree(ROOT, Path(folder, "basemail"), ignore=ignored)
        git = ["git", "-C", top, "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "test"]):
            execute(*git, *arguments)
        yield top


def from_clone(repository, folder):
    execute("git", "clone", repository.as_uri(), folder / "source")
    return folder / "source"


def from_tarball(repository, folder):
    execute("meson", "setup", folder / "dist", repository)
    execute("meson", "dist", "--no-tests", "-C", folder / "dist")
    (tarball,) = folder.glob("dist/meson-dist/*.tar.xz")
    execute("tar", "-C", folder, "-xf", tarball)
    return folder / tarball.name.removesuffix(".tar.xz")


@pytest.fixture(scope="session", params=["clone", "tarball"])
def prefix(request, repository):
    """An installation whose source and build folders are gone."""
    with tempfile.TemporaryDirectory(prefix="basemail-") as name:
        folder = Path(name)
        source = (from_clone if request.param == "clone" else from_tarball)(repository, folder)
        options = ["--libdir=lib", "-Dintrospection=enabled", "-Dtests=disabled", "-Dwerror=true"]
        execute("meson", "setup", f"--prefix={folder}/prefix", *options, source / "build", source)
        execute("meson", "install", "-C", source / "build")
        shutil.rmtree(source)
        yield folder / "prefix"


@pytest.fixture
def installed(prefix, monkeypatch):
    monkeypatch.setenv("PATH", f"{prefix}/bin:{os.environ['PATH']}")
    monkeypatch.setenv("PKG_CONFIG_PATH", f"{prefix}/lib/pkgconfig")
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{prefix}/lib")
    monkeypatch.setenv("PYTHONPATH", str(next(prefix.glob("lib/python*/*-packages"))))
    monkeypatch.setenv("GI_TYPELIB_PATH", f"{prefix}/lib/girepository-1.0")
    return prefix
