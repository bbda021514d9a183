"""In markup of any shape, the text shows the words that html5lib's tree does not hide."""

import random
import re

import html5lib
from harness import run

NAMES = (
    "p p div div span b i font a ul ol li li dl dt dd h1 h2 blockquote pre center table table "
    "tbody tr tr td td th caption o:p"
).split()


def make_document(dice, number):
    pieces = [dice.choice(["", "<!DOCTYPE html>"])]
    for index in range(dice.randrange(4, 40)):
        name = dice.choice(NAMES)
        kind = dice.random()
        if kind < 0.3:
            pieces.append(f" w{number}x{index} ")
        elif kind < 0.55:
            pieces.append(f"</{name}>")
        elif kind < 0.58:
            pieces.append(dice.choice(["<br>", "<hr>", "<img>"]))
        else:
            pieces.append(f"<{name}{' hidden' if dice.random() < 0.2 else ''}>")
    return "".join(pieces)


def words_in(element):
    if "hidden" in element.attrib:
        return set()
    words = set((element.text or "").split())
    for child in element:
        words |= words_in(child) | set((child.tail or "").split())
    return words


def shown_words(document):
    return words_in(html5lib.parse(document))


def moves_words(document):
    """Whether a formatting element's end moves earlier words out of something hidden."""
    ends = re.finditer(r"</(a|b|i|font)>|<a\b[^>]*>", document)
    return any(
        shown_words(document[: end.start()]) != shown_words(document[: end.end()]) for end in ends
    )


def is_misread(document):
    """Against the standard, html5lib can leave an item straight in a table."""
    tree = html5lib.parse(document, namespaceHTMLElements=False)
    parts = [each for each in tree.iter() if each.tag in ("table", "tbody", "tr")]
    return any(child.tag in ("li", "dd", "dt") for part in parts for child in part)


def test_the_same_words_are_shown():
    dice = random.Random(2)
    documents = [make_document(dice, number) for number in range(700)]
    parts = "".join(f"--b\nContent-Type: text/html\n\n{each}\n" for each in documents)
    message = f"Content-Type: multipart/mixed; boundary=b\n\n{parts}--b--\n"
    text = run("view", "--to", "text", input=message.encode()).stdout.decode()
    found = set(re.findall(r"w\d+x\d+", text))
    different = [each for each in documents if shown_words(each) != found & set(each.split())]
    assert len(found) > 2000 and len(different) < 10
    assert [each for each in different if not moves_words(each) and not is_misread(each)] == []
