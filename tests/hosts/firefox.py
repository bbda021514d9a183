"""Headless Firefox and Thunderbird, driven through Marionette, with no network but a loopback.

    with offline(), firefox() as browser:       # the same methods as chromium.Chromium
        browser.open("page.html", width=390)

    with offline(), marionette("thunderbird", profile, preferences) as session:
        session.in_chrome("return Services.appinfo.name")
"""

import base64
import ctypes
import fcntl
import json
import os
import socket
import struct
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from chromium import ALL

CLONE_NEWNET = 0x40000000
SET_INTERFACE_FLAGS, UP_AND_RUNNING = 0x8914, 0x41
PATIENCE = 180
LIBC = ctypes.CDLL(None, use_errno=True)


def check(result):
    if result != 0:
        raise OSError(ctypes.get_errno(), "a network namespace needs root")


@contextmanager
def offline():
    """Puts this thread in a new network namespace, with all that it then starts or listens on."""
    with open("/proc/thread-self/ns/net") as before:
        check(LIBC.unshare(CLONE_NEWNET))
        try:
            with socket.socket() as handle:
                request = struct.pack("16sH22x", b"lo", UP_AND_RUNNING)
                fcntl.ioctl(handle, SET_INTERFACE_FLAGS, request)
            yield
        finally:
            check(LIBC.setns(before.fileno(), CLONE_NEWNET))


class Marionette:
    """Each packet is its length, a colon and JSON."""

    def __init__(self, process, stream):
        self.process = process
        self.stream = stream
        self.receive()
        self.call("WebDriver:NewSession")
        self.call("WebDriver:SetTimeouts", script=PATIENCE * 1000)

    def receive(self):
        length = b""
        while (byte := self.stream.read(1)) != b":":
            assert byte, "the program has ended"
            length += byte
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        packet = json.dumps([0, 1, command, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(packet), packet))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert error is None, error
        return result["value"] if isinstance(result, dict) and "value" in result else result

    def in_chrome(self, body, *arguments):
        """Runs the body of an async function with the program's own privileges."""
        self.call("Marionette:SetContext", value="chrome")
        try:
            return self.call("WebDriver:ExecuteScript", args=arguments, sandbox="system",
                             script=f"return (async () => {{{body}}})()")
        finally:
            self.call("Marionette:SetContext", value="content")

    def quit(self):
        """Lets the program save its state and end."""
        self.call("Marionette:Quit")
        self.process.wait(PATIENCE)


def wait_for_port(process, path):
    deadline = time.monotonic() + PATIENCE
    while not (path.exists() and path.read_text().strip()):
        assert process.poll() is None and time.monotonic() < deadline, "Marionette did not start"
        time.sleep(0.05)
    return int(path.read_text())


@contextmanager
def marionette(program, profile, preferences, kind=Marionette):
    """The program is killed at the end, unless quit() has ended it."""
    interfaces = [name for _, name in socket.if_nameindex()]
    assert not [name for name in interfaces if name.startswith(("eth", "en", "wl"))], "not offline"
    profile = Path(profile).resolve()
    profile.mkdir(parents=True, exist_ok=True)
    (profile / "user.js").write_text("".join(
        f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
        for name, value in {"marionette.port": 0, **preferences}.items()))
    port_file = profile / "MarionetteActivePort"
    port_file.unlink(missing_ok=True)
    command = [program, "--headless", "--marionette", "--remote-allow-system-access", "--no-remote",
               "--profile", profile]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
        env={**os.environ, "HOME": home},
    ) as process:
        try:
            address = ("127.0.0.1", wait_for_port(process, port_file))
            with socket.create_connection(address, PATIENCE) as connection:
                with connection.makefile("rwb") as stream:
                    yield kind(process, stream)
        finally:
            process.kill()


class Firefox(Marionette):
    name = "firefox"
    window = None

    def open(self, path, width=1000, height=800, dark=False):
        # A window cannot be as narrow as a phone, but the area for the page within it can.
        if self.window != (width, height, dark):
            self.window = (width, height, dark)
            self.in_chrome("""const [width, height, dark] = arguments;
                Services.prefs.setIntPref("layout.css.prefers-color-scheme.content-override",
                                          dark ? 0 : 1);
                gBrowser.selectedBrowser.style.cssText = `min-width: ${width}px; max-width:
                    ${width}px; min-height: ${height}px; max-height: ${height}px`;
                gBrowser.selectedBrowser.getBoundingClientRect();""", *self.window)
        is_served = str(path).startswith("http://127.0.0.1:")
        self.call("WebDriver:Navigate", url=path if is_served else Path(path).resolve().as_uri())

    def evaluate(self, expression):
        """As in a console: the value of the last statement, awaited if it is a promise."""
        return self.call("WebDriver:ExecuteScript", script="return eval(arguments[0])",
                         args=[ALL + expression], sandbox="tests")

    def click(self, selector):
        """Clicks the first such element with the mouse, as a reader would."""
        x, y = self.evaluate(f"""var element = all({json.dumps(selector)})[0];
            element.scrollIntoView({{block: "nearest"}});
            var box = element.getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2]""")
        steps = [{"type": "pointerMove", "x": int(x), "y": int(y)},
                 {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        self.call("WebDriver:PerformActions",
                  actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def screenshot(self, **clip):
        """A PNG of the window, or of the area given by x, y, width and height."""
        if not clip:
            return base64.b64decode(self.call("WebDriver:TakeScreenshot", full=False))
        url = self.in_chrome("""const [{x, y, width, height}] = arguments;
            const picture = await gBrowser.selectedBrowser.browsingContext.currentWindowGlobal
                .drawSnapshot(new DOMRect(x, y, width, height), 1, "white");
            const canvas = document.createElementNS("http://www.w3.org/1999/xhtml", "canvas");
            Object.assign(canvas, {width, height}).getContext("2d").drawImage(picture, 0, 0);
            return canvas.toDataURL();""", clip)
        return base64.b64decode(url.partition(",")[2])

    def print(self):
        """A PDF on A4."""
        return base64.b64decode(self.call("WebDriver:Print", page={"width": 21, "height": 29.7}))


@contextmanager
def firefox(preferences=None):
    # Without an interface to the outside, Firefox would go offline and try no connection at all.
    defaults = {"network.manage-offline-status": False, "ui.useOverlayScrollbars": 1}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        with marionette("firefox-esr", profile, {**defaults, **(preferences or {})},
                        Firefox) as browser:
            yield browser
