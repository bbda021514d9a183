"""Making mail for basemail view, and reading the pages that come of it."""

import base64
import struct
import zlib

from harness import run

HEADERS = (
    "From: Ann <ann@example.org>\nTo: bob@example.net\nSubject: Plans\n"
    "Date: Fri, 1 Jan 2027 09:30:00 +0000\n"
)
SAVED = "From: <Saved by Blink>\nSubject: A page\n"


def png(colour=(200, 0, 0), padding=0):
    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    header = b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0)
    chunks = [header, b"IDAT" + zlib.compress(b"\0" + bytes(colour)), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks)) + bytes(padding)


def part(kind, content, headers=""):
    """Bytes are sent in base64, and text as it is."""
    if isinstance(content, bytes):
        headers += "Content-Transfer-Encoding: base64\n"
        content = base64.encodebytes(content).decode()
    return f"Content-Type: {kind}\n{headers}\n{content}"


def html(content, headers=""):
    return part("text/html", content, headers)


def image(name, content=png()):
    return part("image/png", content, f"Content-ID: <{name}>\n")


def multipart(subtype, *parts, headers=""):
    boundary = f"b{zlib.crc32(''.join(parts).encode())}"
    body = "".join(f"--{boundary}\n{each}\n" for each in parts) + f"--{boundary}--\n"
    return part(f"multipart/{subtype}; boundary={boundary}", body, headers)


def saved_page(content, *parts):
    start = html(content, "Content-Location: https://example.org/page.html\n")
    return multipart("related", start, *parts, headers=SAVED)


def view(message, *arguments):
    """The page, which must be valid UTF-8."""
    data = message.encode() if isinstance(message, str) else message
    return run("view", *arguments, input=data).stdout.decode()
