#!/usr/bin/python3
"""Races Skewbench against its peers on the same cores, and prints each ratio with both sides' G-mean.

The race: min-max scaling; SMOTE at 100% and 300%; C in 1, 10, 100; gamma in 0.5, 2, 8; tuned on G-mean over
3 inner folds; 5 outer folds; two workers; an empty store; the wall time of the whole process.
The peer takes minutes on Satimage. The exit status is 1 if a ratio is below its floor.
"""
import argparse
import csv
import functools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
STUDY = """
data = {data}
scale = "minmax"
split = {{ folds = 5, repeats = 1 }}
tune = {{ folds = 3, metric = "gmean" }}
metrics = ["gmean"]
samplers.smote = {{ rate = ["100%", "300%"] }}
classifiers.svm = {{ C = [1, 10, 100], gamma = [0.5, 2, 8] }}
"""


@dataclass
class Side:
    seconds: float
    gmean: float | None = None


@dataclass
class Row:
    work: str
    beside: str
    ours: Side
    theirs: Side
    floor: float
    aim: float

    def ratio(self) -> float:
        return self.theirs.seconds / self.ours.seconds

    def verdict(self) -> str:
        if self.ours.gmean is not None and self.theirs.gmean is not None and self.ours.gmean < self.theirs.gmean - 0.02:
            return "short"
        return "aim" if self.ratio() >= self.aim else "floor" if self.ratio() >= self.floor else "short"

    def cells(self) -> list[str]:
        ratios = [f"{x:.0%}" if self.aim < 1 else f"{x:.3g}×" for x in (self.ratio(), self.floor, self.aim)]
        gmeans = "" if self.ours.gmean is None else f"{self.ours.gmean:.3f} / {self.theirs.gmean:.3f}"
        return [self.work, self.beside, duration(self.ours.seconds), duration(self.theirs.seconds), *ratios, gmeans,
                self.verdict()]


def duration(seconds: float) -> str:
    size, unit = next(((size, unit) for size, unit in ((1, "s"), (1e-3, "ms")) if seconds >= size), (1e-6, "µs"))
    return f"{seconds / size:.3g} {unit}"


def timed(*command: object) -> tuple[float, str]:
    words = [str(word) for word in command]
    start = time.perf_counter()
    done = subprocess.run(words, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
    return time.perf_counter() - start, done.stdout


class Race:
    def __init__(self, build: Path, runs: int) -> None:
        self.program = build / "bin/skewbench"
        self.benchmarks = build / "tests/skewbench-benchmarks"
        self.runs = runs

    @functools.cache
    def ours(self, names: tuple[str, ...], workers: int) -> Side:
        """The median of several runs, each into an empty folder."""
        times = []
        with tempfile.TemporaryDirectory() as folder:
            study = Path(folder, "race.toml")
            study.write_text(STUDY.format(data=json.dumps(names)))
            for run in range(self.runs):
                times.append(timed(self.program, "run", study, "-j", workers, "-o", Path(folder, str(run)))[0])
            with Path(folder, "0/summary.csv").open() as summary:
                gmeans = [float(row["mean"]) for row in csv.DictReader(summary) if row["metric"] == "gmean"]
        return Side(statistics.median(times), statistics.mean(gmeans))

    def against_python(self, work: str, names: list[str], floor: float, aim: float) -> Row:
        files = [line.split("\t")[1] for line in timed(self.program, "datasets", "fetch", *names)[1].splitlines()]
        ours = self.ours(tuple(names), 2)
        seconds, output = timed(sys.executable, HERE / "race_peer.py", 2, *files)
        theirs = Side(seconds, statistics.mean(map(float, output.split())))
        return Row(work, "imbalanced-learn", ours, theirs, floor, aim)

    def cases(self, *names: str) -> list[dict[str, Any]]:
        """The fastest repetition of each of these Google Benchmark cases, since other work can only slow them."""
        output = timed(self.benchmarks, f"--benchmark_filter=^({'|'.join(names)})$", "--benchmark_format=json",
                       "--benchmark_repetitions=15", "--benchmark_min_time=0.05",
                       "--benchmark_enable_random_interleaving=true")[1]
        runs = [run for run in json.loads(output)["benchmarks"] if not run.get("error_occurred")]
        best = {run["name"]: run for run in sorted(runs, key=lambda run: -float(run["cpu_time"]))}
        if absent := [name for name in names if name not in best]:
            sys.exit(f"The case {absent[0]} did not run. Run {self.benchmarks} to see why.")
        return [best[name] for name in names]

    def sides(self, *names: str) -> list[Side]:
        return [Side(case["cpu_time"] * {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1}[case["time_unit"]])
                for case in self.cases(*names)]

    def satimage(self) -> Row:
        return self.against_python("The race on Satimage", ["satimage"], 10, 30)

    def keel(self) -> Row:
        with (ROOT / "datasets/catalogue.tsv").open() as catalogue:
            names = [row["name"] for row in csv.DictReader(catalogue, delimiter="\t")
                     if row["name"].startswith(("keel/ecoli", "keel/glass"))
                     and 15 <= int(row["positives"]) <= int(row["rows"]) / 5]
        return self.against_python(f"The race on {len(names)} small KEEL sets", names, 25, 100)

    def svm(self) -> Row:
        ours, theirs = self.sides(*(f"fit_and_score/{name}:gamma=2,C=10" for name in ("svm", "libsvm")))
        return Row("One svm fit and scoring on Satimage, cold", "LIBSVM", ours, theirs, 4, 10)

    def candidate(self) -> Row:
        ours, theirs = self.sides("pso_candidate", "pso_candidate_eigen")
        return Row("Scoring a pso-ofs candidate on Satimage", "plain Eigen", ours, theirs, 5, 10)

    def kernel(self) -> Row:
        cases = self.cases("kernel_block/36", "multiply_add_peak")
        ours, theirs = (Side(1e9 / case["multiply_adds"]) for case in cases)
        return Row("Gaussian kernel at 36 features, 10⁹ multiply-adds", "the core's peak", ours, theirs, 0.4, 0.65)

    def workers(self) -> Row:
        return Row("The race on Satimage with two workers", "one worker", self.ours(("satimage",), 2),
                   self.ours(("satimage",), 1), 1.7, 2)


def main() -> int:
    known = ["satimage", "keel", "svm", "candidate", "kernel", "workers"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", action="append", choices=known, help="run this row alone; may be repeated")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--runs", type=int, default=3, help="how often to run Skewbench's side of a race")
    options = parser.parse_args()
    race = Race(options.build.resolve(), max(1, options.runs))
    if not race.program.exists():
        parser.error(f"{race.program} is missing. Build it with ./bootstrap run, or give --build.")
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])

    print("| Work | Beside | Ours | Theirs | Ratio | Floor | Aim | G-mean, ours / theirs | Reaches |")
    print("|---|---|--:|--:|--:|--:|--:|---|---|", flush=True)
    verdicts = []
    for name in options.only or known:
        row: Row = getattr(race, name)()
        print("| " + " | ".join(row.cells()) + " |", flush=True)
        verdicts.append(row.verdict())
    return int("short" in verdicts)


if __name__ == "__main__":
    sys.exit(main())
