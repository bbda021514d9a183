"""The scanner finds the same URL attributes, with the same values, as html5lib."""

import itertools
import random
import re
import runpy
from collections import defaultdict
from fnmatch import fnmatchcase
from pathlib import Path
from unittest import mock

import html5lib
from harness import FROM, ROOT, leaves, links

# For each attribute that holds URLs, the HTML elements on which it does. v:* is any VML element.
HTML = {
    "href": "a area link v:*",
    "src": "img script input iframe frame embed source track audio video image bgsound layer "
    "ilayer xml fig overlay note hr ul li h1 h2 h3 h4 h5 h6 select textarea v:* amp-img amp-anim "
    "amp-video amp-audio amp-iframe amp-list amp-state",
    "style": "*",
    "background": "body table thead tbody tfoot tr td th col colgroup layer ilayer",
    "action": "form isindex",
    "action-xhr": "form",
    "formaction": "button input",
    "srcset": "img source image amp-img amp-anim",
    "srcdoc": "iframe",
    "imagesrcset": "link",
    "poster": "video amp-video",
    "cite": "blockquote q del ins",
    "data": "object",
    "longdesc": "img frame iframe",
    "lowsrc": "img input",
    "dynsrc": "img input",
    "usemap": "img input object",
    "codebase": "object applet",
    "classid": "object",
    "archive": "object",
    "pluginspage": "embed",
    "profile": "head",
    "ping": "a area",
    "manifest": "html",
    "icon": "command menuitem",
    "content": "meta",
    "o:href": "v:*",
}
CSS = "style fill stroke filter mask clip-path marker-start marker-mid marker-end cursor".split()
SVG = {"href": "*", "xlink:href": "*", "ping": "a", **dict.fromkeys(CSS, "*")}
LISTS = ["classid", "archive", "profile", "ping"]
SRCSETS = ["srcset", "imagesrcset"]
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
        name = dice.choice(["href", "HREF", "src", "src", "cite", "ping", "lowsrc", "alt", "hre"])
        gap = dice.choice([" ", "\n", "/", "", " / "])
        return f"{gap}{name}{dice.choice(['=', ' = ', '=='])}{quote}{value}{quote}"

    def tag():
        name = dice.choice(["a", "A", "img", "q", "link", "script", "iframe", "p"])
        attributes = "".join(attribute() for _ in range(dice.randrange(1, 4)))
        return f"<{name}{attributes}{dice.choice(['>', '/>', ' >'])}"

    return "".join(dice.choice(NOISE) if dice.random() < 0.6 else tag() for _ in range(20))


def urls_in(name, attributes):
    """The URLs in one attribute's value."""
    value = attributes[name]
    if name in CSS:
        return re.findall(r"""url\(\s*["']?(.*?)["']?\s*\)""", value, re.I | re.DOTALL)
    if name in SRCSETS:
        return re.findall(r"[\s,]*(\S*[^\s,])(?:,|[^,]*)", value)
    if name in ("classid", "archive") and "codebase" in attributes:
        return []  # They are relative to the codebase, not to the document's base.
    if name in LISTS:
        return re.findall(r"[^ \t\n\f\r]+", value)
    if name == "content":
        refreshes = attributes.get("http-equiv", "").lower() == "refresh"
        return re.findall(r"""url\s*=\s*['"]?([^'"]*)""", value, re.I) if refreshes else []
    return [value]


class Recorder(html5lib._tokenizer.HTMLTokenizer):
    """The tree builder steers the tokenizer, but then drops some tags and repeats others."""

    def __iter__(self):
        self.found = []
        for token in super().__iter__():
            if token["type"] != html5lib.constants.tokenTypes["StartTag"]:
                yield token
                continue
            tag, attributes = token["name"], dict(token["data"])
            yield token
            # By now the tree builder has given a foreign element its namespace.
            table = SVG if "namespace" in token else HTML
            for name in attributes:
                if not any(fnmatchcase(tag, each) for each in table.get(name, "").split()):
                    continue
                if name == "srcdoc":
                    self.found += found_by_html5lib(attributes[name])
                else:
                    where = "css" if name in CSS else f"{tag}@{name}"
                    self.found += [(where, url) for url in urls_in(name, attributes)]


def found_by_html5lib(markup):
    parser = html5lib.HTMLParser()
    with mock.patch("html5lib.html5parser._tokenizer", HTMLTokenizer=Recorder):
        parser.parse(markup)
    found = parser.tokenizer.found
    return [(where, re.sub("[\t\r\n]", "", url.strip(CONTROLS))) for where, url in found]


def list_links(documents):
    header = FROM + b"Content-Type: text/html; charset=utf-8\nContent-Length: %d\n\n"
    encoded = [document.encode() for document in documents]
    Path("box").write_bytes(b"".join(header % len(each) + each + b"\n" for each in encoded))
    return links("box")


def found_by_basemail(documents):
    found = defaultdict(list)
    for link in list_links(documents):
        if link["where"] not in ("base@href", "text"):
            found[link["message"] - 1].append((link["where"], link["raw"]))
    return found


def decoded(found):
    """What html5lib makes of the bytes that basemail took for each value."""
    markup = "".join('<link href="%s">' % raw.replace('"', "&quot;") for _, raw in found)
    return [(where, value) for (where, _), (_, value) in zip(found, found_by_html5lib(markup))]


def compare(documents):
    ours = found_by_basemail(documents)
    for number, document in enumerate(documents):
        assert decoded(ours[number]) == found_by_html5lib(document), document[:2000]
    return sum(map(len, ours.values()))


def test_every_attribute_on_every_element():
    def value(name):
        if name in CSS:
            return "url(a) url(&quot;b&quot;)"
        return {"content": "0; URL=a,b", "srcdoc": "<img src=a>"}.get(name, "a 1x, b&amp;c")

    # The scanner's own table adds any name that the tables here lack, and the test then fails.
    table = runpy.run_path(ROOT / "src/lib/scan/html/names.py")["ATTRIBUTES"]
    names = sorted({*HTML, *SVG, "alt", "value", *(row.name for row in table)})
    elements = " ".join([*HTML.values(), *(row.html for row in table), "div use"])
    tags = sorted(set(elements.replace("*", "shape").split()))
    attributes = "".join(f' {name}="{value(name)}"' for name in names)
    lists = [f"http-equiv=refresh{attributes}", attributes.replace("codebase", "code")]
    openings = ["", "<svg>", "<svg><desc>", "<svg></svg>"]
    documents = ["{}<{} {}>".format(*each) for each in itertools.product(openings, tags, lists)]
    assert compare(documents) > 1000


def test_generated_markup():
    assert compare([generate(random.Random(seed)) for seed in range(3000)]) > 1000


def shown_text(element):
    """The text that is in no hyperlink and in no element that hides it."""
    hiding = ("script", "style", "title", "iframe", "noembed")
    is_link = element.tag == "a" and "href" in element.attrib
    if is_link or element.tag in hiding or not isinstance(element.tag, str):
        return ""
    inner = (f"{shown_text(child)} {child.tail or ''}" for child in element)
    return " ".join([element.text or "", *inner])


def test_urls_in_visible_text():
    """Each link is closed at once, since a browser would open it again around later text."""
    pieces = [*NOISE, "<a href=g>http://no/</a>", "<img alt=' http://no/ '>", "<plaintext>"]
    pieces += [" http://a/?b&amp;c ", " http:&#47;/d/ "] * 6
    dices = map(random.Random, range(1000))
    documents = ["".join(dice.choices(pieces, k=10)) for dice in dices]
    url = re.compile(r"http://\w+/(?:\?b[&;\w]*)?")
    ours = defaultdict(list)
    for link in list_links(documents):
        if link["where"] == "text":
            ours[link["message"] - 1].append(link["url"])
    for number, document in enumerate(documents):
        text = shown_text(html5lib.parse(document, namespaceHTMLElements=False))
        assert url.findall(" ".join(ours[number])) == url.findall(text), document
    assert sum(map(len, ours.values())) > 500


def test_mail(mail_files):
    parts = [part for path in mail_files for part in leaves(path.read_bytes())]
    bodies = [body for kind, body in parts if kind == "text/html"]
    # Only basemail looks into conditional comments, noframes and style sheets.
    hidden = [re.sub(rb"(?i)(?<=<!--)\[if|noframes|url\(|@import", b"x", body) for body in bodies]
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
