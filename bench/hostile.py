"""Messages of about a given size, within every limit, that a careless scan finds quadratic."""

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


NESTED = numbered(b"Content-Type: multipart/mixed; boundary=bN\n\n--bN\n", 100)
ENCODED = b"Content-Type: message/rfc822\nContent-Transfer-Encoding: quoted-printable\n\n"

SHAPES: dict[str, Shape] = {
    "100 levels, then `--` lines": repeated(NESTED + b"\n", b"--b\n"),
    "related parts times references": related,
    "ids and fragments": lambda size: BASE + HTML + numbered(b"<a id=N href=#xN>\n", size // 28),
    "a run of `../`": repeated(HTML + b"<a href='", b"x/../../", b"'>"),
    "unclosed comments": repeated(HTML, b"<!--[if <!-- >\n"),
    "unclosed quotes": repeated(HTML, b"<a b c='<base \n"),
    "unclosed `url(`": repeated(CSS, b"url(\\"),
    "unclosed `<URL:`": repeated(b"\n", b"<URL:g\n"),
    "links on one line": repeated(HTML, b"<img src=g&amp;>"),
    "many headers": repeated(b"", b"X-URL: g\n"),
    "nested encoded messages": repeated(ENCODED * 4 + b"\n", b"<URL:g> and some more text\n"),
}
