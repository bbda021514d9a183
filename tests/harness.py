"""Running basemail, and making mail for it."""

import email
import itertools
import json
import os
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("BUILD", "build")
BASEMAIL = BUILD / "basemail"
SAMPLES = ROOT / "samples"
NEWSLETTER = SAMPLES / "messages/newsletter.eml"
ORIGINAL = NEWSLETTER.read_bytes()
REWRITTEN = NEWSLETTER.with_suffix(".expected").read_bytes()
FROM = b"From news@example.org Fri Jan  1 00:00:00 2027\n"
IS_ROOT = os.geteuid() == 0
NOBODY = 65534
CHANGES = "write pwrite fsync syncfs fchmod futimens mkdir mkdirat linkat unlinkat renameat2"


def meson_option(name):
    options = json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
    return next(option["value"] for option in options if option["name"] == name)


def execute(*command, status=0, input=b"", env=None, **options):
    """Runs any program. A status of None accepts whatever comes."""
    options = {"stdout": subprocess.PIPE, "timeout": 600, **options}
    if "stdin" not in options:
        options["input"] = input
    environment = {**os.environ, **(env or {})}
    done = subprocess.run(command, stderr=subprocess.PIPE, env=environment, **options)
    assert status in (None, done.returncode), (done.returncode, done.stderr, done.stdout)
    assert b"Sanitizer" not in done.stderr, done.stderr.decode()
    return done


def run(*arguments, **options):
    return execute(BASEMAIL, *arguments, **options)


def links(*arguments, **options):
    lines = run("links", "--json", *arguments, **options).stdout.decode().splitlines()
    return [json.loads(line) for line in lines]


def convert(*arguments, **options):
    return json.loads(run("convert", "--json", *arguments, **options).stdout)


def fault(calls="", at=0, command=":", error=0, **more):
    """The environment in which faults.c acts."""
    return {
        "LD_PRELOAD": str(BUILD / "tests/faults/faults.so"),
        "FAULT_CALLS": f" {calls} ",
        "FAULT_AT": str(at),
        "FAULT_COMMAND": command,
        "FAULT_ERRNO": str(error),
        **more,
    }


def at_every_call(prepare, arguments, calls, command=":", error=0):
    """Yields a run for each such call that basemail makes, in a new folder, with a fault there."""
    top = Path.cwd()
    for at in itertools.count(1):
        (top / str(at)).mkdir()
        os.chdir(top / str(at))
        prepare()
        reached = top / f"reached-{at}"
        environment = fault(calls, at, f": > '{reached}'; {command}", error)
        done = run(*arguments, env=environment, status=None)
        if not reached.exists():
            assert at > 1 and done.returncode == 0
            return
        yield done


def message(number, base="", filler=0):
    """With a base of "http://a/", what the same message becomes."""
    return (
        f"Message-ID: <{number}@example.org>\nSubject: {number}\nBase: <URL:http://a/>\n\n"
        f"<URL:{base}{number}>\n" + "Some more text.\n" * filler
    ).encode()


def converted(number, filler=0):
    return message(number, "http://a/", filler)


def mbox(messages):
    return b"".join(FROM + each + b"\n" for each in messages)


def write_tree(top, files):
    """A name that ends in a slash is a folder."""
    for name, data in files.items():
        path = Path(top, name)
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            path.write_bytes(data)


def read_tree(top):
    files = (path for path in Path(top).rglob("*") if path.is_file() and not path.is_symlink())
    return {str(path.relative_to(top)): path.read_bytes() for path in files}


def maildir_files(make, count):
    def name(number, data):
        sizes = f"S={len(data)},W={len(data) + len(data.splitlines())}"
        return f"cur/{number}.host,{sizes}:2,RS" if number % 2 else f"new/{number}.host,{sizes}"

    return {name(number, make(number)): make(number) for number in range(count)}


def originals(folder):
    """The content of each file of originals in a backup folder, in order."""
    return sorted(data for name, data in read_tree(folder).items() if not name.endswith(".jsonl"))


def write_maildir(top, count):
    write_tree(top, {"cur/": None, "new/": None, "tmp/": None, **maildir_files(message, count)})


def sign_with_dkim(data):
    """Signs with a new key. Returns the message, and a function that verifies one with that key."""
    import dkim

    private = execute("openssl", "genrsa", "-traditional", "2048").stdout
    public = execute("openssl", "rsa", "-pubout", input=private).stdout
    record = b"v=DKIM1; p=" + b"".join(public.splitlines()[1:-1])
    line_end = b"\r\n" if b"\r\n" in data else b"\n"
    signature = dkim.sign(
        data, b"test", b"example.org", private, canonicalize=(b"simple",) * 2, linesep=line_end
    )
    return signature + data, lambda each: dkim.verify(each, dnsfunc=lambda *_, **__: record)


def leaves(data):
    """Python's reading of each part: its type and decoded body."""
    parts = email.message_from_bytes(data).walk()
    return [(part.get_content_type(), part.get_payload(decode=True)) for part in parts]


def readme_shows():
    """What the README says that its first example prints."""
    return re.search(rb"```console\n.*?\n(.*?)```", (ROOT / "README.md").read_bytes(), re.S)[1]
