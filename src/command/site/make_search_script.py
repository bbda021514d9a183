"""make_search_script.py OUTPUT SCRIPT: the script as the C macro SEARCH_SCRIPT."""

import json
import sys
from pathlib import Path

if __name__ == "__main__":
    script = json.dumps(Path(sys.argv[2]).read_text(encoding="ascii"))
    # Two question marks could start a trigraph.
    script = script.replace("?", "\\?")
    Path(sys.argv[1]).write_text(f"#define SEARCH_SCRIPT {script}\n", "ascii")
