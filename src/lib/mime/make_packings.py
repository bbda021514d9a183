"""make_packings.py OUTPUT: for each byte, the places of its set bits, as rows of a C table."""

import sys
from pathlib import Path

places = ([str(place) for place in range(8) if byte >> place & 1] for byte in range(256))
rows = (f"{{{', '.join(row) or 0}}},\n" for row in places)
Path(sys.argv[1]).write_text("".join(rows), encoding="ascii")
