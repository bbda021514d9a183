"""The library, the help and the manual pages name the same things."""

import re

import pytest
from harness import BUILD, ROOT, execute, meson_option, run

HEADER = re.sub(r"/\*.*?\*/", "", (ROOT / "include/basemail.h").read_text(), flags=re.DOTALL)
FUNCTIONS = set(re.findall(r"\b(basemail_\w+)\(", HEADER))
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
UNINSTRUMENTED = pytest.mark.skipif(
    meson_option("b_coverage") or meson_option("b_sanitize") != "none",
    reason="instrumentation adds symbols",
)


@UNINSTRUMENTED
@pytest.mark.parametrize("library", ["libbasemail.so.0", "libbasemail.a"])
def test_exactly_the_header_is_exported(library):
    table = "--extern-only" if library.endswith(".a") else "--dynamic"
    symbols = execute("nm", table, "--defined-only", BUILD / "src" / library).stdout.decode()
    names = re.findall(r"^\w+ [^A] (\w+)(?:@@BASEMAIL_[\d.]+)?$", symbols, re.MULTILINE)
    assert set(names) == FUNCTIONS


@UNINSTRUMENTED
def test_the_library_neither_prints_nor_exits():
    symbols = execute("nm", "-A", "--undefined-only", BUILD / "src/libcore.a").stdout
    # Only the command, which is not linked with GMime, can fail to load it.
    symbols = re.sub(rb"mime_gmime.c.o: +U g_log\n", b"", symbols)
    forbidden = rb" (std(out|err)|_?exit|(__)?printf\w*|puts|write|g_print\w*|g_log\w*|socket)\b"
    assert b"g_try_realloc" in symbols and re.findall(forbidden, symbols) == []


def test_each_function_is_in_the_manual():
    page = (ROOT / "docs/man/libbasemail.3").read_text()
    assert set(re.findall(r"Fn (\w+)", page)) == FUNCTIONS


def test_each_option_is_in_the_manual():
    commands = ("rewrite", "view", "links", "explain", "convert", "undo", "resolve", "parse")
    helps = b"".join(run(command, "--help").stdout for command in commands).decode()
    lines = re.findall(r"^\.It Fl .*", (ROOT / "docs/man/basemail.1").read_text(), re.MULTILINE)
    documented = set(re.findall(r" -([a-z-]+)", " ".join(lines)))
    assert documented == set(re.findall(r"--([a-z-]+)", helps))


def test_the_readme_shows_the_samples():
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL))
    sample = (ROOT / "samples/reading/club.eml").read_text().splitlines()
    assert set(blocks["html"].splitlines()) <= set(sample)
    assert (ROOT / "samples/procmail/procmailrc").read_text().endswith(blocks["procmail"])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_of_the_manual_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.DOTALL)
    for path, fragment in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if fragment:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert fragment in [re.sub(r"[^\w -]", "", it).replace(" ", "-") for it in headings]
