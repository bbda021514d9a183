"""Calls the library from Python as the manual of release 0.1.0 describes.

It stands for programs that users have written, so it changes only as they would have to.
"""

import gi

gi.require_version("Basemail", "0")
from gi.repository import Basemail, GLib  # noqa: E402

options = Basemail.Options.new()
options.set_base(Basemail.parse_base("<URL:http://a/b>"))
options.set_content_type("text/css")
data = GLib.Bytes(b"url(g) url(h)")

seen = []
Basemail.visit(
    options, data, lambda it: seen.append(it.content_type), (), lambda it: seen.append(it.url)
)
assert seen == ["text/css", "http://a/g", "http://a/h"]


def replace(reference):
    assert (reference.part, reference.action) == ("1", Basemail.Action.RESOLVED)
    return "x:y" if reference.raw == "h" else None


result = Basemail.rewrite(options, data, replace)
assert result.is_changed() and result.get_bytes().get_data() == b"url(http://a/g) url(x:y)"
assert Basemail.Url.new("http://a/b", Basemail.Rules.AUTO).resolve("h") == "http://a/h"
assert Basemail.reason_name(Basemail.Reason.NO_BASE) == "no-base"

limits = options.get_limits()
assert limits.nesting == 100
limits.message_size = 1
options.set_limits(limits)
try:
    Basemail.rewrite(options, data, None)
except GLib.Error as error:
    assert error.code == Basemail.Error.LIMIT
else:
    raise AssertionError("the limit was not applied")
