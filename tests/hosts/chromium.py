"""A headless Chromium that can reach no host but this one, driven through its debugging pipe."""

import base64
import json
import os
import select
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--hide-scrollbars",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--remote-debugging-pipe",
    # A tile that is drawn again in part may have its edges smoothed differently.
    "--disable-partial-raster",
    # With every frame in one process, the requests of all of them are seen.
    "--disable-site-isolation-trials", "--disable-features=IsolateSandboxedIframes",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
# Scripts of the test see every element, those in shadow trees too.
ALL = """var all = (selector, root = document) => [...root.querySelectorAll("*")].flatMap(each =>
    [...each.matches(selector) ? [each] : [], ...each.shadowRoot ? all(selector, each.shadowRoot)
    : []]);"""


class Chromium:
    name = "chromium"

    def __init__(self, process):
        self.process = process
        self.unread = b""
        self.events = []
        self.session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Network", "Runtime", "Log"):
            self.call(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], 120)[0], "Chromium is silent"
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method, **parameters):
        request = {"id": 1, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (message := self.receive()):
            self.events.append(message)
        assert "error" not in message, message
        return message["result"]

    def seen(self, method):
        """The parameters of each such event since the page was opened."""
        return [event["params"] for event in self.events if event["method"] == method]

    def wait_for(self, method, count=1):
        while len(self.seen(method)) < count:
            self.events.append(self.receive())

    def open(self, path, width=1000, height=800, dark=False):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.call("Emulation.setEmulatedMedia", features=[scheme])
        self.events.clear()
        is_served = str(path).startswith("http://127.0.0.1:")
        self.call("Page.navigate", url=path if is_served else Path(path).resolve().as_uri())
        self.wait_for("Page.loadEventFired")

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=ALL + expression, returnByValue=True,
                           awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def click(self, selector):
        """Clicks the first such element with the mouse, as a reader would."""
        x, y = self.evaluate(f"""var element = all({json.dumps(selector)})[0];
            element.scrollIntoView({{block: "nearest"}});
            var box = element.getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2]""")
        for kind in ("mouseMoved", "mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def screenshot(self, **clip):
        """A PNG of the window, or of the area given by x, y, width and height."""
        area = {"clip": {"scale": 1, **clip}, "captureBeyondViewport": True} if clip else {}
        return base64.b64decode(self.call("Page.captureScreenshot", **area)["data"])

    def print(self):
        """A PDF on A4."""
        size = {"paperWidth": 8.27, "paperHeight": 11.69}
        return base64.b64decode(self.call("Page.printToPDF", **size)["data"])


@contextmanager
def chromium():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        # Chromium reads commands from descriptor 3 and answers on descriptor 4.
        script = 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
        command = ["sh", "-c", script, "sh", *FLAGS, f"--user-data-dir={profile}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                yield Chromium(process)
            finally:
                process.terminate()
