"""Nothing in a message goes missing without a word: on generated trees, and on any mail."""

import base64
import binascii
import email.policy
import itertools
import os
import quopri
import random
import re
from dataclasses import dataclass, field
from email.errors import InvalidBase64LengthDefect

import pytest
from harness import run
from pages import HEADERS, multipart, part, png
from test_view import Page, calendar


@dataclass
class Tree:
    """A generated entity, and what a reader must get from it."""

    source: str
    texts: list = field(default_factory=list)  # each a set of words, of which one must be there
    others: list = field(default_factory=list)  # words that no alternative stands for
    files: dict = field(default_factory=dict)  # by name


class Forest:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.words = (f"word{number}x" for number in itertools.count())
        self.images = []

    def encoded(self, kind, text, headers=""):
        encoding = self.random.choice(["none", "base64", "quoted-printable", "footer", "stray"])
        if encoding == "quoted-printable":
            headers += "Content-Transfer-Encoding: quoted-printable\n"
            return Tree(part(kind, quopri.encodestring(text.encode()).decode(), headers))
        if encoding == "none":
            return Tree(part(kind, text, headers))
        loose = next(self.words)
        if encoding == "stray":
            headers += f"{loose} is no field\nX-After: it\n"
        source = part(kind, text.encode(), headers)
        if encoding == "footer":
            source += f"\n-- \n{loose}\n"
        return Tree(source, others=[loose] * (encoding != "base64"))

    def text(self):
        word = next(self.words)
        kind = self.random.choice(["plain", "html", "enriched"])
        image = self.random.choice([*self.images, None]) if kind == "html" else None
        tree = self.encoded(f"text/{kind}", word + (f"<img src=cid:{image}>" if image else ""))
        tree.texts = [{word}]
        return tree

    def blank(self):
        markup = self.random.choice(["", "<p>&nbsp;&zwnj;", "<p hidden>a", "<img src=//a.example>"])
        return self.encoded("text/html", markup)

    def file(self):
        word = next(self.words)
        kind = self.random.choice([
            "image/png", "image/tiff", "application/pdf", "text/csv", "text/calendar", "audio/ogg"])
        if kind.startswith("image/"):
            self.images.append(word)
        content = (png() if kind == "image/png" else b"") + word.encode()
        if kind == "text/calendar":
            content = calendar(f"SUMMARY:{word}").encode()
        disposition = self.random.choice(["inline", "attachment", f"inline; filename={word}"])
        headers = f"Content-ID: <{word}>\nContent-Disposition: {disposition}\n"
        files = {word: content} if "filename" in headers else {}
        return Tree(part(kind, content, headers), others=[word], files=files)

    def named_text(self):
        word = next(self.words)
        kind = self.random.choice(["plain", "html"])
        return Tree(part(f"text/{kind}; name={word}", word), files={word: word.encode()})

    def uuencoded(self):
        word, name = next(self.words), next(self.words)
        block = f"begin 644 {name}\n{binascii.b2a_uu(name.encode()).decode()}`\nend\n"
        return Tree(part("text/plain", f"{word}\n\n{block}"), [{word}], [name])

    def message(self, depth):
        inner = self.tree(depth - 1)
        source = f"Subject: inner\n{inner.source}"
        name = next(self.words) + ".eml"
        kind = self.random.choice(["message/rfc822", "application/octet-stream"])
        content = self.random.choice([source, source.encode()])
        return Tree(part(f"{kind}; name={name}", content), files={name: source.encode()})

    def multipart(self, depth):
        subtype = self.random.choice(["mixed", "alternative", "alternative", "related", "signed"])
        children = [self.tree(depth - 1) for _ in range(self.random.randint(1, 4))]
        texts = [each for child in children for each in child.texts]
        files = {name: data for child in children for name, data in child.files.items()}
        if subtype == "alternative" and texts:
            texts = [set().union(*texts, files)]
        others = [word for child in children for word in child.others]
        source = multipart(subtype, *(child.source for child in children))
        if self.random.random() < 0.2:
            others += [next(self.words), next(self.words)]
            source = source.replace("\n\n", f"\n\n{others[-2]}\n", 1) + others[-1] + "\n"
        return Tree(source, texts, others, files)

    def tree(self, depth):
        leaves = [self.text, self.text, self.blank, self.file, self.named_text, self.uuencoded]
        if depth == 0 or self.random.random() < 0.25:
            return self.random.choice(leaves)()
        return self.random.choice([self.multipart] * 5 + [self.message])(depth)


def all_that_is_given(page):
    """The text of a page, its downloads, and the images that a browser can show."""
    images = [url for url in page.values("img", "src") if url and url.startswith("data:image/png")]
    data = [*page.download_list(), *(base64.b64decode(url.partition(",")[2]) for url in images)]
    texts = [each.decode("latin-1") for each in data]
    return set(re.findall("word[0-9]+x", " ".join([page.text, *texts])))


@pytest.mark.parametrize("prefer", ["html", "plain"])
def test_each_part_of_a_generated_tree_reaches_the_reader(prefer):
    for seed in range(int(os.environ.get("LEDGER_TREES", 80))):
        tree = Forest(f"{prefer} {seed}").tree(4)
        done = run("view", "--prefer", prefer, input=(HEADERS + tree.source).encode())
        page = Page(done.stdout.decode())
        given = all_that_is_given(page)
        assert all(words & given for words in tree.texts), seed
        assert set(tree.others) <= given, seed
        assert tree.files.items() <= page.downloads().items(), seed
        # An image in an attached message is out of reach for the parts around that message.
        assert re.sub(b".*image is missing.*\n", b"", done.stderr) == b"", seed


def test_the_text_has_the_words_and_the_files_of_the_page():
    for seed in range(40):
        message = (HEADERS + Forest(seed).tree(3).source).encode()
        page = Page(run("view", input=message).stdout.decode())
        text = run("view", "--to", "text", "--width", "500", input=message).stdout.decode()
        wanted = [*re.findall("word[0-9]+x", page.text), *page.downloads()]
        assert [each for each in wanted if each not in text] == [], seed


def test_a_tree_that_is_cut_anywhere_says_so():
    for seed in range(40):
        forest = Forest(seed)
        source = HEADERS + multipart("mixed", forest.tree(3).source)
        cut = forest.random.randrange(source.index("\n\n"), source.rindex("\n--"))
        done = run("view", "--strict", input=source[:cut].encode(), status=65)
        assert b'<p class="warning">' in done.stdout, seed
        run("links", "--strict", input=source[:cut].encode(), status=65)


def words_of(text):
    """Runs of ASCII letters and digits, on which all decoders agree."""
    return set(re.findall("[0-9A-Za-z]+", text))


def content_of(entity):
    """None if Python gives up on damaged base64, and so would return its digits."""
    data = entity.get_payload(decode=True)
    gave_up = any(isinstance(each, InvalidBase64LengthDefect) for each in entity.defects)
    return None if gave_up else data


def text_of(body):
    """What a browser shows of a body. Uuencoded files are left out, as they become downloads."""
    charset = body.get_content_charset("latin-1").replace("gb2312", "gbk")
    data = content_of(body) or b""
    try:
        text = data.decode(charset, "replace")
    except LookupError:
        text = data.decode("latin-1")
    if body.get_content_subtype() == "html":
        # A remark may follow a link, so its end is the end of a word.
        return Page(re.sub("(?si)<noframes>.*?</noframes>|<[a-z][^>]*$|</a>", " ", text)).text
    return re.sub("(?ms)^begin [0-7]{3} .*?^end$", "", text)


def find_losses(message, page):
    """What Python's email package finds in a message, and the page lacks."""
    downloads = [None, *page.download_list()]
    for each in message.walk():
        is_file = each.get_filename() or each.get_content_disposition() == "attachment"
        if is_file and not each.is_multipart() and content_of(each) not in downloads:
            yield f"the file {each.get_filename()}"
    attached = [each for each in message.walk() if each.get_content_type() == "message/rfc822"]
    if len(attached) > page.text.count("message/rfc822, "):
        yield "an attached message"
    if (body := message.get_body(("html", "plain"))) is not None:
        shown = re.sub("[^0-9A-Za-z]", "", page.text)
        if missing := sorted(word for word in words_of(text_of(body)) if word not in shown):
            yield f"{len(missing)} words, such as {missing[:5]}"


def test_a_page_holds_every_file_and_word_that_python_finds(mail_files):
    losses = {}
    for path in mail_files:
        data = path.read_bytes()
        sent = re.sub(b"(?m)^>(>*From )", rb"\1", data) if data.startswith(b"From ") else data
        message = email.message_from_bytes(sent, policy=email.policy.default)
        page = Page(run("view", "--format", "message", input=data).stdout.decode())
        if found := list(find_losses(message, page)):
            losses[str(path)] = found
    assert not losses, "\n".join(f"{path}: {found}" for path, found in losses.items())
