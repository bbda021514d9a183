"""--unwrap, --strip-tracking and maps, in every command."""

import base64
import html
import itertools
import quopri
import random
import re
from pathlib import Path
from urllib.parse import quote

import pytest
from harness import ROOT, SAMPLES, convert, links, mbox, run

WRAPPED = SAMPLES / "links/wrapped.eml"
MAP = SAMPLES / "links/moved.map"
ALL = ["--unwrap", "--strip-tracking", "--map-file", MAP]
TARGETS = [
    "https://example.org/swap?day=2",
    "https://example.org/rules.html",
    "https://web.archive.org/web/20230116120000/http://gone.example/tips",
]
RULES = "http://a.example/ https://b.example/new\nhttp://c.example/p wayback\n"
RULES += "http://d.example/ http://d.example/old/\nhttps://b.example/new/p http://c.example/p\n"
STEPS = [["--unwrap"], ["--strip-tracking"], ["--map-file", "map"], ["--wayback"]]
MIXES = [
    sum(chosen, []) for count in range(1, 5) for chosen in itertools.combinations(STEPS, count)
]


def random_url(dice):
    path = "".join(dice.choices(["/p", "/é", "/a%20b", "/it's", "/(x)", "/a,b", "/a_*"], k=2))
    names = dice.sample(["utm_source=a", "id=é", "fbclid=", "k", "utm_x", "copy=1", "q=a."], 3)
    query = "?" + "&".join(names[: dice.randrange(1, 4)]) if dice.random() < 0.7 else ""
    url = f"http://{dice.choice('abcd')}.example{path}{query}{dice.choice(['', '#f'])}"
    for _ in range(dice.choice([0, 0, 1, 1, 2, 6])):
        url = dice.choice([
            f"https://x.safelinks.protection.outlook.com/?url={quote(url, safe='')}&utm_a=1",
            f"https://protect.checkpoint.com/v2/___{url}___.sig",
            "https://x.mjt.lu/lnk/1/" + base64.urlsafe_b64encode(url.encode()).decode(),
        ])
    return url


def random_message(dice, number):
    def url():
        return random_url(dice)

    def attribute():
        return html.escape(url().removeprefix(dice.choice(["", "http://a.example"])))

    subtype, text = dice.choice([
        ("plain", f"See {url()}, ({url()}) or <URL:{url()}>.\n> <{url()}>\n"),
        ("markdown", f"[a](<{url()}>) ![b]({url()}) {url()}\n\n[c]: {url()}\n"),
        ("html", f"<a href='{attribute()}'>a</a> {attribute()} <img srcset=\"{attribute()} 2x\">"
         f'<form action={attribute()}><style>@import "{url()}";</style>\n'),
    ])
    charset = dice.choice(["utf-8", "iso-8859-1", "utf-16", "gb18030"])
    codecs = {"base64": base64.encodebytes, "quoted-printable": quopri.encodestring, "8bit": bytes}
    encoding = "base64" if charset == "utf-16" else dice.choice(list(codecs))
    header = (
        f"Message-ID: <{number}@example.org>\nContent-Base: http://a.example/\n"
        f"List-Help: <{url()}>\nContent-Type: text/{subtype}; charset={charset}\n"
        f"Content-Transfer-Encoding: {encoding}\n\n"
    )
    return header.encode() + codecs[encoding](text.encode(charset))


def meanings(*arguments):
    """Some places have no escape of their own for these bytes, and take a percent escape."""
    listed = run("links", *arguments).stdout.decode()
    return re.sub("%2[7-9C]", lambda escape: chr(int(escape[0][1:], 16)), listed).splitlines()


@pytest.mark.parametrize("options", MIXES, ids=" ".join)
def test_any_mix_of_options_keeps_the_promises(options):
    dice = random.Random(" ".join(options))
    original = mbox(random_message(dice, number) for number in range(60))
    Path("map").write_text(RULES)
    Path("box").write_bytes(original)
    before = meanings(*options, "box")
    assert before != meanings("box")
    assert convert("--in-place", *options, "box")["changes"]
    assert meanings(*options, "box") == before
    assert run(*options, "box").stdout == Path("box").read_bytes()
    run("undo", "box")
    assert Path("box").read_bytes() == original


def test_every_command_gives_the_same_urls_and_signed_mail_stays():
    def found(*arguments):
        output = html.unescape(run(*arguments, *ALL, WRAPPED).stdout.decode())
        return [url for url in TARGETS if url in output]

    assert run("links", *ALL, WRAPPED).stdout.decode().split() == TARGETS
    assert found("view") == found("explain") == found("--no-keep-dkim") == TARGETS
    assert found("convert", "--dry-run", "-v", "--no-keep-dkim") == TARGETS
    done = run(*ALL, WRAPPED)
    assert done.stdout == WRAPPED.read_bytes() and b"3 links were kept so that DKIM" in done.stderr


def test_the_summary_counts_each_change():
    arguments = ["--dry-run", "--no-keep-dkim", *ALL, WRAPPED]
    counts = {"unwrapped": 1, "stripped": 1, "moved": 1, "archived": 1}
    assert convert(*arguments)["changes"] == counts
    line = b"of those resolved: 1 unwrapped, 1 stripped, 1 moved, 1 archived\n"
    assert line in run("convert", *arguments).stderr


@pytest.mark.parametrize("options", [[], ["--unwrap"]])
def test_json_tells_where_a_link_leads_with_or_without_options(options):
    first, second = links("--suspicious", *options, SAMPLES / "links/reported.eml")
    assert first["destination"] == "https://login.evil.example/"
    assert (first["wrappers"], first["warnings"]) == (["Google"], ["text-mismatch"])
    assert (second["host"], second["warnings"]) == ("192.0.2.1", ["userinfo", "ip-address"])
    assert first["date"] == "2023-01-17T09:00:00Z"


def test_explain_names_changes_and_warnings():
    drawn = run("explain", "--unwrap", SAMPLES / "links/reported.eml").stdout.decode()
    assert "-> https://login.evil.example/  unwrapped  warning: text-mismatch\n" in drawn
    assert "  absolute  warning: userinfo, ip-address\n" in drawn


@pytest.mark.parametrize(
    "arguments, complaint",
    [
        (["--map-file", "map"], b"map: line 3: 'javascript:x' cannot be NEW"),
        (["--map-file", "missing"], b"missing"),
        (["--map", "http://a/"], b"--map: 'http://a/' is no rule"),
        (["--map", "* https://a/", "--wayback"], b"--wayback: '*' has another rule"),
    ],
)
def test_a_bad_map_is_refused_before_any_mail_is_touched(arguments, complaint):
    Path("map").write_text("http://gone.example/ wayback\n\nhttp://a/ javascript:x\n")
    Path("mail.eml").write_bytes(WRAPPED.read_bytes())
    done = run("convert", "--in-place", "--no-keep-dkim", *arguments, "mail.eml", status=64)
    assert complaint in done.stderr and Path("mail.eml").read_bytes() == WRAPPED.read_bytes()


def test_the_manual_names_every_wrapper_and_parameter():
    page = (ROOT / "docs/targets.md").read_text()
    sources = ROOT / "src/lib/target"
    wrappers = re.findall(r'\{"(.*?)",\s+HOST', (sources / "wrappers.c").read_text())
    names = re.search(r"tracking_names\[\] =(.*?);", (sources / "tracking.c").read_text(), re.S)[1]
    parameters = " ".join(re.findall('"(.*)"', names)).split()
    assert len(wrappers) > 20 and len(parameters) > 20
    assert [name for name in wrappers if name not in page] == []
    assert [name for name in parameters if f"`{name}`" not in page] == []


def test_a_page_asks_the_archive_for_the_same_copies_as_a_rewrite():
    data = b"Date: 1 Jan 2020 00:00 +0000\nContent-Type: text/html\n\n"
    data += b"<link rel=stylesheet href=http://a/s><img src=http://a/i><a href=http://a/l>l</a>"
    page = run("view", "--remote", "--wayback", input=data).stdout.decode()
    assert re.findall(r"20200101000000(\w*)/http://a/(.)", page) == [
        ("cs_", "s"), ("im_", "i"), ("", "l")
    ]
