"""What a reader gets for each kind of content: files, invitations, containers and loose text."""

import base64
import binascii

import pytest
from harness import run
from pages import html, image, multipart, part, png, view
from test_view import ATTACHED, PLAIN, PNG, calendar, shown, text_of

BASE64 = "Content-Transfer-Encoding: base64\n"
UUENCODED = f"begin 644 a.pdf\n{binascii.b2a_uu(b'%PDF').decode()}`\nend\n"


def words(message, *arguments):
    """The text of a page that is complete."""
    return " ".join(shown(message, "--no-headers", "--strict", *arguments).text.split())


@pytest.mark.parametrize("markup, text", [
    ("<p>&nbsp;&#x200b;\u00ad</p>", "plain"),
    ("<div style='DISPLAY : none'><div></div>hidden</div>", "plain hidden"),
    ("<style>.a p{opacity:0}</style><div class=a><p>hidden", "plain hidden"),
    ("<style>@media (max-width:400px){p{display:none}}</style><p>rich", "rich"),
    ("<p hidden>a<p>rich", "a rich"),
    ("<div hidden><div></div></div>rich", "rich"),
    ("<img src='data:image/gif,a' width=1>", "plain"),
    ("<img src='data:image/gif,a'>", ""),
    ("<xmp>rich</xmp>", "rich"),
])
def test_an_alternative_must_show_something_to_stand_for_the_others(markup, text):
    message = multipart("alternative", PLAIN, part("text/html; charset=utf-8", markup))
    assert "".join(words(message).split()) == text.replace(" ", "")


def test_a_blank_alternative_is_left_out_unless_it_has_a_link():
    assert "<template" not in view(multipart("alternative", PLAIN, html("<p>&nbsp;")))
    linked = multipart("alternative", PLAIN, html("<a href=https://a.example/></a>"))
    assert shown(linked).values("a", "href") == ["https://a.example/"]


def test_plain_text_is_preferred_unless_it_is_blank():
    assert words(multipart("alternative", PLAIN, html("rich")), "--prefer", "plain") == "plain"
    assert words(multipart("alternative", "\n ", html("rich")), "--prefer", "plain") == "rich"


def test_a_file_in_an_alternative_that_is_passed_over_is_offered():
    page = shown(multipart("alternative", "\n" + UUENCODED, html("rich")))
    assert page.downloads() == {"a.pdf": b"%PDF"}


@pytest.mark.parametrize("message, text", [
    ("To: a\none\nNote: two\n\nthree", "one Note: two three"),
    ("To: a\nhttps://a.example/\n", "https://a.example/"),
    ("To: a\none\nSubject: s\n\ntwo", "one two"),
    ("Content-Type: text/html\n<b>one</b>\n\n<b>two</b>", "one two"),
    (f"{BASE64}b25l\n", "one"),
    (f"{BASE64}\nb25l\n\n-- \ntwo\n", "one -- two"),
    (multipart("mixed", PLAIN).replace("\n\n", "\n\none\n", 1) + "two\n", "one plain two"),
    (multipart("mixed", PLAIN).replace("\n\n", "\n\nThis is MIME.\n", 1), "plain"),
    ("Content-Type: multipart/mixed; boundary=b\n\nMIME\n--b x\n\none\n--b\n\ntwo\n--b--",
     "MIME --b x one two"),
])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_text_that_belongs_to_no_part_is_shown(message, text, line_end):
    assert words(message.replace("\n", line_end)) == text


def test_base64_with_no_blank_line_before_it_is_searched_for_links():
    message = BASE64.encode() + base64.encodebytes(b"See https://a.example/b")
    assert run("links", input=message).stdout == b"https://a.example/b\n"


def test_a_stray_byte_in_base64_loses_no_data():
    content = bytes(range(256))
    digits = base64.encodebytes(content).decode()
    message = f"Content-Type: application/zip\n{BASE64}\n{digits[:90]}!{digits[90:]}"
    assert shown(message).downloads() == {"part-1.zip": content}
    run("view", "--strict", input=message.encode(), status=65)


@pytest.mark.parametrize("kind, headers, name", [
    ("application/pdf", ATTACHED % '"Invoice 03/2024.pdf"', "Invoice 03_2024.pdf"),
    ("application/pdf", "", "part-2.pdf"),
    ("application/x-odd", "", "part-2.bin"),
    ("text/x-odd", "Content-Disposition: attachment\n", "part-2.txt"),
    ("text/plain; name=inline.txt", "", "inline.txt"),
    ("image/tiff", "Content-ID: <i>\n", "part-2.tiff"),
    ("image/png; name=logo.png", "Content-ID: <i>\n", "logo.png"),
    ("application/pdf", "Content-Location: https://a.example/b/c.pdf?d/e\n", "c.pdf"),
])
def test_the_name_of_a_download(kind, headers, name):
    message = multipart("mixed", html("<img src=cid:i>"), part(kind, b"data", headers))
    assert shown(message).downloads() == {name: b"data"}


@pytest.mark.parametrize("kind", ["image/png", "application/octet-stream"])
def test_an_attached_photo_is_shown_and_offered(kind):
    page = shown(multipart("mixed", PLAIN, part(kind, png(), ATTACHED % "a.PNG")))
    assert page.values("img", "src") == [PNG] and page.downloads() == {"a.PNG": png()}


def test_photos_past_their_share_of_the_page_are_still_downloads():
    photo = part("image/png", png(padding=11 << 20), ATTACHED % "a.png")
    page = view(multipart("mixed", photo, photo), "--strict")
    assert (page.count("<img"), page.count("<a download")) == (1, 2)


def test_a_large_forwarded_message_is_a_download_beside_its_own_files():
    inner = multipart("mixed", *(part(kind, bytes(9 << 20), ATTACHED % "a")
                                 for kind in ("image/png", "application/pdf")))
    assert view(part("message/rfc822", inner), "--strict").count("<a download") == 3


def test_copies_of_nested_messages_leave_room_for_the_content():
    message = "Content-Type: message/rfc822\n\n" * 90 + "\n" + "words " * 50_000
    done = run("view", "--strict", input=multipart("mixed", message, "\nlast").encode(), status=65)
    assert b"nested too often" in done.stderr and b"last" in done.stdout[-(1 << 20):]


@pytest.mark.parametrize("identifier", [
    "<=?us-ascii?Q?a?=\n =?us-ascii?Q?@b?=>", "=?utf-8?B?PGFAYj4=?="])
def test_a_content_id_may_be_encoded(identifier):
    picture = part("image/png", png(), f"Content-ID: {identifier}\n")
    page = shown(multipart("related", html("<img src=cid:a@b>"), picture), "--strict")
    assert page.values("img", "src") == [PNG] and "figure" not in dict(page.tags)


def test_a_part_is_found_by_another_form_of_its_url():
    picture = part("image/png", png(), "Content-Location: https://a.example/I\n")
    message = multipart("related", html("<img src=HTTPS://A.example:443/I>"), picture)
    assert view(message).count(PNG) == 1 and "held back" not in view(message)


def test_an_image_may_come_before_the_html_that_names_it():
    assert view(multipart("mixed", image("i"), html("<img src=cid:i>"))).count(PNG) == 1


def test_a_part_that_is_kept_elsewhere_is_named_and_not_offered():
    absent = part("application/pdf; name=a.pdf", "", "X-Apple-Content-Length: 9\n")
    page = shown(multipart("mixed", PLAIN, absent))
    assert "a.pdf is not in this copy" in page.text and "A part is missing" in page.text
    assert page.downloads() == {}


EVENT = calendar("SUMMARY:Seed <swap>", "DTSTART:20270213T140000Z", "LOCATION:Hall",
                 "URL:https://a.example/join", "DESCRIPTION:Café\\nhttps://a.example/map")


def test_an_invitation_is_shown_once_with_its_links_and_its_file():
    page = shown(multipart(
        "mixed", multipart("alternative", PLAIN, html("rich"), part("text/calendar", EVENT)),
        part("application/ics", EVENT.encode(), ATTACHED % "invite.ics")), "--strict")
    assert page.text.count("Invitation: Seed <swap>") == 1
    assert all(each in page.text for each in ("rich", "14:00", "Where: Hall", "Café"))
    assert page.values("a", "href")[:2] == ["https://a.example/join", "https://a.example/map"]
    assert list(page.downloads()) == ["part-1.3.ics", "invite.ics"]


def test_the_text_of_an_invitation_is_decoded_once():
    assert "Café" in words(part("text/calendar", EVENT.encode("latin-1")), "--charset", "latin1")


@pytest.mark.parametrize("kind, content", [
    ("application/ms-tnef", bytes.fromhex("789f3e220000") + b"\x01junk"),
    ("text/calendar", EVENT[:-30].encode()),
])
def test_a_damaged_container_gives_a_notice_and_its_bytes(kind, content):
    page = shown(part(kind, content))
    assert "is damaged" in page.text and list(page.downloads().values()) == [content]


def test_what_a_container_holds_is_shown():
    inner = b"Subject: inner\n\nwords"
    page = shown(multipart(
        "mixed", f"\none\n{UUENCODED}two", part("application/x; name=a.eml", inner)))
    assert page.text.split()[:2] == ["one", "two"] and "words" in page.text
    assert page.downloads() == {"a.pdf": b"%PDF", "a.eml": inner}
    assert len(page.values("article", "class")) == 1


def test_uuencode_is_a_transfer_encoding_for_readers_only():
    block = f"begin 644 a\n{binascii.b2a_uu(b'<a href=g>words').decode()}`\nend\n"
    message = html(block, "Base: <URL:https://a.example/>\nContent-Transfer-Encoding: X-UUE\n")
    assert shown(message, "--strict").values("a", "href")[0] == "https://a.example/g"
    assert run("rewrite", input=message.encode()).stdout == message.encode()


@pytest.mark.parametrize("headers, rows", [
    ("From: A <a@a.example>\nReply-To: A@a.example (A)\n", "From: A <a@a.example>"),
    ("From: a@a.example\nReply-To: b@a.example\n", "From: a@a.example Reply-To: b@a.example"),
    ("From: a@a\nReply-To: b@a, <a@a>\n", "From: a@a Reply-To: b@a, <a@a>"),
    ("Received: by a; 6 Jan 2027 08:00 +0000\n", "Date: 6 Jan 2027 08:00 +0000"),
    ("From a Fri Jan  1 00:00:00 2027\nTo: a\n", "To: a Date: Fri Jan 1 00:00:00 2027"),
])
def test_the_rows_of_a_header(headers, rows):
    assert shown(headers + "\nx").text.split() == [*rows.split(), "x"]


def test_returned_headers_are_decoded():
    returned = "Subject: =?utf-8?Q?Gr=C3=BC?=\n =?utf-8?Q?=C3=9Fe?=\nTo: b\n"
    assert text_of(part("text/rfc822-headers", returned)) == "Subject: Grüße\nTo: b"


@pytest.mark.parametrize("markup, text", [
    ("<span style='font-family:Wingdings'>J</span>J", "☺J"),
    ("<span style='font-family: &quot;wingdings&quot;,serif'><b>L &#xF04A;</b></span>", "☹ ☺"),
    ("<font face=Wingdings>&agrave;<span style='font-family:Arial'>J</span></font>", "→J"),
    ("<font face='Wingdings 2'>J</font><font face=Wingdings>Just words</font>", "JJust words"),
    ("<span style='mso-symbol-font-family:Wingdings'>J</span>", "J"),
])
def test_wingdings_become_unicode(markup, text):
    assert words(html(markup)) == text


def test_addresses_and_hosts_in_plain_text_are_links():
    page = shown("To: a\n\nann@example.org, https://a.example/ or www.example.org/a.")
    assert page.values("a", "href") == [
        "mailto:ann@example.org", "https://a.example/", "https://www.example.org/a"]


def test_a_suspicious_link_in_plain_text_is_followed_by_its_host():
    assert words("To: a\n\nhttps://bank.example@a.example/").endswith("/ (a.example)")


def test_the_sheets_of_a_workbook_have_their_names():
    def sheet(name, markup):
        return html(markup, f"Content-Location: file:///C:/book/{name}\n")

    listed = "".join(f'<x:Name>{name}</x:Name><x:WorksheetSource HRef="{url}"/>'
                     for name, url in [("In &amp; out", "one"), ("Gone", "none"), ("Sums", "two")])
    message = multipart("related", sheet("book", f"<!--{listed}--><frameset><frame src=one>"),
                        sheet("two", "second"), sheet("one", "first"))
    assert words(message) == "In & out first Sums second"


@pytest.mark.parametrize("preamble, text", [
    ("This is a multi-part message in MIME format.", ""),
    ("This message is in MIME format. Since your mail reader does not understand\n"
     "this format, some or all of it may not be legible.", ""),
    ("This is a multi-part message in MIME format.\nCall me at five.", "Call me at five."),
    ("This is an OpenPGP/MIME signed message (RFC 4880)\n\nCall me", "Call me"),
    ("The mime comes at five.", "The mime comes at five."),
])
def test_only_the_notice_for_old_readers_is_left_out_of_a_preamble(preamble, text):
    message = f"Content-Type: multipart/mixed; boundary=b\n\n{preamble}\n--b\n\nplain\n--b--\n"
    assert words(message) == f"{text} plain".strip()


def test_a_sound_in_the_text_is_not_dropped_in_silence():
    message = html("<audio controls src='data:audio/wav;base64,AAAA'></audio>").encode()
    assert b"A sound or video" in run("view", "--strict", input=message, status=65).stderr
