"""The examples in the docs print what they say, with an installed basemail."""

import re
import shutil
from pathlib import Path

import pytest
from harness import ROOT, SAMPLES, execute

BLOCK = re.compile(r"^(?:```console|\.Bd -literal.*?)\n(.*?)^(?:```|\.Ed)$", re.DOTALL | re.M)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("docs/man/*"))]


@pytest.mark.parametrize("prefix", ["clone"], indirect=True)
@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_examples(installed, page):
    shutil.copytree(SAMPLES, "samples")
    for block in BLOCK.findall(page.read_text()):
        if block.startswith("#include"):
            Path("example.c").write_text(block.replace("\\e", "\\"))
            continue
        assert block.startswith("$ ")
        for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, _, expected = example.partition("\n")
            assert execute("sh", "-c", f"exec 2>&1; {command}").stdout.decode() == expected, command


@pytest.mark.parametrize("prefix", ["clone"], indirect=True)
def test_a_split_mbox_gives_the_same_bytes(installed):
    recipe = re.search(r"\$ (parallel --pipepart .*)", (ROOT / "docs/archives.md").read_text())[1]
    inbox = (SAMPLES / "messages/inbox.mbox").read_bytes() + b"\n"
    Path("inbox").write_bytes(inbox * 5000 + inbox.replace(b"\n", b"\r\n") * 5000)
    execute("sh", "-c", recipe.replace("100M", "100k --joblog jobs"))
    assert len(Path("jobs").read_text().splitlines()) > 10
    assert Path("joined").read_bytes() == execute("basemail", "inbox").stdout
