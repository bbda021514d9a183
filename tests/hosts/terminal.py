"""A program in a tmux of its own."""

import time
from contextlib import contextmanager

from harness import execute


class Terminal:
    def tmux(self, *arguments, **options):
        return execute("tmux", "-S", "./tmux", "-f", "/dev/null", *arguments, **options)

    def type(self, *keys):
        self.tmux("send-keys", *keys)

    def screen(self):
        return self.tmux("capture-pane", "-p").stdout.decode()

    def wait_for(self, text):
        self.wait_until(lambda: text in self.screen())

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.screen()
            time.sleep(0.05)


@contextmanager
def terminal(command):
    opened = Terminal()
    opened.tmux("new-session", "-d", "-x", "120", "-y", "40", command)
    try:
        yield opened
    finally:
        opened.tmux("kill-server", status=None)
