"""names.py OUTPUT: the elements and attributes that matter to the HTML scanner.

The build runs this to write them as C tables, with a perfect hash for each.
"""

import math
import random
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

ANY = "*"
VML = "v:*"  # any element of Microsoft's Vector Markup Language


class Attribute(NamedTuple):
    name: str
    syntax: str  # a ValueSyntax
    kind: str  # a BasemailKind; OTHER leaves it to the element
    html: str  # the HTML elements on which it holds URLs
    foreign: str = ""  # the same in SVG and MathML


AMP_IMAGES = "amp-img amp-anim"
SVG_PAINTS = "fill stroke filter mask clip-path marker-start marker-mid marker-end cursor"

# HTML 2 to 5, the additions of Netscape and Internet Explorer, AMP, SVG and VML.
ATTRIBUTES = [
    Attribute("href", "URL", "OTHER", f"a link area {VML}", ANY),
    Attribute(
        "src", "URL", "OTHER",
        "img script input iframe frame embed source track audio video image bgsound layer ilayer "
        f"xml fig overlay note hr ul li h1 h2 h3 h4 h5 h6 select textarea {VML} {AMP_IMAGES} "
        "amp-video amp-audio amp-iframe amp-list amp-state",
    ),
    Attribute("style", "CSS", "IMAGE", ANY, ANY),
    Attribute(
        "background", "URL", "IMAGE",
        "td body table tr th thead tbody tfoot col colgroup layer ilayer",
    ),
    Attribute("action", "URL", "FORM", "form isindex"),
    Attribute("action-xhr", "URL", "FORM", "form"),
    Attribute("formaction", "URL", "FORM", "button input"),
    Attribute("srcset", "SRCSET", "IMAGE", f"img source image {AMP_IMAGES}"),
    Attribute("imagesrcset", "SRCSET", "IMAGE", "link"),
    Attribute("srcdoc", "DOCUMENT", "FRAME", "iframe"),
    Attribute("poster", "URL", "IMAGE", "video amp-video"),
    Attribute("cite", "URL", "LINK", "blockquote q del ins"),
    Attribute("data", "URL", "MEDIA", "object"),
    Attribute("longdesc", "URL", "LINK", "img frame iframe"),
    Attribute("lowsrc", "URL", "IMAGE", "img input"),
    Attribute("dynsrc", "URL", "MEDIA", "img input"),
    Attribute("usemap", "MAP_URL", "OTHER", "img input object"),
    Attribute("codebase", "URL", "MEDIA", "object applet"),
    Attribute("classid", "CODEBASE_URLS", "MEDIA", "object"),
    Attribute("archive", "CODEBASE_URLS", "MEDIA", "object"),
    Attribute("pluginspage", "URL", "LINK", "embed"),
    Attribute("profile", "URL_LIST", "OTHER", "head"),
    Attribute("ping", "URL_LIST", "OTHER", "a area", "a"),
    Attribute("manifest", "URL", "OTHER", "html"),
    Attribute("icon", "URL", "IMAGE", "command menuitem"),
    Attribute("content", "REFRESH", "LINK", "meta"),
    Attribute("o:href", "URL", "IMAGE", VML),
    Attribute("xlink:href", "URL", "OTHER", "", ANY),
    *(Attribute(name, "CSS", "IMAGE", "", ANY) for name in SVG_PAINTS.split()),
    Attribute("id", "ANCHOR", "OTHER", ""),
    Attribute("name", "ANCHOR", "OTHER", ""),
]

HEADINGS = "h1 h2 h3 h4 h5 h6"
TABLE_PARTS = "table caption colgroup tbody thead tfoot tr td th"

# The elements that have each ElementTrait, after section 13.2 of the HTML Standard.
TRAITS = {
    "BASE": "base",
    "META": "meta",
    "STYLE": "style",
    "SCRIPT": "script",
    "TEMPLATE": "template",
    "NOFRAMES": "noframes",
    "PLAINTEXT": "plaintext",
    "RAW_TEXT": "style title textarea xmp iframe noembed noframes",
    "HYPERLINK": "a area",
    "SVG_ROOT": "svg",
    "MATH_ROOT": "math",
    "HTML_IN_SVG": "foreignobject desc title",
    "HTML_IN_MATH": "mi mo mn ms mtext",
    "ENDS_FOREIGN": "b big blockquote body br center code dd div dl dt em embed head hr i img li "
    f"listing menu meta nobr ol p pre ruby s small span strong strike sub sup table tt u ul var "
    f"{HEADINGS}",
    "NEVER_OPEN": "area base basefont bgsound br col embed frame hr image img input keygen link "
    "meta param source track wbr html head body",
    "FORMATTING": "a b big code em font i nobr s small strike strong tt u",
    "BLOCK": "address applet article aside blockquote button center dd details dialog dir div dl "
    "dt fieldset figcaption figure footer form header hgroup li listing main marquee menu nav "
    f"object ol p pre search section summary template ul br hr {HEADINGS} {TABLE_PARTS}",
    "SCOPE": "applet caption table td th marquee object template",
    "TABLE_PART": TABLE_PARTS,
    "HEADING": HEADINGS,
}

# What the src or href of an element is, as a BasemailKind.
KINDS = {
    "LINK": f"a area {VML}",
    "IMAGE": f"img image feimage input fig overlay note hr ul li {HEADINGS} {AMP_IMAGES}",
    "SCRIPT": "script",
    "FRAME": "iframe frame layer ilayer amp-iframe",
    "MEDIA": "embed source track audio video bgsound amp-video amp-audio",
}

# The traits for which the reader has to see a tag, whatever its attributes.
READ_TRAITS = "BASE STYLE SCRIPT TEMPLATE PLAINTEXT RAW_TEXT SVG_ROOT MATH_ROOT"

SLOT_BITS = 11
WORD_SLOT_BITS = 7
ENDING_LENGTH = 5
# What may come before the letters in which a name ends.
BEFORE_WORD = " \t\n\f\r/<\"'-:"


def key(name: str) -> int:
    """The first eight bytes, as html_name_key() reads them."""
    return int.from_bytes(name[:8].encode(), "little")


def perfect_hash(keys: list[int], slot_bits: int) -> tuple[int, list[int]]:
    """A multiplier that gives each key a slot of its own, and those slots."""
    dice = random.Random(0)
    while True:
        multiplier = dice.getrandbits(64) | 1
        taken = [each * multiplier % 2**64 >> 64 - slot_bits for each in keys]
        if len(set(taken)) == len(keys):
            return multiplier, taken


def slots(table: str, names: list[str]) -> str:
    multiplier, taken = perfect_hash([key(name) + len(name) for name in names], SLOT_BITS)
    cells = ", ".join(f"[{slot}] = {index}" for index, slot in enumerate(taken, 1))
    return f"const NameIndex html_{table}_index = {{{multiplier}U, {{{cells}}}}};\n"


def ending(word: str) -> list[set[int]]:
    """The low five bits that each of the last bytes can have, where a name ends in the word."""
    places = [bytes(range(32)).decode()] * ENDING_LENGTH + [BEFORE_WORD, *word]
    return [{ord(byte) % 32 for byte in place} for place in places[-ENDING_LENGTH:]]


def grouped(words: list[str]) -> list[list[int]]:
    """Shares the words among eight groups, so that few other texts fit a group."""
    groups: list[list[set[int]]] = [[set() for _ in range(ENDING_LENGTH)] for _ in range(8)]

    def joined(group: list[set[int]], word: str) -> list[set[int]]:
        return [old | new for old, new in zip(group, ending(word))]

    def size(group: list[set[int]]) -> int:
        return math.prod(map(len, group))

    for word in words:
        best = min(groups, key=lambda group: size(joined(group, word)) - size(group))
        best[:] = joined(best, word)
    return [
        [sum(1 << bit for bit in range(8) if byte in groups[bit][i]) for byte in range(32)]
        for i in range(ENDING_LENGTH)
    ]


def word_key(word: str) -> int:
    """The last eight letters, as html_find_word() reads them."""
    return int.from_bytes(word[-8:].encode(), "little") >> (len(word) >= 8)


def words(table: str, attributes: list[Attribute]) -> str:
    """The Words of the attributes, and of the elements that the reader has to see."""
    uses = {name: ["ELEMENT"] for trait in READ_TRAITS.split() for name in TRAITS[trait].split()}
    syntaxes: dict[str, set[str]] = {}
    for each in attributes:
        syntaxes.setdefault(re.split("[-:]", each.name)[-1], set()).add(each.syntax)
    for word, own in syntaxes.items():
        more = ["ONE_URL"] if own == {"URL"} else ["STYLE"] if own == {"CSS"} else []
        uses.setdefault(word, []).extend(["ATTRIBUTE", *more])

    multiplier, taken = perfect_hash([0, *map(word_key, uses)], WORD_SLOT_BITS)
    cells = ", ".join(
        f"[{slot}] = {{{word_key(word)}U, {len(word)}, WORD_{' | WORD_'.join(use)}}}"
        for slot, (word, use) in zip(taken[1:], uses.items())
    )
    endings = ", ".join(map(braced, grouped(sorted(uses, key=len))))
    return f"const Words html_{table}_words = {{{{{endings}}}, {multiplier}U, {{{cells}}}}};\n"


def braced(numbers: list[int]) -> str:
    return f"{{{', '.join(f'{number}U' for number in numbers)}}}"


def row(name: str, *fields: str) -> str:
    return f'    {{{{{key(name)}U, {len(name)}, "{name}"}}, {", ".join(fields)}}},\n'


def bits(chosen: Iterable[bool]) -> str:
    return f"{sum(1 << index for index, taken in enumerate(chosen, 1) if taken)}U"


def element_row(name: str) -> str:
    traits = [f"TRAIT_{trait}" for trait, names in TRAITS.items() if name in names.split()]
    kind = next((kind for kind, names in KINDS.items() if name in names.split()), "OTHER")
    return row(
        name,
        " | ".join(traits) or "0",
        f"BASEMAIL_KIND_{kind}",
        bits(bool({name, ANY} & set(each.html.split())) for each in ATTRIBUTES),
        bits(bool({name, ANY} & set(each.foreign.split())) for each in ATTRIBUTES),
    )


def attribute_row(each: Attribute) -> str:
    return row(each.name, f"VALUE_{each.syntax}", f"BASEMAIL_KIND_{each.kind}")


def main(output: str) -> None:
    lists = [*TRAITS.values(), *KINDS.values(), *(each.html for each in ATTRIBUTES)]
    elements = [VML, *sorted(set(" ".join(lists).split()) - {ANY, VML})]
    anchors = bits(each.syntax == "ANCHOR" for each in ATTRIBUTES)
    Path(output).write_text(
        '#include "scan/html/names.h"\n'
        f"G_STATIC_ASSERT(NAME_SLOT_BITS == {SLOT_BITS} && {len(ATTRIBUTES)} < MOST_ATTRIBUTES);\n"
        f"G_STATIC_ASSERT(WORD_SLOT_BITS == {WORD_SLOT_BITS});\n"
        f"G_STATIC_ASSERT(ENDING_LENGTH == {ENDING_LENGTH});\n"
        f"const AttributeSet html_anchor_attributes = {anchors};\n"
        f"const Element html_elements[] = {{\n{''.join(map(element_row, ['', *elements]))}}};\n"
        "const AttributeRule html_attributes[] = {\n"
        f"{''.join(map(attribute_row, [Attribute('', 'ANCHOR', 'OTHER', ''), *ATTRIBUTES]))}}};\n"
        + words("url", [each for each in ATTRIBUTES if each.html])
        + words("anchor", [each for each in ATTRIBUTES if each.syntax == "ANCHOR"])
        + slots("element", elements)
        + slots("attribute", [each.name for each in ATTRIBUTES]),
        encoding="ascii",
    )


if __name__ == "__main__":
    main(sys.argv[1])
