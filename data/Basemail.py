"""What makes the Basemail typelib feel like Python. PyGObject loads this from gi/overrides."""

from collections.abc import Callable
from typing import Any, NamedTuple

from gi.module import get_introspection_module
from gi.repository import GLib

__all__ = [
    "find_body",
    "list_entities",
    "list_references",
    "read_header",
    "render_page",
    "render_text",
    "rewrite",
    "visit",
    "visit_shown",
]

_library = get_introspection_module("Basemail")

Callback = Callable[..., Any]


def _as_input(data: Any) -> Any:
    return data if isinstance(data, GLib.Bytes) else GLib.Bytes(bytes(memoryview(data)))


class _Content(bytes):
    """Bytes that also have the methods of the GLib.Bytes that the typelib declares."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(GLib.Bytes(self), name)


class _Rendering(NamedTuple):
    content: bytes
    omissions: str | None


def _returning_bytes(method: Callback) -> Callback:
    return lambda self: _Content(method(self).get_data())


def _describing(name: str, *members: str) -> Callable[[Any], str]:
    def describe(self: Any) -> str:
        values = ((member, getattr(self, member)) for member in members)
        shown = (f"{member}={getattr(it, 'value_nick', it)!r}" for member, it in values if it)
        return f"<Basemail.{name} {' '.join(shown)}>"

    return describe


_library.Result.get_bytes = _returning_bytes(_library.Result.get_bytes)
_library.Entity.get_content = _returning_bytes(_library.Entity.get_content)
_library.Entity.__repr__ = _describing("Entity", "part", "content_type", "filename", "base")
_library.Reference.__repr__ = _describing("Reference", "part", "kind", "raw", "url", "reason")
_library.Result.__repr__ = lambda self: f"<Basemail.Result changed={self.is_changed()}>"


class _Callbacks:
    """Carries an exception out of a callback. C cannot, so PyGObject would only print it."""

    def __init__(self) -> None:
        self.error: BaseException | None = None

    def guard(self, callback: Callback | None, data: tuple[Any, ...]) -> Callback | None:
        if callback is None:
            return None
        function = callback

        def guarded(item: Any) -> Any:
            try:
                return None if self.error else function(item.copy(), *data)
            except BaseException as error:
                self.error = error
                return None

        return guarded

    def call(self, function: Callback, *arguments: Any) -> Any:
        try:
            return function(*arguments)
        finally:
            if self.error:
                raise self.error


def rewrite(options: Any, input: Any, replace: Callback | None = None, *user_data: Any) -> Any:
    """Returns a Result. `replace` gets each Reference, and returns None or a URL."""

    def checked(*arguments: Any) -> str | None:
        answer = replace(*arguments) if replace else None
        if answer is None or isinstance(answer, str):
            return answer
        raise TypeError(f"a replacement is a str or None, not {type(answer).__name__}")

    callbacks = _Callbacks()
    guarded = callbacks.guard(replace and checked, user_data)
    return callbacks.call(_library.rewrite, options, _as_input(input), guarded)


def visit(
    options: Any,
    input: Any,
    on_entity: Callback | None = None,
    *more: Any,
    entity_data: tuple[Any, ...] = (),
    on_reference: Callback | None = None,
) -> Any:
    """visit(options, input, on_entity, on_reference), with either callback None or left out.

    A tuple of data for on_entity may stand between the two, and data for on_reference after them.
    """
    if more and (isinstance(more[0], tuple) or (more[0] is None and len(more) > 1)):
        entity_data, more = more[0] or (), more[1:]
    if more:
        on_reference, more = more[0], more[1:]

    callbacks = _Callbacks()
    return callbacks.call(
        _library.visit,
        options,
        _as_input(input),
        callbacks.guard(on_entity, entity_data),
        (),
        callbacks.guard(on_reference, more),
    )


def list_entities(options: Any, input: Any) -> Any:
    return _library.list_entities(options, _as_input(input))


def list_references(options: Any, input: Any) -> Any:
    return _library.list_references(options, _as_input(input))


def read_header(message: Any, name: str) -> Any:
    return _library.read_header(_as_input(message), name)


def render_page(options: Any, input: Any, flags: Any = 0) -> Any:
    """Returns the page, and what it lacks or None."""
    page, omissions = _library.render_page(options, _as_input(input), flags)
    return _Rendering(_Content(page.get_data()), omissions)


def render_text(options: Any, input: Any, shown: Any = 0, width: int = 0, flags: Any = 0) -> Any:
    """Returns the text in UTF-8, and what it lacks or None."""
    text, omissions = _library.render_text(options, _as_input(input), shown, width, flags)
    return _Rendering(_Content(text.get_data()), omissions)


def visit_shown(options: Any, input: Any, shown: Any, on_reference: Callback, *data: Any) -> Any:
    callbacks = _Callbacks()
    guarded = callbacks.guard(on_reference, data)
    return callbacks.call(_library.visit_shown, options, _as_input(input), shown, guarded)


def find_body(options: Any, input: Any, flags: Any = 0) -> Any:
    return _library.find_body(options, _as_input(input), flags)
