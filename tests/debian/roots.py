"""Fresh Debian systems in folders, and running commands in them."""

import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from harness import ROOT, execute

PATH = "PATH=/usr/sbin:/usr/bin"
ENTER = """mount -t proc proc "$0/proc"
    mount -t devpts -o newinstance,ptmxmode=0666 devpts "$0/dev/pts"
    exec chroot "$0" "$@"
"""


def mirror():
    """The Debian archive that this machine's apt uses."""
    targets = execute("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian")
    addresses = targets.stdout.decode().split()
    assert addresses, "apt's sources name no Debian archive"
    return addresses[0]


@dataclass
class Root:
    top: Path

    @classmethod
    def bootstrap(cls, suite, top):
        """Makes the smallest system of that release, unless an earlier run left one there."""
        root = cls(top)
        ready = top / "usr/sbin/policy-rc.d"
        if not ready.exists():
            shutil.rmtree(top, ignore_errors=True)
            execute("unshare", "--mount", "debootstrap", "--variant=minbase", suite, top, mirror())
            # A disposable system need not wait for the disk, and must start no service.
            (top / "etc/dpkg/dpkg.cfg.d/unsafe-io").write_text("force-unsafe-io\n")
            ready.write_text("#!/bin/sh\nexit 101\n")
            ready.chmod(0o755)
        root.shell("apt-get -q update")
        return root

    def copy(self, top):
        execute("cp", "-a", "--reflink=auto", self.top, top)
        return Root(top)

    def run(self, *command):
        """Runs with no environment variable set. No process or mount outlives the command."""
        isolated = ["unshare", "--pid", "--fork", "--kill-child", "--mount"]
        inside = ["sh", "-ec", ENTER, self.top, "/usr/bin/env", "--ignore-environment"]
        done = execute(*isolated, *inside, *command, status=None, timeout=1800)
        if done.returncode != 0:
            ends = (text[-4000:].decode(errors="replace") for text in (done.stdout, done.stderr))
            pytest.fail("\n".join([f"{command[-1]}: status {done.returncode}", *ends]))
        return done

    def shell(self, script):
        return self.run(PATH, "DEBIAN_FRONTEND=noninteractive", "sh", "-ec", script)

    def install(self, *packages):
        self.shell(f"apt-get -qy --no-install-recommends install {' '.join(packages)}")

    def add_source(self, folder):
        """Copies what a clone of the work tree would hold, committed or not."""
        listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
        for name in execute(*listing, cwd=ROOT).stdout.decode().split("\0")[:-1]:
            if (ROOT / name).exists():
                (self.top / folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, self.top / folder / name)
