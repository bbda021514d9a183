"""The packages, built in each Debian release and then used in a fresh one."""

import re

from harness import NEWSLETTER, REWRITTEN, ROOT, execute, read_tree

SAMPLES = "/usr/share/doc/basemail/samples"
MESSAGE = f"{SAMPLES}/messages/{NEWSLETTER.name}"


def test_lintian_finds_no_error_or_warning(builder):
    builder.install("lintian")
    builder.shell("lintian --allow-root --fail-on error,warning /build/*.changes")


def test_the_command(fresh, builder):
    fresh.install("/tmp/basemail.deb")
    assert fresh.run("/usr/bin/basemail", MESSAGE).stdout == REWRITTEN

    page = fresh.run("/usr/bin/basemail", "view", MESSAGE).stdout
    assert b'href="https://example.org/news/2027/january.html"' in page

    version = fresh.shell("dpkg-query --show --showformat '${Version}' basemail").stdout
    assert fresh.run("/usr/bin/basemail", "--version").stdout.split()[-1] == version
    assert re.search("^## (.*)", (ROOT / "CHANGELOG.md").read_text(), re.M)[1] == version.decode()

    for name in (
        "man/man1/basemail.1.gz",
        "bash-completion/completions/basemail",
        "zsh/vendor-completions/_basemail",
    ):
        assert (fresh.top / "usr/share" / name).is_file()

    # Each library that the command can load on first use is declared.
    names = execute("strings", fresh.top / "usr/bin/basemail").stdout.decode()
    libraries = set(re.findall(r"^lib[\w.-]+\.so\.[\d.]+$", names, re.M))
    assert any(name.startswith("libgmime") for name in libraries)
    query = "dpkg-query --show --showformat '${Depends}, ${Recommends}' basemail"
    declared = fresh.shell(query).stdout.decode()
    for name in libraries:
        owner = builder.shell(f"dpkg-query --search '*/{name}'").stdout.decode().partition(":")[0]
        assert owner in re.split("[ ,]", declared), name


def test_the_c_client(fresh):
    fresh.install("/tmp/basemail.deb", "/tmp/lib*[0v].deb", "/tmp/gir*.deb", "gcc", "libc6-dev")
    fresh.shell(f"cc {SAMPLES}/c/client.c $(pkg-config --cflags --libs basemail) -o /tmp/client")
    assert fresh.run("/tmp/client", MESSAGE).stdout == REWRITTEN
    assert (fresh.top / "usr/share/man/man3/libbasemail.3.gz").is_file()


def test_the_python_client(fresh):
    fresh.install("/tmp/basemail.deb", "/tmp/libbasemail0.deb", "/tmp/gir*.deb", "python3-gi")
    assert fresh.run(f"{SAMPLES}/python/client.py", MESSAGE).stdout == REWRITTEN


def test_the_sieve_recipes(fresh, suite):
    """In Debian's own configuration of Dovecot, which is 2.3 in Debian 12 and 2.4 in Debian 13."""
    for_one_user, for_all_users, settings = {
        "bookworm": (
            "dovecot.conf",
            "all-users-2.3.conf",
            "mail_location = maildir:~/Maildir\nprotocol lda {\n mail_plugins = sieve\n}\n",
        ),
        "trixie": (
            "dovecot-2.4.conf",
            "all-users-2.4.conf",
            "mail_driver = maildir\nmail_path = ~/Maildir\nmail_inbox_path = ~/Maildir\n"
            "protocol lda {\n mail_plugins {\n sieve = yes\n }\n}\n",
        ),
    }[suite]
    home = fresh.top / "home/reader"
    filters = "/usr/local/lib/dovecot/sieve-filter"

    def delivered():
        """The messages in the user's Maildir, each with its folder."""
        files = read_tree(home / "Maildir").items()
        return [(name.partition("new/")[0], data) for name, data in files if "new/" in name]

    def deliver(script):
        (home / ".dovecot.sieve").write_text(script)
        fresh.shell(
            f"""cd /home/reader; rm -rf Maildir .dovecot.svbin; dovecot
            runuser -u reader /usr/lib/dovecot/dovecot-lda < {MESSAGE}"""
        )
        return delivered()

    fresh.install("/tmp/basemail.deb", "dovecot-core", "dovecot-sieve")
    (fresh.top / "etc/dovecot/local.conf").write_text(f"{settings}lda_mailbox_autocreate = yes\n")
    fresh.shell(f"useradd -m reader; mkdir -p {filters}; ln -s /usr/bin/basemail {filters}")
    recipe = (ROOT / "samples/sieve/basemail.sieve").read_text()
    last_step = (ROOT / "samples/sieve/basemail-last.sieve").read_text()

    fresh.shell(f"cp {SAMPLES}/sieve/{for_one_user} /etc/dovecot/conf.d/99-basemail.conf")
    assert deliver("keep;") == [("", NEWSLETTER.read_bytes())]
    assert deliver(recipe) == [("", REWRITTEN)]
    assert deliver(last_step) == [("", REWRITTEN)]
    fresh.shell("runuser -u reader basemail undo /home/reader/Maildir")
    assert delivered() == [("", NEWSLETTER.read_bytes())]

    fresh.shell(
        f"""cp {SAMPLES}/sieve/{for_all_users} /etc/dovecot/conf.d/99-basemail.conf
        cp {SAMPLES}/sieve/basemail.sieve /etc/dovecot; sievec /etc/dovecot/basemail.sieve"""
    )
    assert deliver("") == [("", REWRITTEN)]
    assert deliver('require "fileinto"; fileinto "News";') == [(".News/", REWRITTEN)]
    # A user's script that runs a program does not compile, and the message goes to the inbox.
    assert deliver(f'require "fileinto"; {recipe} fileinto "News";') == [("", REWRITTEN)]

    broken = fresh.top / filters[1:] / "basemail"
    broken.unlink()
    broken.write_text("#!/bin/sh\necho Subject: half\nexit 75\n")
    broken.chmod(0o755)
    assert deliver('require "fileinto"; fileinto "News";') == [(".News/", NEWSLETTER.read_bytes())]
