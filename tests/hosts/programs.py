"""Mail readers and servers, run on a test's own folder with no network."""

import re
from pathlib import Path

from harness import execute
from terminal import terminal


def press_keys(program, folder, keys):
    """Opens the folder in mutt or NeoMutt, with a header cache that stays from call to call."""
    here = Path.cwd()
    Path("header-cache").mkdir(exist_ok=True)
    Path("left").unlink(missing_ok=True)
    Path("muttrc").write_text(
        f"set folder={here} header_cache={here}/header-cache mbox_type=Maildir sleep_time=0\n"
        f'set confirmcreate=no confirmappend=no delete=yes move=no\npush "{keys}<quit>"\n'
    )
    with terminal(f"{program} -n -F muttrc -f {folder}; touch left; read line") as screen:
        screen.wait_until(Path("left").exists)


def move_all(program, folder, target):
    """Reads each message, flags it, and moves it to a Maildir."""
    keys = "<display-message><exit><tag-pattern>~A<enter><tag-prefix><flag-message>"
    keys += f"<tag-prefix><save-message><kill-line>{Path.cwd() / target}<enter><sync-mailbox>"
    press_keys(program, folder, keys)


def configure_dovecot(location, more=""):
    here = Path.cwd()
    Path("dovecot.conf").write_text(
        f"base_dir = {here}/run\nmail_location = {location}\nssl = no\n"
        f"log_path = /dev/stderr\nstats_writer_socket_path =\n{more}"
    )


def imap(commands, options):
    """Talks to Dovecot's imap. Returns the literals of its answers with LF line ends, and all."""
    lines = "".join(f"tag {command}\r\n" for command in [*commands, "LOGOUT"])
    options = {**options, "env": {**options["env"], "USER": "nobody"}}
    done = execute("/usr/lib/dovecot/imap", "-c", "dovecot.conf", input=lines.encode(), **options)
    assert done.stdout.count(b"tag OK") == len(commands) + 1, done.stdout
    assert b"Error" not in done.stderr, done.stderr
    starts = re.finditer(rb"\{(\d+)\}\r\n", done.stdout)
    literals = [done.stdout[each.end():][: int(each[1])] for each in starts]
    return [each.replace(b"\r\n", b"\n") for each in literals], done.stdout
