"""python_folder.py PREFIX: prints the folder under PREFIX in which this Python finds packages."""

import site
import sys
import sysconfig
from pathlib import Path

prefix = Path(sys.argv[1])
searched = [path for path in map(Path, site.getsitepackages()) if prefix / "lib" in path.parents]
usual = sysconfig.get_path("purelib", "posix_prefix", {"base": str(prefix)})
print(searched[0] if searched else usual)
