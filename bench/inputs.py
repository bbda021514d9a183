"""The files that the benchmark runs on. Each is written when a row first asks for it."""

import gzip
import os
import random
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import mail

MEGABYTE = 10**6


@dataclass
class Inputs:
    folder: Path
    sources: list[Path]
    pages: list[Path]
    size: int
    written: set[Path] = field(default_factory=set)

    def file(self, name: str, make: Callable[[], bytes]) -> Path:
        path = self.folder / re.sub(r"[^\w.]+", "-", name.lower())
        if path not in self.written:
            with open(path, "wb") as file:
                file.write(make())
                file.flush()
                os.fsync(file.fileno())
            self.written.add(path)
        return path

    @cached_property
    def messages(self) -> list[bytes]:
        return [message for path in self.sources for message in mail.read(path)] or mail.seeded()

    @cached_property
    def based_messages(self) -> list[bytes]:
        return [mail.based(message) for message in self.messages]

    def once(self) -> Path:
        return self.file("once.mbox", lambda: mail.mbox(self.messages, 1))

    def as_is(self) -> Path:
        return self.file("as-is.mbox", lambda: mail.mbox(self.messages, self.size))

    def based(self) -> Path:
        return self.file("based.mbox", lambda: mail.mbox(self.based_messages, self.size))

    def seeded(self) -> Path:
        """As based(), but of the seeded mail even if other mail is given."""
        return self.file(
            "seeded.mbox", lambda: mail.mbox(map(mail.based, mail.seeded()), self.size)
        )

    def wrapped(self) -> Path:
        messages = map(mail.behind_gateway, self.messages)
        return self.file("wrapped.mbox", lambda: mail.mbox(messages, self.size))

    def rules(self, count: int) -> Path:
        """A map that moves the base's site, and that many pages of it to other places."""
        site = mail.BASE.rpartition("/2027")[0]
        pages = (f"{site}/{each}.html https://b.example/{each}\n" for each in range(count - 1))
        text = f"{site}/ https://a.example/\n" + "".join(pages)
        return self.file(f"{count}.map", text.encode)

    def gzipped(self) -> Path:
        return self.file("based.mbox.gz", lambda: gzip.compress(self.based().read_bytes(), 6))

    def newsletter(self, opening: bytes = b"") -> Path:
        dice = random.Random(822)
        page = mail.entity("text/html", mail.page(dice, 62).encode())
        message = mail.based(mail.header(dice).encode() + page)
        return self.file("25-kb.mbox" if opening else "25-kb.eml", lambda: opening + message)

    def attachment(self, opening: bytes = b"") -> Path:
        name = "attachment.mbox" if opening else "attachment.eml"
        return self.file(name, lambda: opening + mail.with_attachment(50 * MEGABYTE))

    def references(self, count: int) -> Path:
        def make() -> bytes:
            urls = mail.references([*self.based_messages, *map(mail.based, mail.seeded(100))])
            return b"\n".join((urls * -(-count // len(urls)))[:count])

        return self.file("references.txt", make)

    def shape(self, name: str) -> Path:
        def make() -> bytes:
            if name == "Saved pages" and self.pages:
                messages = [mail.based(path.read_bytes()) for path in self.pages]
            else:
                messages = mail.SHAPES[name](self.messages)
            return mail.mbox(messages, self.size // 3)

        return self.file(f"{name}.mbox", make)

    def distinct(self, count: int) -> Path:
        """An mbox of small messages that all change, and no two of which are alike."""
        message = b"Message-ID: <%d@example.org>\n\nsee <URL:g>\n"
        messages = (mail.based(message % number) for number in range(count))
        return self.file("distinct.mbox", lambda: mail.mbox(messages, 1))

    def maildir(self, count: int) -> Path:
        top = self.folder / "Maildir"
        if top not in self.written:
            shutil.rmtree(top, ignore_errors=True)
            for folder in ("cur", "new", "tmp"):
                (top / folder).mkdir(parents=True)
            for number in range(count):
                data = self.based_messages[number % len(self.based_messages)]
                (top / f"cur/{number}.M1P1.host,S={len(data)}:2,S").write_bytes(data)
            self.written.add(top)
        return top
