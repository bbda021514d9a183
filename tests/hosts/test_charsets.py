"""Every character of the Japanese and Chinese charsets, as Chromium decodes it."""

import pytest
from chromium import chromium
from harness import links

HIGH = range(0xA1, 0xFF)
PAIRS = [bytes([lead, trail]) for lead in range(0x81, 0xFF) for trail in range(0x40, 0x100)]
# Chromium gives these four a lone surrogate, where the standard has a letter and an accent.
ACCENTED = {b"\x88\x62", b"\x88\x64", b"\x88\xa3", b"\x88\xa5"}
CHARACTERS = {
    "gbk": [*PAIRS, b"\x80", b"\x81\x30\x84\x33", b"\x90\x30\x81\x30"],
    "big5": [pair for pair in PAIRS if pair not in ACCENTED],
    "euc-jp": [*PAIRS, *(bytes([0x8F, lead, trail]) for lead in HIGH for trail in HIGH)],
    "iso-2022-jp": [b"\x1b$B%c%c\x1b(B" % (a - 0x80, b - 0x80) for a in HIGH for b in HIGH],
}


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.mark.parametrize("charset", CHARACTERS)
def test_each_character_is_the_browsers(browser, charset):
    texts = [b"(%b)" % character for character in CHARACTERS[charset]]
    expected = browser.evaluate(
        f"{[list(text) for text in texts]}"
        f".map(bytes => new TextDecoder('{charset}').decode(new Uint8Array(bytes)))"
    )
    page = b"".join(b"<a href=x:y>%b</a>" % text for text in texts)
    found = [link["text"] for link in links("--format=html", "--charset", charset, input=page)]
    # A link's text has plain spaces in place of others.
    wrong = [row for row in zip(texts, found, expected) if row[1].split() != row[2].split()]
    assert (len(found), wrong[:10]) == (len(texts), [])
