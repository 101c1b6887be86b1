#!/usr/bin/env python3
"""Measures the host's own CPU time and peak memory as a study grows: host_cost.py BUILD [CELLS...]"""
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

METHODS = 10
CELLS_A_DATA_SET = METHODS * 5 * 20


def write_study(folder: Path, cells: int) -> None:
    draw = random.Random(1)
    for number in range(cells // CELLS_A_DATA_SET):
        rows = [f"{draw.gauss(row % 5 == 0, 1):.4f},{draw.random():.4f},{int(row % 5 == 0)}\n" for row in range(200)]
        (folder / f"set{number}.csv").write_text("x,y,class\n" + "".join(rows))
    entries = "".join(f'm{shift} = {{ use = "unruly", shift = {shift / 10} }}\n' for shift in range(METHODS))
    (folder / "study.toml").write_text('data = "*.csv"\nsplit = { folds = 5, repeats = 20 }\n[classifiers]\n' + entries)


def measure(build: Path, folder: Path) -> tuple[float, float]:
    """Seconds and megabytes of the host alone: wait() would add its workers', so they are read from /proc."""
    host = subprocess.Popen([build / "bin/skewbench", "run", "study.toml"], cwd=folder, stdout=subprocess.DEVNULL,
                            stderr=subprocess.DEVNULL,
                            env={**os.environ, "SKEWBENCH_PLUGINS": str(build / "tests/plugins/unruly")})
    peak = 0
    while found := re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{host.pid}/status").read_text()):
        peak = int(found[1])
        time.sleep(0.005)
    fields = Path(f"/proc/{host.pid}/stat").read_text().rsplit(")", 1)[1].split()
    if host.wait() != 0:
        sys.exit("the study failed")
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"), peak / 1024


def main() -> None:
    build = Path(sys.argv[1]).resolve()
    print("| Cells | CPU time | Peak memory | CPU time of a rerun |\n|---|---|---|---|")
    for cells in map(int, sys.argv[2:] or ["10000", "100000"]):
        with tempfile.TemporaryDirectory() as name:
            write_study(Path(name), cells)
            seconds, megabytes = measure(build, Path(name))
            print(f"| {cells:,} | {seconds:.2f} s | {megabytes:.0f} MB | {measure(build, Path(name))[0]:.2f} s |")


if __name__ == "__main__":
    main()
