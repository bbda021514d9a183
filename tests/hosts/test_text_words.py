"""The text of each sample has the words that Chromium shows in a wide window, and no others."""

import email
import email.policy
import re
from collections import Counter
from pathlib import Path

import pytest
from harness import SAMPLES, run

IMAGE_NAMES = """[...document.images].filter(each => each.checkVisibility())
    .map(each => each.alt || each.title || each.closest("a")?.title || "").join(" ")"""


def words(text):
    return Counter(re.findall(r"\w+", text))


# Japanese has no spaces to tell where its words end.
@pytest.mark.parametrize(
    "name, missing, added",
    [("receipt", [], ["photos", "example"]), ("outlook", ["J"], []), ("hebrew", [], ["1", "2"])],
)
def test_the_words_are_chromium_s(only_chromium, name, missing, added):
    """It differs by a host for a nameless image, a Wingdings smiley, and the numbers of a list."""
    path = SAMPLES / f"pager/{name}.eml"
    message = email.message_from_bytes(path.read_bytes(), policy=email.policy.default)
    Path("part.html").write_text(message.get_content(), encoding="utf-8-sig")
    only_chromium.open("part.html", width=1000)
    theirs = words(only_chromium.evaluate("document.body.innerText"))
    text = run("view", "--to", "text", "--no-headers", "--width", "80", path).stdout.decode()
    ours = words(re.sub(r"(?m)^\[\d+\] .*|\[\d+\]", "", text))
    assert list(theirs - ours) == missing
    assert list(ours - theirs - words(only_chromium.evaluate(IMAGE_NAMES))) == added
