"""Signed mail with relative links and a base still verifies afterwards."""

import email
from pathlib import Path

import pytest
from harness import execute, links, run, sign_with_dkim

HEADER = b"Base: <URL:http://a/>\r\nX-URL: outside\r\n"
CONTENT = b"Content-Type: text/html\r\nContent-Location: inside\r\n\r\n<a href=g><URL:g>\r\n"


def filtered(data):
    """What is not signed does change, and the links of what is signed can still be listed."""
    output = run(input=HEADER + data).stdout
    assert b"X-URL: http://a/outside" in output
    return output


def has_signed_link(data):
    return any(link.get("reason") == "signed" and link["url"] for link in links(input=data))


@pytest.fixture
def gpg(scratch):
    def call(*arguments, **options):
        return execute("gpg", "--homedir", scratch / "keys", "--batch", *arguments, **options)

    (scratch / "keys").mkdir(mode=0o700)
    call("--passphrase", "", "--quick-generate-key", "test@example.org", "ed25519")
    yield call
    execute("gpgconf", "--homedir", scratch / "keys", "--kill", "gpg-agent")


def test_pgp_mime(gpg):
    signature = gpg("--armor", "--detach-sign", input=CONTENT).stdout
    output = filtered(
        b'Content-Type: multipart/signed; protocol="application/pgp-signature"; boundary=x\r\n\r\n'
        b"--x\r\n%s\r\n--x\r\nContent-Type: application/pgp-signature\r\n\r\n%s\r\n--x--\r\n"
        % (CONTENT, signature)
    )
    Path("signature").write_text(email.message_from_bytes(output).get_payload(1).get_payload())
    gpg("--verify", "signature", "-", input=output.split(b"\r\n--x\r\n")[1])
    assert has_signed_link(output)


def test_inline_pgp(gpg):
    armour = gpg("--clearsign", input=b"-----END PGP SIGNATURE-----\n<URL:g>\n").stdout
    output = filtered(b"\r\n<URL:before>\n" + armour + b"<URL:after>\n")
    gpg("--verify", input=output)
    assert has_signed_link(output) and b"http://a/before" in output and b"http://a/after" in output


@pytest.mark.parametrize("form", [[], ["-nodetach"]], ids=["detached", "opaque"])
def test_smime(form):
    key = ["-newkey", "rsa:2048", "-nodes", "-keyout", "key"]
    execute("openssl", "req", "-x509", *key, "-out", "certificate", "-subj", "/CN=example.org")
    signing = ["-sign", *form, "-signer", "certificate", "-inkey", "key"]
    output = filtered(execute("openssl", "smime", *signing, input=CONTENT).stdout)
    verified = execute("openssl", "smime", "-verify", "-CAfile", "certificate", input=output)
    assert verified.stdout == CONTENT


def test_dkim():
    signed, verifies = sign_with_dkim(b"From: a@example.org\r\n" + HEADER + CONTENT)
    assert verifies(run(input=signed).stdout)
    broken = run("--no-keep-dkim", "--backup", input=signed).stdout
    assert not verifies(broken) and verifies(run("undo", input=broken).stdout)
