"""The Markdown scanner against cmark, the reference parser of CommonMark."""

import itertools
import random
import re
from urllib.parse import urljoin
from xml.etree import ElementTree

import pytest
from harness import FROM, execute, links, mbox, run

DOCUMENTS = 300
BASE = "http://a/it's/b)&lt;/"

# U stands for a new URL, D for a new label, and L for one of the first few labels.
OPENINGS = ["> ", ">", "- ", "* ", "1. ", "2) ", "-    ", " ", "  ", "   ", "    ", "\t", "# "]
LINES = [
    "", "", "", "", "```", "````", "~~~", "``` x`", "---", "===", "* * *", "-", "<div>", "</div>",
    "<pre>", "</pre>", "<b>", "<!-- x", "<?x", "[D]: U", "[D]: U", "[D]: <U> 't'", "[D]:", "U",
    '[D]: U "t', "[D]: U (t) x", '"t"',
]  # fmt: skip
INLINES = [
    "[a](U)", "[a](U)", "![a](U)", "[a](<U x>)", '[a](U "t")', "[a]( U (t) )", "[a](U(x))",
    "[a](U\\))", "[a](U&amp;&#x41;)", "[![a](U)](U)", "[a][L]", "[L]", "[L][]", "[", "[", "![",
    "]", "](U)", "](U)", "](", "(U)", "U", ")", "(", "`", "`", "``", "\\", "\\[", "!", "<", ">",
    '"', "'", " ", " ", "x", "*", "<b>", "</b>", '<b c="', '">', "<b c='[a](U)'>", "-->", "?>",
    "<ab:", " ]]>", "<![CDATA[", "<a`@b>",
]  # fmt: skip


def generate(seed):
    """Random Markdown, after a paragraph that uses every label so that cmark shows its URL."""
    choose = random.Random(seed)
    urls, labels = itertools.count(), itertools.count()
    fill = {
        "U": lambda: choose.choice(["u", "/u", "../u"]) + str(next(urls)),
        "D": lambda: f"d{next(labels)}",
        "L": lambda: f"D{choose.randrange(4)}",
    }

    def line():
        opening = choose.choices(OPENINGS, k=choose.choice([0, 0, 1, 1, 2, 3]))
        inlines = choose.choices(INLINES, k=choose.randrange(1, 9))
        return "".join(opening + (inlines if choose.random() < 0.55 else [choose.choice(LINES)]))

    text = "".join(line() + "\n" for _ in range(30))
    text = re.sub(r"U|(?<=\[)[DL](?=])", lambda found: fill[found[0]](), text)
    uses = " ".join(f"[d{label}]" for label in range(next(labels)))
    return f"x {uses}\n\n{text}".replace("\n", choose.choice(["\n", "\r\n"]))


def parse(text):
    return ElementTree.fromstring(execute("cmark", "--to", "xml", input=text.encode()).stdout)


def destinations(tree):
    """Autolinks are left out: basemail lists those as it does in any text."""
    written = (node.get("destination", "ab:") for node in tree.iter())
    return {each for each in written if not each.startswith(("ab:", "mailto:"))}


def resolve(destination):
    return urljoin(BASE, destination) if destination else None


def rewrite(destination):
    """One that is empty or is like a template field stays."""
    return destination if destination[:1] in ("", "[") else resolve(destination)


def as_message(text):
    return f"Content-Base: {BASE}\nContent-Type: text/markdown\n\n{text}".encode()


@pytest.fixture(scope="module")
def documents():
    texts = [generate(seed) for seed in range(DOCUMENTS)]
    return [(text, parse(text)) for text in texts]


def test_the_same_destinations_are_found(documents):
    found = [set() for _ in documents]
    for each in links(input=mbox(as_message(text) for text, _ in documents)):
        if each["where"] == "markdown":
            found[each["message"] - 1].add(each["url"])
    assert sum(map(len, found)) > 5 * DOCUMENTS
    for (text, tree), ours in zip(documents, found):
        assert ours == set(map(resolve, destinations(tree))), text


def test_a_rewrite_changes_the_destinations_and_nothing_else(documents):
    def outline(tree, translate):
        return [
            (node.tag, node.text, node.get("title"), translate(node.get("destination", "")))
            for node in tree.iter()
        ]

    output = run(input=mbox(as_message(text) for text, _ in documents)).stdout
    texts = [each.split(b"\n\n", 1)[1][:-1].decode() for each in output.split(FROM)[1:]]
    for (text, tree), rewritten in zip(documents, texts, strict=True):
        expected = outline(tree, rewrite)
        assert outline(parse(rewritten), str) == expected, text
