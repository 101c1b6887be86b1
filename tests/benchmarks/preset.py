#!/usr/bin/env python3
"""Compares the CPU time that two builds take for each method of a preset. Each runs its own version of the preset."""
import argparse
import csv
import resource
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# In order of name, every tenth of the 100 KEEL sets from the fifth on.
SPREAD = ["abalone-3_vs_11", "ecoli-0-1-4-7_vs_5-6", "ecoli-0-6-7_vs_5", "glass-0-1-6_vs_2", "haberman",
          "kr-vs-k-zero_vs_eight", "poker-8-9_vs_6", "vehicle2", "wisconsin", "yeast1"]


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(build: Path, preset: str, data: str) -> tuple[float, int]:
    """The CPU seconds of a whole run on one core, report included, and the number of methods that it scored."""
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder) / "results"
        start = children_seconds()
        run = subprocess.run([build / "bin/skewbench", "run", data, "--preset", preset, "-j", "1", "-o", results],
                             capture_output=True, text=True)
        seconds = children_seconds() - start
        if run.returncode != 0:
            raise SystemExit(f"{build} failed on {data}:\n{run.stderr}")
        with open(results / "summary.csv", newline="") as summary:
            return seconds, len({row["method"] for row in csv.DictReader(summary)})


def print_row(name: str, ours: float, theirs: float) -> None:
    print(f"| {name} | {ours:.3f} s | {theirs:.3f} s | {theirs / ours:.2f}× |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the build folder to compare with")
    parser.add_argument("data", nargs="*", default=[f"keel/{name}" for name in SPREAD], help="default: ten KEEL sets")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="our build folder")
    parser.add_argument("--preset", default="paper")
    options = parser.parse_args()

    print("| CPU time for each method | Ours | The other build | Ratio |\n|---|--:|--:|--:|")
    rows = []
    for data in options.data:
        runs = [measure(build, options.preset, data) for build in (options.build, options.other)]
        rows.append([seconds / methods for seconds, methods in runs])
        print_row(data, *rows[-1])
    print_row("All", *map(sum, zip(*rows)))


if __name__ == "__main__":
    main()
