"""`links` finds what a reader sees where a rewrite never goes, and names what it cannot search."""

import binascii

import pytest
from harness import links, run

URL = "http://a.example/?utm_source=x"
PAGE = f"<a href={URL}>x</a>\n"
INVITATION = (
    "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:s\nDTSTART:20230103T100000Z\n"
    f"DESCRIPTION:Join {URL[:10]}\n {URL[10:]}\nEND:VEVENT\nEND:VCALENDAR\n"
)
DATA = "Content-Type: application/octet-stream; name="
UUENCODED = binascii.b2a_uu(PAGE.encode()).decode()


def mixed(*parts):
    body = "".join(f"--b\n{part}\n" for part in parts)
    return f"Subject: s\nContent-Type: multipart/mixed; boundary=b\n\n{body}--b--\n".encode()


@pytest.mark.parametrize(
    "part",
    [
        f"Content-Type: text/html\n\n<p>Go to {URL}.",
        f"Content-Type: text/calendar\n\n{INVITATION}",
        f"{DATA}a.eml\n\nSubject: t\nContent-Type: text/html\n\n{PAGE}",
        f"{DATA}a.HTML\n\n{PAGE}",
        f"\nbegin 644 a.html\n{UUENCODED}`\nend\n",
        f"Content-Type: text/html\nContent-Transfer-Encoding: utf-8\n\n{PAGE}",
        f"Content-Transfer-Encoding: base64\n\neA==\n\n-- \nSee {URL}",
    ],
    ids=["visible", "invitation", "message", "page", "uuencode", "unknown encoding", "footer"],
)
def test_it_is_listed_and_never_rewritten(part):
    data = mixed(part)
    (found,) = links("--strip-tracking", input=data)
    assert (found["url"], found["action"]) == ("http://a.example/", "kept")
    assert found["reason"] == "read-only" and found["part"].startswith("1")
    assert run("--strip-tracking", input=data).stdout == data


@pytest.mark.parametrize(
    "markup, expected",
    [
        ("http://1/ <a href=http://2/>http://no/</a>http://3/<img src=http://4/>mailto:5@b",
         "http://1/ http://2/ http://3/ http://4/ mailto:5@b"),
        ("1 < 2 http://1/?a&amp;b&nbsp;c https:&#x2F;&#x2F;2/ http&#58;//3/ &lt;http&#X3A;//4/&gt;",
         "http://1/?a&b https://2/ http://3/ http://4/"),
        ('<!DOCTYPE x "http://no/"><p xmlns="http://no/" title=">http://no/"><!-- http://no/ -->'
         "<script>http://no/</script><template>http://no/</template><textarea>http://1/",
         "http://1/"),
        ("<a name=n>http://1/</a><table><td><a href=http://2/>http://no/<td>http://3/",
         "http://1/ http://2/ http://3/"),
    ],
)
def test_visible_text_outside_links_is_listed_in_its_order(markup, expected):
    listed = run("links", "--format", "html", input=markup.encode()).stdout
    assert listed.decode().split() == expected.split()


@pytest.mark.parametrize(
    "part, cause",
    [
        ("Content-Type: multipart/encrypted; boundary=c\n\n--c\n\nx\n--c--", b"encrypted"),
        ("\n-----BEGIN PGP MESSAGE-----\n\nAAAA\n-----END PGP MESSAGE-----", b"encrypted"),
        ("Content-Type: application/ms-tnef\nContent-Transfer-Encoding: base64\n\neJ8+IgAAAQaQCAAE",
         b"damaged"),
        ("Content-Type: text/calendar\n\nBEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:cut", b"damaged"),
        ("Content-Type: application/pdf\nX-Apple-Content-Length: 9\n\n", b"missing"),
    ],
)
def test_a_part_that_cannot_be_searched_is_named_and_fails_strict(part, cause):
    data = mixed(part, f"\n{URL}")
    done = run("links", input=data)
    assert done.stdout.decode() == URL + "\n"
    assert b"message 1 not listed in full: part 1: " in done.stderr and cause in done.stderr
    assert cause in run("explain", input=data).stdout
    run("links", "--strict", input=data, status=65)


def test_other_files_are_named_on_request():
    data = mixed("Content-Type: image/png\n\nx", f"{DATA}plain.pdf; name*=utf-8''bill.pdf\n\nx")
    assert run("links", "--strict", input=data).stderr == b""
    told = run("links", "--strict", "--suspicious", input=data).stderr
    assert told.endswith(b"part 2 (bill.pdf) was not searched\n") and told.count(b"\n") == 1


@pytest.mark.parametrize("prefer", ["html", "plain"])
def test_shown_links_are_those_that_the_text_numbers(prefer):
    page = "<a href=http://b/>b</a><p hidden><a href=http://no/>x</a></p><a href=http://a/>a</a>"
    data = mixed("\nhttp://plain/", f"Content-Type: text/html\n\n{page}{page}")
    data = data.replace(b"mixed", b"alternative")
    listed = run("links", "--shown", "--prefer", prefer, input=data).stdout.decode().split()
    assert listed == {"html": ["http://b/", "http://a/"], "plain": ["http://plain/"]}[prefer]
    notes = "".join(f"[{number}] {url}\n" for number, url in enumerate(listed, 1))
    assert run("view", "--to=text", "--prefer", prefer, input=data).stdout.decode().endswith(notes)


def test_shown_links_say_what_is_missing():
    cut = mixed(f"\n{URL}")[:-6]
    assert b"cut short" in run("links", "--shown", "--strict", input=cut, status=65).stderr
    run("links", "--prefer", "plain", status=64)


def test_an_absolute_link_that_cannot_be_replaced_says_why():
    data = mixed(f"\n{URL}", f"Content-Type: text/calendar\n\n{INVITATION}")
    reasons = [(each["action"], each.get("reason")) for each in links(input=data)]
    assert reasons == [("absolute", None), ("absolute", "read-only")]
