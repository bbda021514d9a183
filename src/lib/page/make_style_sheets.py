"""make_style_sheets.py OUTPUT SHEET...: a C macro for each style sheet, as in PAGE_CSS."""

import json
import re
import sys
from pathlib import Path


def macro(sheet: Path) -> str:
    css = re.sub(r"/\*.*?\*/", "", sheet.read_text(encoding="ascii"), flags=re.DOTALL)
    css = re.sub(r"(?<=[{};:,]) | (?=[{}])", "", " ".join(css.split())).replace(";}", "}")
    return f"#define {sheet.stem.upper()}_CSS {json.dumps(css)}\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text("".join(macro(Path(name)) for name in sys.argv[2:]), "ascii")
