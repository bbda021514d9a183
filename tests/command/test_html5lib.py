"""The scanner finds the same URL attributes, with the same values, as html5lib."""

import random
import re
from collections import defaultdict
from pathlib import Path
from unittest import mock

import html5lib
from harness import FROM, leaves, links

ATTRIBUTES = {
    "href": "a area link",
    "src": "img script iframe input embed",
    "background": "body td table",
    "action": "form",
    "cite": "blockquote q",
}
WHERE = {f"{tag}@{name}" for name, tags in ATTRIBUTES.items() for tag in tags.split()}
CONTROLS = "".join(map(chr, range(1, 33)))
NOISE = [
    "<!--", "-->", "--!>", "<!-->", "<!", "<?", ">", "<", "</", "'", '"', "=", " ", "\n", "text",
    "<script>", "</script>", "</script ", "<style>", "</style>", "<title>", "</TITLE>",
    "<textarea>", "</textarea>", "<xmp>", "</xmp>", "<noscript>", "</iframe>", "<noembed>",
    "</noembed>", "<![CDATA[", "]]>", "<p ", "</a ", "<b>", "<!DOCTYPE ",
]
VALUES = ["g", "/", "?a=1", "&amp;", "&amp", "&copy=", "&notit;", "&#47", "&#x80;", "&", ">", "'"]


def generate(dice):
    def attribute():
        quote = dice.choice(['"', "'", ""])
        value = "x:" + "".join(dice.choices(VALUES, k=dice.randrange(4)))
        name = dice.choice(["href", "HREF", "src", "src", "cite", "alt", "hre"])
        gap = dice.choice([" ", "\n", "/", "", " / "])
        return f"{gap}{name}{dice.choice(['=', ' = ', '=='])}{quote}{value}{quote}"

    def tag():
        name = dice.choice(["a", "A", "img", "q", "link", "script", "iframe", "p"])
        attributes = "".join(attribute() for _ in range(dice.randrange(1, 4)))
        return f"<{name}{attributes}{dice.choice(['>', '/>', ' >'])}"

    return "".join(dice.choice(NOISE) if dice.random() < 0.6 else tag() for _ in range(20))


class Recorder(html5lib._tokenizer.HTMLTokenizer):
    """The tree builder steers the tokenizer, but then drops some tags and repeats others."""

    def __iter__(self):
        self.found = []
        for token in super().__iter__():
            if token["type"] == html5lib.constants.tokenTypes["StartTag"]:
                for name, value in token["data"].items():
                    self.found.append((f"{token['name']}@{name}", value))
            yield token


def found_by_html5lib(markup):
    parser = html5lib.HTMLParser()
    with mock.patch("html5lib.html5parser._tokenizer", HTMLTokenizer=Recorder):
        parser.parse(markup)
    return [
        (where, re.sub("[\t\r\n]", "", value.strip(CONTROLS)))
        for where, value in parser.tokenizer.found
        if where in WHERE
    ]


def found_by_basemail(documents):
    header = FROM + b"Content-Type: text/html; charset=utf-8\nContent-Length: %d\n\n"
    encoded = [document.encode() for document in documents]
    Path("box").write_bytes(b"".join(header % len(each) + each + b"\n" for each in encoded))
    found = defaultdict(list)
    for link in links("box"):
        if link["where"] in WHERE:
            found[link["message"] - 1].append((link["where"], link["raw"]))
    return found


def decoded(found):
    """What html5lib makes of the bytes that basemail took for each value."""
    markup = "".join('<link href="%s">' % raw.replace('"', "&quot;") for _, raw in found)
    return [(where, value) for (where, _), (_, value) in zip(found, found_by_html5lib(markup))]


def compare(documents):
    ours = found_by_basemail(documents)
    for number, document in enumerate(documents):
        assert decoded(ours[number]) == found_by_html5lib(document), document
    return sum(map(len, ours.values()))


def test_generated_markup():
    assert compare([generate(random.Random(seed)) for seed in range(3000)]) > 1000


def test_mail(mail_files):
    parts = [part for path in mail_files for part in leaves(path.read_bytes())]
    bodies = [body for kind, body in parts if kind == "text/html"]
    # Only basemail looks into conditional comments, and the comparison knows no SVG.
    hidden = [re.sub(rb"(?i)(<!--)\[if|(<s)vg", rb"\1\2", body) for body in bodies]
    count = compare([body.decode("latin-1").replace("\0", "") for body in hidden])
    print(f"{len(bodies)} documents, {count} attributes")
    assert count > 0


def test_character_references():
    dice = random.Random(5)
    names = [f"&{name}" for name in html5lib.constants.entities if name not in ("Tab;", "NewLine;")]
    values = [f"x:{name}{dice.choice(['=', 'x', '/'])}" for name in names]
    values += [f"x:&#{number}/" for number in [0, *range(33, 200), 0xD800, 0x1F600, 0x110000]]
    markup = "".join(f'<a href="{value}">' for value in values)
    urls = {link["url"] for link in links("--format", "html", input=markup.encode())}
    assert urls == {value for _, value in found_by_html5lib(markup)}
