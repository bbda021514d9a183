"""Making mail for convert --to html, and reading the site that comes of it."""

import os
import re
from datetime import datetime, timedelta
from html import unescape
from pathlib import Path

from harness import convert

SITE = Path("site")


def letter(name, minute=0, *references, sender="Ann <ann@example.org>", subject=None, more=""):
    """A message that is dated so many minutes into 2026, and refers to those names."""
    date = datetime(2026, 1, 1) + timedelta(minutes=minute)
    ids = " ".join(f"<{each}@example.org>" for each in references)
    return (
        f"From: {sender}\nTo: Bob <bob@example.net>\nMessage-ID: <{name}@example.org>\n"
        f"Subject: {subject or name}\nDate: {date:%d %b %Y %H:%M} +0000\n"
        + (f"References: {ids}\n" if ids else "") + f"{more}\nThe text of {name}.\n"
    ).encode()


def publish(*options, source="mail", site=SITE, **more):
    """Returns the summary."""
    return convert("--to", "html", *options, source, site, **more)


def pages_with(text, site=SITE):
    return sorted(path for path in site.glob("messages/*/*.html") if text in path.read_text())


def page_of(name, site=SITE):
    (path,) = pages_with(f"The text of {name}.", site)
    return path


def plain(markup):
    return unescape(re.sub("<[^>]*>", "", markup))


def follow(path, url):
    return Path(os.path.normpath(path.parent / url.partition("?")[0]))


def links_of(path, markup=None):
    """The text and the file of each link within the site."""
    markup = path.read_text() if markup is None else markup
    found = re.findall('<a href="([^":#]*)"[^>]*>(.*?)</a>', markup)
    return [(plain(text), follow(path, url)) for url, text in found]


def link(path, text):
    """The file of the first link whose text starts so."""
    return next(target for each, target in links_of(path) if each.startswith(text))


def pages_of_list(path):
    yield path
    while found := re.search('href="([^"]*)" rel="next"', path.read_text()):
        yield (path := follow(path, found[1]))


def rows(path):
    """The date, person and subject of each message on one page of a list."""
    found = re.findall("<td>(.*?)</td><td [^>]*>(.*?)</td><td>(.*?)</td>", path.read_text())
    return [tuple(map(plain, row)) for row in found]


def subjects(path):
    return [subject for _, _, subject in rows(path)]


def threads(site=SITE):
    """Each thread as the depth, subject and page of its messages."""
    found = []
    for path in pages_of_list(site / "threads.html"):
        for depth, row in re.findall('<tr(?: .*?--depth:(.)")?>(<td>.*)</tr>', path.read_text()):
            found += [] if depth else [[]]
            found[-1].append((int(depth or 0), *links_of(path, row)[0]))
    return found


def check_links(site=SITE):
    """No page has a dead link, and a reader can reach only whole pages. Returns those."""
    targets = {}
    for path in site.rglob("*.html"):
        markup = path.read_text()
        data = " ".join(re.findall('data-files="([^"]*)"', markup)).split()
        urls = re.findall('<a href="([^":#]*)"', markup) + data
        targets[path] = {follow(path, url) for url in urls}
    assert not [path for path in set().union(*targets.values()) if not path.is_file()]
    reached, waiting = set(), [site / "index.html"]
    while waiting:
        if (path := waiting.pop()) not in reached:
            reached.add(path)
            assert path.read_bytes().endswith((b"</html>\n", b'");\n')), path
            waiting += targets.get(path, [])
    return reached


def stamps(site=SITE):
    """What changes when a file is written again."""
    found = {path: path.stat() for path in site.rglob("*") if path.is_file()}
    return {path: (status.st_ino, status.st_mtime_ns) for path, status in found.items()}


def changed_since(before, site=SITE):
    return {path for path, stamp in stamps(site).items() if before.get(path) != stamp}
