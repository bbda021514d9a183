"""Messages of about a given size that cost a careless reader too much time or memory."""

from collections.abc import Callable

Shape = Callable[[int], bytes]

BASE = b"Base: <URL:http://a/b/>\n"
HTML = b"Content-Type: text/html\n\n"
CSS = b"Content-Type: text/css\n\n"


def repeated(opening: bytes, piece: bytes, closing: bytes = b"") -> Shape:
    return lambda size: BASE + opening + piece * (size // len(piece)) + closing


def numbered(pattern: bytes, count: int) -> bytes:
    return b"".join(pattern.replace(b"N", b"%d" % number) for number in range(count))


def related(size: int) -> bytes:
    parts = size // 2100
    return (
        BASE
        + b"Content-Type: multipart/related; boundary=x\n\n--x\n"
        + HTML
        + numbered(b"<img src=N.png>\n", parts) * 100
        + numbered(b"\n--x\nContent-Type: image/png\nContent-Location: N.png\n", parts)
    )


def selectors(size: int) -> bytes:
    sheet = b"<style>" + b"p div div .a{margin:0}" * (size // 44) + b"</style><p><object>"
    return repeated(HTML + sheet, b"<div class=a>a")(size // 2)


def encoded_words(size: int) -> bytes:
    charsets = b"koi8-u big5 euc-jp euc-kr gb18030 windows-1250 shift_jis ibm866".split()
    words = b"".join(b"\n =?%s?q?g?=" % charset for charset in charsets) * 30
    return repeated(MIXED, b"--x\nContent-Location:" + words + b"\n\n.\n")(size)


MIXED = b"Content-Type: multipart/mixed; boundary=x\n\n"
LEVEL = b"Content-Type: multipart/mixed; boundary=bN\n\n--bN\n"
ENCODED = b"Content-Type: message/rfc822\nContent-Transfer-Encoding: quoted-printable\n\n"
QUOTED = b"Content-Transfer-Encoding: quoted-printable\n" + HTML
SHIFTED = b"Content-Type: text/html; charset=iso-2022-jp\n\n"
LONG_BASE = b"<base href='http://a/" + b"d" * 6000 + b"/'>"

# What the cost of the others is measured against.
NOTHING_BUT_LINKS = repeated(HTML, b"<a href=xy>\n")

SHAPES: dict[str, Shape] = {
    "Nothing but links": NOTHING_BUT_LINKS,
    "The same in quoted-printable": repeated(QUOTED, b"<a href=3Dx>\n"),
    "100 levels, then `--` lines": repeated(numbered(LEVEL, 100) + b"\n", b"--b\n"),
    "90 levels with `Content-MD5`": repeated(
        numbered(b"Content-MD5: x\n" + LEVEL, 90) + HTML + b"<img src=g>", b"text\n"
    ),
    "Nested encoded messages": repeated(ENCODED * 4 + b"\n", b"<URL:g> and some more text\n"),
    "Many headers": repeated(b"", b"X-URL: g\n"),
    "Encoded-words in many charsets": encoded_words,
    "Related parts times references": related,
    "Ids and fragments": lambda size: BASE + HTML + numbered(b"<a id=N href=#xN>\n", size // 28),
    "Empty ids": repeated(HTML + b"<a href=#top>", b"<p id>"),
    "A run of `../`": repeated(HTML + b"<a href='", b"x/../../", b"'>"),
    "`..` under a long base": repeated(HTML + LONG_BASE, b"<a href=..>\n"),
    "A run of backslashes": repeated(HTML + b"<img src='g", b"\\", b"'>"),
    "Lists of short URLs": repeated(HTML, b"<a ping='" + b"gh " * 30 + b"'>\n"),
    "Links on one line": repeated(HTML, b"<img src=g&amp;>"),
    "Shifts between links": repeated(SHIFTED, b"\x1b$B$\"\x1b(B<a href=g>\n"),
    "Unclosed elements": repeated(HTML, b"<svg><a href=g><desc><b>\n"),
    "Nested tables": repeated(HTML, b"<table><tr><td>a<td>b"),
    "Rows of data": repeated(HTML + b"<table>", b"<tr><td>a<td>b"),
    "Misnested formatting": repeated(HTML, b"<b>" * 250 + b"<div>" * 250 + b"</b>" * 250 + b"x"),
    "Selectors times elements": selectors,
    "Unclosed comments": repeated(HTML, b"<!--[if <!-- >\n"),
    "Unclosed quotes": repeated(HTML, b"<a b c='<base \n"),
    "Words that look like names": repeated(HTML, b"src <!> style='"),
    "Tag ends that may be quoted": repeated(HTML + b"=x" + b" " * 99999 + b'"', b"='>", b" src "),
    "Padded soft breaks": repeated(QUOTED, b"=" + b" " * 62 + b"\n<a href=3Dg>===="),
    "Unclosed `url(`": repeated(CSS, b"url(\\"),
    "Unclosed `<URL:`": repeated(b"\n", b"<URL:g\n"),
    "Unclosed Markdown": repeated(b"Content-Type: text/markdown\n\n", b"[![a](`("),
    "Quoted and flowed lines": repeated(
        b"Content-Type: text/plain; format=flowed; delsp=yes\n\n", b">> http://a/ \n"
    ),
}
