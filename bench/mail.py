"""The mail that the benchmark runs on: read from a mailbox, or made from a seed."""

import base64
import email
import mailbox
import quopri
import random
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from urllib.parse import quote

BASE = "http://news.example.org/2027/01/index.html"
SEPARATOR = b"From list@example.org Fri Jan  1 00:00:00 2027\n"
WORDS = (
    "the of and to in that is for with this from release list server patch would about "
    "which there message because configuration offer subscribe today available"
).split()
ORIGIN = re.compile(
    rb"""\b((?:href|src|background|action)=(?:3D)?["']?)https?://[^/"'\s>=]*""", re.I
)
LINK = re.compile(rb"""\b(href=(?:3D)?["'])(https?://[^"'\s>]*)(?=["'])""", re.I)
WRAPPER = (
    b"https://eur03.safelinks.protection.outlook.com/?url={}&amp;data=05%7C02%7C"
    + b"0123456789abcdef" * 14
    + b"%7C0&amp;sdata=" + b"Ab3" * 14 + b"%3D&amp;reserved=0"
)


def read(path: Path) -> list[bytes]:
    """The messages of an mbox, of a single file, or of every file under a folder."""
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if file.is_file())
        return [message for file in files for message in read(file)]
    data = path.read_bytes()
    if not data.startswith(b"From "):
        return [data]
    if b"\nFrom " not in data:
        return [data.partition(b"\n")[2]]
    box = mailbox.mbox(path)
    return [box.get_bytes(key) for key in box.keys()]


def based(message: bytes) -> bytes:
    """Gives the message a base and cuts the scheme and host from its links."""
    line_end = b"\r\n" if message.partition(b"\n")[0].endswith(b"\r") else b"\n"
    return f"Base: <URL:{BASE}>".encode() + line_end + ORIGIN.sub(rb"\1", message)


def behind_gateway(message: bytes) -> bytes:
    """Puts each link into Safe Links, as a gateway does, with tokens of the usual length."""

    def wrap(link: re.Match[bytes]) -> bytes:
        equals = b"=3D" if b"=3D" in link[1] else b"="
        url = quote(link[2].replace(equals, b"=").replace(b"&amp;", b"&"), safe="").encode()
        soft_break = b"=\n" if equals == b"=3D" else b""
        wrapper = WRAPPER.replace(b"=", equals).replace(b"{}", url)
        lines = re.findall(rb"(?:=3D|.){1,68}", wrapper) if soft_break else [wrapper]
        return link[1] + soft_break.join([b"", *lines, b""])

    return LINK.sub(wrap, message)


def mbox(messages: Iterable[bytes], size: int) -> bytes:
    """The messages, repeated until they fill at least `size` bytes."""
    once = b"".join(
        SEPARATOR + message.replace(b"\nFrom ", b"\n>From ").rstrip(b"\n") + b"\n\n"
        for message in messages
    )
    return once * -(-size // len(once))


def references(messages: Iterable[bytes]) -> list[bytes]:
    """The link values that uriparser accepts too."""
    pattern = re.compile(rb'(?:href|src)="([\w./?&=;:,+~-]+)"', re.I)
    return [url for message in messages for url in pattern.findall(message)]


def sentence(dice: random.Random, words: int = 11) -> str:
    return " ".join(dice.choices(WORDS, k=words))


def link(dice: random.Random) -> str:
    path = "/".join(dice.choices(WORDS, k=dice.randint(1, 3)))
    query = f"?id={dice.randrange(10**6)}&amp;from=mail" if dice.random() < 0.3 else ".html"
    return f"http://www.example.org/{path}{query}"


def page(dice: random.Random, rows: int, text: Callable[[random.Random], str] = sentence) -> str:
    cells = "".join(
        f'<tr><td width="{dice.randrange(600)}" valign="top" style="padding:4px;color:#333">\n'
        f'<font face="Arial, sans-serif" size="2">{text(dice)}<br>\n{text(dice)}\n'
        f'<a href="{link(dice)}">{dice.choice(WORDS)}</a></font></td>\n'
        f'<td><img src="{link(dice)}" width="1" height="8" alt=""></td></tr>\n'
        for _ in range(rows)
    )
    return f"<html><head><title>News</title></head><body><table>\n{cells}</table></body></html>\n"


def header(dice: random.Random, hops: int = 6) -> str:
    trace = "".join(
        f"Received: from mx{hop}.example.org (mx{hop}.example.org [192.0.2.{hop}])\n"
        f"\tby mail.example.net with ESMTP id {dice.randrange(16**10):X}\n"
        "\tfor <reader@example.net>; Fri, 1 Jan 2027 00:00:00 +0000\n"
        for hop in range(hops)
    )
    return (
        f"{trace}From: News <list@example.org>\nTo: reader@example.net\n"
        f"Subject: {sentence(dice, 6)}\nDate: Fri, 1 Jan 2027 00:00:00 +0000\n"
        f"Message-ID: <{dice.randrange(16**16):x}@example.org>\nMIME-Version: 1.0\n"
        "List-Unsubscribe: <http://lists.example.org/leave>, <mailto:leave@example.org>\n"
    )


def entity(content_type: str, content: bytes, encoding: str = "8bit") -> bytes:
    encoders: dict[str, Callable[[bytes], bytes]] = {
        "base64": base64.encodebytes,
        "quoted-printable": quopri.encodestring,
    }
    top = f"Content-Type: {content_type}\nContent-Transfer-Encoding: {encoding}\n\n"
    return top.encode() + encoders.get(encoding, bytes)(content)


def multipart(subtype: str, *parts: bytes) -> bytes:
    top = f'Content-Type: multipart/{subtype}; boundary="=_part"\n\n'.encode()
    return top + b"".join(b"--=_part\n" + part + b"\n" for part in parts) + b"--=_part--\n"


def seeded(count: int = 3000) -> list[bytes]:
    """Mostly list mail in plain text, some newsletters and a few attachments."""
    dice = random.Random(1808)
    messages = []
    for _ in range(count):
        lines = (sentence(dice) + "\n" for _ in range(dice.randint(5, 50)))
        body = entity("text/plain; charset=us-ascii", "".join(lines).encode())
        kind = dice.random()
        if kind < 0.14:
            encoding = dice.choice(["8bit", "quoted-printable"])
            html = entity("text/html", page(dice, dice.randint(5, 60)).encode(), encoding)
            body = multipart("alternative", body, html) if kind < 0.05 else html
        elif kind < 0.15:
            body = multipart("mixed", body, entity("image/png", dice.randbytes(30000), "base64"))
        messages.append(header(dice).encode() + body)
    return messages


def with_attachment(size: int) -> bytes:
    dice = random.Random(2045)
    html = entity("text/html", page(dice, 20).encode())
    file = entity("application/pdf", dice.randbytes(size * 3 // 4), "base64")
    return based(header(dice).encode() + multipart("mixed", html, file))


def html_parts(messages: Iterable[bytes]) -> list[bytes]:
    """The decoded HTML in the messages, or else in seeded ones, with relative links."""
    parts = (part for data in messages for part in email.message_from_bytes(data).walk())
    payloads = (p.get_payload(decode=True) for p in parts if p.get_content_type() == "text/html")
    pages = [ORIGIN.sub(rb"\1", text) for text in payloads if isinstance(text, bytes)]
    return pages or html_parts(seeded())


def wrapped(content_type: str, texts: Iterable[bytes], encoding: str = "8bit") -> list[bytes]:
    """A based message for each text."""
    dice = random.Random(3986)
    return [based(header(dice).encode() + entity(content_type, text, encoding)) for text in texts]


def style_sheet(rules: int) -> str:
    def rule(number: int) -> str:
        image = f"background:url(../img/{number}.png);" if number % 8 == 0 else ""
        return f".c{number} > a:hover{{margin:0 {number % 9}px;{image}color:rgba(0,0,0,.5)}}\n"

    return "".join(map(rule, range(rules)))


def large_css() -> list[bytes]:
    text = f"<style>\n{style_sheet(5000)}</style>{page(random.Random(1), 20)}"
    return wrapped("text/html", [text.encode()])


def link_dense() -> list[bytes]:
    dice = random.Random(2)
    items = "".join(f'<li><a href="{link(dice)}">{number}</a>\n' for number in range(2000))
    return wrapped("text/html", [items.encode()])


def japanese() -> list[bytes]:
    def text(dice: random.Random) -> str:
        return "".join(dice.choices("次の社会記事を読むためにはこちらから登録してください", k=24))

    dice = random.Random(2022)
    pages = (page(dice, 30, text).encode("iso-2022-jp") for _ in range(50))
    return wrapped("text/html; charset=iso-2022-jp", pages, "7bit")


def saved_page() -> bytes:
    """As a browser saves one: quoted-printable markup and styles, then the images."""
    dice = random.Random(2557)

    def part(name: str, content_type: str, content: bytes, encoding: str) -> bytes:
        location = f"Content-Location: http://www.example.org/{name}\n"
        return location.encode() + entity(content_type, content, encoding)

    images = range(0, 160, 8)
    markup = '<link rel="stylesheet" href="css/site.css">\n' + page(dice, 400)
    return b"MIME-Version: 1.0\n" + multipart(
        "related",
        part("index.html", "text/html", markup.encode(), "quoted-printable"),
        part("css/site.css", "text/css", style_sheet(2000).encode(), "quoted-printable"),
        *(part(f"img/{name}.png", "image/png", dice.randbytes(9000), "base64") for name in images),
    )


# The kinds of mail that a mixed mailbox hides. Some are made from that mailbox's messages.
SHAPES: dict[str, Callable[[list[bytes]], list[bytes]]] = {
    "All base64": lambda mail: wrapped("text/html", html_parts(mail), "base64"),
    "Large CSS": lambda _: large_css(),
    "Saved pages": lambda _: [based(saved_page())],
    "All quoted-printable": lambda mail: wrapped("text/html", html_parts(mail), "quoted-printable"),
    "CRLF": lambda mail: [re.sub(rb"\r?\n", b"\r\n", based(message)) for message in mail],
    "Link-dense HTML": lambda _: link_dense(),
    "ISO-2022-JP": lambda _: japanese(),
}
