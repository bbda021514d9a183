"""Calls the library from Python as the manual of release 0.2.0 describes.

It stands for programs that users have written, so it changes only as they would have to.
"""

import gi

gi.require_version("Basemail", "0")
from gi.repository import Basemail  # noqa: E402

message = b"Subject: One\nContent-Base: http://a/\nContent-Type: text/html\n\n<a href=g>Go</a>"

references = Basemail.list_references(None, message)
assert [(it.text, it.url, it.kind) for it in references] == [
    ("Go", "http://a/g", Basemail.Kind.LINK)
]
(entity,) = Basemail.list_entities(None, message)
assert entity.get_content().get_data() == b"<a href=g>Go</a>"
assert Basemail.read_header(message, "subject") == "One"

seen = []
Basemail.visit(None, message, seen.append, seen.append)
assert (seen[0].content_type, seen[1].raw) == ("text/html", "g")

output = Basemail.rewrite(None, message, lambda it: "http://b/").get_bytes()
assert output.get_data() == message.replace(b"=g", b"=http://b/")
assert output.get_size() == len(message) + 8
assert not Basemail.rewrite(None, output).is_changed()

page, omissions = Basemail.render_page(None, message, Basemail.PageFlags.NO_HEADERS)
assert b'href="http://a/g"' in page.get_data() and omissions is None
