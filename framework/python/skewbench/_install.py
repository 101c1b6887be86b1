"""The package's folder is the root of an install of the program."""
from pathlib import Path

ROOT = Path(__file__).absolute().parent
PROGRAM = ROOT / "bin/skewbench"
PLUGINS = ROOT / "lib/skewbench/plugins"
