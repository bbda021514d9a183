"""peer.py MBOX: the Python peer, on email and lxml, from a file to standard output."""

import base64
import mailbox
import sys
from email.message import Message

import lxml.etree
import lxml.html


def rewrite_html(part: Message, base: str) -> None:
    try:
        document = lxml.html.document_fromstring(part.get_payload(decode=True))
    except lxml.etree.ParserError:
        return
    document.make_links_absolute(base, handle_failures="ignore")
    del part["Content-Transfer-Encoding"]
    part["Content-Transfer-Encoding"] = "base64"
    part.set_payload(base64.encodebytes(lxml.html.tostring(document)).decode())


def main(path: str) -> None:
    for message in mailbox.mbox(path):
        base = str(message.get("Base", "")).removeprefix("<URL:").removesuffix(">")
        for part in message.walk():
            if base and part.get_content_type() == "text/html":
                rewrite_html(part, base)
        sys.stdout.buffer.write(message.as_bytes(unixfrom=True))


if __name__ == "__main__":
    main(sys.argv[1])
