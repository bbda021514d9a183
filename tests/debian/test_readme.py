"""The README's two commands, on a system that has nothing installed."""

import re

from harness import ROOT, readme_shows


def test_the_readme(pristine, scratch):
    root = pristine.copy(scratch / "root")
    root.add_source("root/basemail")
    commands = re.findall("^scripts/t.*", (ROOT / "README.md").read_text(), re.MULTILINE)
    tried, tested = (root.shell(f"cd /root/basemail; {command}") for command in commands)
    assert tried.stdout.endswith(readme_shows()) and b" passed" in tested.stdout
