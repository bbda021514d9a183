import os
import shutil
import tempfile
from pathlib import Path

import pytest
from harness import IS_ROOT
from roots import Root


@pytest.fixture(scope="session", params=["bookworm", "trixie"])
def suite(request):
    return request.param


@pytest.fixture(scope="session")
def pristine(suite):
    """Only ever copied. ROOTS names a folder in which to keep it for the next run."""
    if not IS_ROOT:
        pytest.skip("debootstrap and chroot need root")
    with tempfile.TemporaryDirectory(prefix="basemail-") as folder:
        yield Root.bootstrap(suite, Path(os.environ.get("ROOTS", folder), suite))


@pytest.fixture(scope="session")
def builder(pristine):
    """A system in which the packages were built from only their declared build dependencies."""
    with tempfile.TemporaryDirectory(prefix="basemail-") as folder:
        root = pristine.copy(Path(folder, "builder"))
        root.add_source("build/basemail")
        root.shell(
            """cd /build/basemail
            apt-get -qy --no-install-recommends build-dep ./
            chown -R nobody /build
            setpriv --reuid nobody --regid nogroup --clear-groups \\
                env HOME=/build dpkg-buildpackage --no-sign"""
        )
        yield root


@pytest.fixture
def fresh(pristine, builder, scratch):
    """A new system, with the packages waiting in /tmp."""
    root = pristine.copy(scratch / "root")
    for package in builder.top.glob("build/*.deb"):
        shutil.copy(package, root.top / "tmp" / f"{package.name.partition('_')[0]}.deb")
    return root
