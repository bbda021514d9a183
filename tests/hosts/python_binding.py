"""The library as Python sees it. test_install.py runs this against an installation."""

import gc
import unittest

import gi

gi.require_version("Basemail", "0")
from gi.repository import Basemail, Gio, GLib  # noqa: E402

MESSAGE = b"""Message-ID: <one@example.org>
Content-Base: http://a/
Content-Type: multipart/related; boundary=x

--x
Content-Type: text/html; charset=utf-8

<a href=g>Go  on</a><img src="cid:logo" alt=Logo>
--x
Content-Type: image/png
Content-ID: <logo>
Content-Disposition: inline; filename=logo.png
Content-Transfer-Encoding: base64

AAEC
--x--
"""
REWRITTEN = MESSAGE.replace(b"href=g", b"href=http://a/g")


def output(result):
    return result.get_bytes()


class Binding(unittest.TestCase):
    def check_references(self, references):
        gc.collect()
        self.assertEqual(
            [(it.url, it.kind, it.text, it.target, it.replaceable) for it in references],
            [
                ("http://a/g", Basemail.Kind.LINK, "Go on", None, True),
                ("cid:logo", Basemail.Kind.IMAGE, "Logo", "2", False),
            ],
        )
        self.assertEqual({it.message_id for it in references}, {"one@example.org"})

    def check_entities(self, entities):
        gc.collect()
        self.assertEqual([it.part for it in entities], ["TEXT", "1", "2"])
        image = entities[2]
        self.assertEqual(
            (image.content_id, image.disposition, image.filename, image.get_content()),
            ("logo", "inline", "logo.png", b"\0\1\2"),
        )

    def test_input_is_any_kind_of_bytes(self):
        for kind in (bytes, bytearray, memoryview, GLib.Bytes):
            self.assertEqual(output(Basemail.rewrite(None, kind(MESSAGE))), REWRITTEN)
            self.assertEqual(Basemail.read_header(kind(MESSAGE), "content-base"), "http://a/")
        self.assertEqual(output(Basemail.rewrite(None, b"")), b"")
        self.assertRaises(TypeError, Basemail.rewrite, None, MESSAGE.decode())

    def test_output_is_bytes(self):
        page, omissions = Basemail.render_page(None, MESSAGE)
        self.assertIn(b'href="http://a/g"', page)
        self.assertIsNone(omissions)
        self.assertIsInstance(page, bytes)

    def test_what_is_shown(self):
        options, shown = Basemail.Options.new(), []
        moves = Basemail.Map.new()
        moves.add_rule("http://a/ https://b/")
        options.set_map(moves)
        text, _ = Basemail.render_text(options, MESSAGE)
        Basemail.visit_shown(options, MESSAGE, 0, shown.append)
        self.assertTrue(text.endswith(b"[1] https://b/g\n"))
        self.assertEqual([(it.host, it.wrappers) for it in shown], [("b", [])])
        self.assertEqual(Basemail.find_body(None, MESSAGE), "1")

        options.set_shown_link_func(lambda it: "https://c/")
        self.assertIn(b"[1] https://c/\n", Basemail.render_text(options, MESSAGE)[0])

    def test_objects_say_what_they_are(self):
        self.assertEqual(
            repr(Basemail.list_references(None, MESSAGE)[0]),
            "<Basemail.Reference part='1' kind='link' raw='g' url='http://a/g'>",
        )
        self.assertEqual(
            repr(Basemail.list_entities(None, MESSAGE)[2]),
            "<Basemail.Entity part='2' content_type='image/png' filename='logo.png'"
            " base='http://a/'>",
        )
        self.assertEqual(repr(Basemail.rewrite(None, MESSAGE)), "<Basemail.Result changed=True>")

    def test_what_a_callback_gets_can_be_kept(self):
        entities, references, offered = [], [], []
        Basemail.visit(None, MESSAGE, entities.append, references.append)
        Basemail.rewrite(None, MESSAGE, offered.append)
        self.check_entities(entities)
        self.check_references(references)
        self.check_references(offered)

    def test_either_callback_can_be_left_out(self):
        entities, references, named = [], [], []
        Basemail.visit(None, MESSAGE, entities.append)
        Basemail.visit(None, MESSAGE, None, references.append)
        Basemail.visit(None, MESSAGE, on_reference=named.append)
        self.check_entities(entities)
        self.check_references(references)
        self.check_references(named)

    def test_lists_need_no_callback(self):
        self.check_entities(Basemail.list_entities(None, MESSAGE))
        self.check_references(Basemail.list_references(None, MESSAGE))

    def test_only_a_replaceable_reference_is_replaced(self):
        result = Basemail.rewrite(None, MESSAGE, lambda it, url: url, "http://b/")
        self.assertEqual(output(result), MESSAGE.replace(b"href=g", b"href=http://b/"))

    def test_an_exception_fails_the_call(self):
        calls = []

        def fail(item):
            calls.append(item)
            raise KeyError("from the callback")

        self.assertRaises(KeyError, Basemail.rewrite, None, MESSAGE, fail)
        self.assertRaises(KeyError, Basemail.visit, None, MESSAGE, fail)
        self.assertRaises(KeyError, Basemail.visit, None, MESSAGE, None, fail)
        self.assertEqual(len(calls), 3)

    def test_a_bad_answer_fails_the_rewrite(self):
        self.assertRaises(TypeError, Basemail.rewrite, None, MESSAGE, lambda it: 7)
        with self.assertRaises(GLib.Error) as caught:
            Basemail.rewrite(None, MESSAGE, lambda it: "relative")
        self.assertEqual(caught.exception.code, Basemail.Error.INVALID)

    def test_a_callback_can_stop_the_call(self):
        options, cancellable = Basemail.Options.new(), Gio.Cancellable()
        options.set_cancellable(cancellable)
        with self.assertRaises(GLib.Error) as caught:
            Basemail.rewrite(options, MESSAGE, lambda it: cancellable.cancel())
        self.assertTrue(caught.exception.matches(Gio.io_error_quark(), Gio.IOErrorEnum.CANCELLED))


if __name__ == "__main__":
    unittest.main()
