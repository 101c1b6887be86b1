#!/usr/bin/python3
"""Races Skewbench against its peers on the same cores, and prints each ratio with both sides' quality.

The race: min-max scaling; SMOTE at 100% and 300%; C in 1, 10, 100; gamma in 0.5, 2, 8; tuned on G-mean over
3 inner folds; 5 outer folds (10 on Pima); two workers; an empty store; the wall time of the whole process.
The tree race: forest, smote+forest, balanced-forest and easy-ensemble at their defaults, on the same 4 folds.
Two one-worker runs side by side share nothing but the machine, so their ratio is the most that two workers can reach.
The peers take minutes. The exit status is 1 if a ratio is below its floor, or our quality is behind the peer's.
"""
import argparse
import csv
import functools
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
STUDY = """
data = {data}
scale = "minmax"
split = {{ folds = {folds}, repeats = 1 }}
tune = {{ folds = 3, metric = "gmean" }}
metrics = ["gmean"]
samplers.smote = {{ rate = ["100%", "300%"] }}
classifiers.svm = {{ C = [1, 10, 100], gamma = [0.5, 2, 8] }}
"""
TREE_STUDY = """
data = [{data}]
scale = "minmax"
metrics = ["auc"]
methods = {methods}
samplers = {{ none = {{}}, smote = {{}} }}
classifiers = {{ forest = {{}}, balanced-forest = {{}}, easy-ensemble = {{}} }}
"""
TREE_METHODS = ["forest", "smote+forest", "balanced-forest", "easy-ensemble"]
TOLERANCE = {"gmean": 0.02, "auc": 0.01}


@dataclass
class Side:
    seconds: float
    metric: str = ""
    means: tuple[float, ...] = ()  # one for each method
    busy: float | None = None  # the seconds without start-up

    def time(self) -> str:
        return duration(self.seconds) + ("" if self.busy is None else f" ({duration(self.busy)} after start-up)")


@dataclass
class Row:
    work: str
    beside: str
    ours: Side
    theirs: Side
    floor: float

    def ratio(self) -> float:
        return self.theirs.seconds / self.ours.seconds

    def is_short(self) -> bool:
        return self.ratio() < self.floor or any(ours < theirs - TOLERANCE[self.ours.metric]
                                                for ours, theirs in zip(self.ours.means, self.theirs.means))

    def cells(self) -> list[str]:
        ratio = f"{self.ratio():.0%}" if self.floor < 1 else f"{self.ratio():.3g}×"
        means = " / ".join(f"{statistics.mean(side.means):.3f}" for side in (self.ours, self.theirs) if side.means)
        return [self.work, self.beside, self.ours.time(), self.theirs.time(), ratio, means]


def duration(seconds: float) -> str:
    size, unit = next(((size, unit) for size, unit in ((1, "s"), (1e-3, "ms")) if seconds >= size), (1e-6, "µs"))
    return f"{seconds / size:.3g} {unit}"


def median(runs: Iterable[Side]) -> Side:
    ordered = sorted(runs, key=lambda run: run.seconds)
    return ordered[len(ordered) // 2]


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def with_folds(source: Path, target: Path) -> Path:
    """Copies a numeric table with 4 stratified folds, for both sides to read. Its positive label becomes 1."""
    lines = [line for line in source.read_text().splitlines() if line.strip() and not line.startswith("@")]
    rows = [line.rsplit(",", 1) for line in (lines[1:] if source.suffix == ".csv" else lines)]
    labels = [int(label.strip() in ("positive", "damp grey soil", "1")) for _, label in rows]
    order = sorted(random.Random(1).sample(range(len(rows)), len(rows)), key=lambda row: labels[row])
    folds = {row: place % 4 + 1 for place, row in enumerate(order)}
    header = "".join(f"x{column}," for column in range(rows[0][0].count(",") + 1)) + "fold,label\n"
    target.write_text(header + "".join(f"{row[0]},{folds[i]},{labels[i]}\n" for i, row in enumerate(rows)))
    return target


def small_keel_sets() -> list[str]:
    with (ROOT / "datasets/catalogue.tsv").open() as catalogue:
        return [row["name"] for row in csv.DictReader(catalogue, delimiter="\t")
                if row["name"].startswith(("keel/ecoli", "keel/glass"))
                and 15 <= int(row["positives"]) <= int(row["rows"]) / 5]


class Race:
    def __init__(self, build: Path, runs: int, python: Path, cover: Path, cpu: bool) -> None:
        self.program = build / "bin/skewbench"
        self.benchmarks = build / "tests/skewbench-benchmarks"
        self.runs = runs
        self.python = python
        self.cover = cover
        self.cpu = cpu
        self.clock = children_cpu if cpu else time.perf_counter

    def timed(self, *command: object) -> tuple[float, str]:
        words = [str(word) for word in command]
        start = self.clock()
        done = subprocess.run(words, capture_output=True, text=True)
        if done.returncode != 0:
            sys.exit(f"{' '.join(words)} failed:\n{done.stderr}")
        return self.clock() - start, done.stdout

    def seconds_each(self, commands: list[list[object]]) -> float:
        """Runs the commands side by side, and divides the time among them."""
        start = self.clock()
        with ThreadPoolExecutor(len(commands)) as pool:
            list(pool.map(lambda command: self.timed(*command), commands))
        return (self.clock() - start) / len(commands)

    def once(self, text: str, metric: str, methods: list[str], workers: int = 2, copies: int = 1) -> Side:
        """Runs a study into an empty folder."""
        with tempfile.TemporaryDirectory() as folder:
            study = Path(folder, "race.toml")
            study.write_text(text)
            command = [self.program, "run", study, "--allow", "all", "-j", workers, "-o"]
            seconds = self.seconds_each([[*command, Path(folder, str(copy))] for copy in range(copies)])
            with Path(folder, "0/summary.csv").open() as summary:
                rows = [row for row in csv.DictReader(summary) if row["metric"] == metric]
        means = (statistics.mean(float(row["mean"]) for row in rows if row["method"] == method) for method in methods)
        return Side(seconds, metric, tuple(means))

    def ours(self, names: list[str], workers: int, folds: int = 5, copies: int = 1) -> Side:
        return self.once(STUDY.format(data=json.dumps(names), folds=folds), "gmean", ["smote+svm"], workers, copies)

    @functools.cache
    def scaling(self) -> list[Side]:
        """One worker, two, and two runs of one. They take turns, since a shared machine's speed drifts."""
        rounds = [[self.ours(["satimage"], 1), self.ours(["satimage"], 2), self.ours(["satimage"], 1, copies=2)]
                  for _ in range(self.runs)]
        return [median(runs) for runs in zip(*rounds)]

    def files(self, *names: str) -> list[Path]:
        _, listing = self.timed(self.program, "datasets", "fetch", *names)
        return [Path(line.split("\t")[1]) for line in listing.splitlines()]

    def against_python(self, work: str, names: list[str], floor: float, folds: int = 5) -> Row:
        ours = median(self.ours(names, 2, folds) for _ in range(self.runs))
        seconds, output = self.timed(self.python, HERE / "race_peer.py", 2, folds, *self.files(*names))
        theirs = Side(seconds, "gmean", (statistics.mean(map(float, output.split())),))
        return Row(work, "imbalanced-learn", ours, theirs, floor)

    def tree_sides(self, sources: list[Path], methods: list[str], peers: list[str]) -> tuple[Side, Side]:
        with tempfile.TemporaryDirectory() as folder:
            files = [with_folds(source, Path(folder, source.stem + ".csv")) for source in sources]
            data = ", ".join(f'{{ file = {json.dumps(str(file))}, fold = "fold", positive = "1" }}' for file in files)
            study = TREE_STUDY.format(data=data, methods=json.dumps(methods))
            ours = median(self.once(study, "auc", methods) for _ in range(self.runs))
            seconds, output = self.timed(self.python, HERE / "race_trees_peer.py", ",".join(peers), *files)
        *aucs, busy = map(float, output.split())
        return ours, Side(seconds, "auc", tuple(aucs), None if self.cpu else busy)

    def cases(self, *names: str) -> list[dict[str, Any]]:
        """The fastest repetition of each of these Google Benchmark cases, since other work can only slow them."""
        output = self.timed(self.benchmarks, f"--benchmark_filter=^({'|'.join(names)})$", "--benchmark_format=json",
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
        return self.against_python("SMOTE + SVM on Satimage", ["satimage"], 40)

    def pima(self) -> Row:
        return self.against_python("SMOTE + SVM on Pima, with 10 folds", ["keel/pima"], 50, folds=10)

    def keel(self) -> Row:
        names = small_keel_sets()
        return self.against_python(f"SMOTE + SVM on {len(names)} small KEEL sets", names, 25)

    def trees_keel(self) -> Row:
        files = self.files(*small_keel_sets())
        sides = self.tree_sides(files, TREE_METHODS, TREE_METHODS)
        return Row(f"Four ensembles on {len(files)} small KEEL sets", "imbalanced-learn", *sides, 30)

    def trees_satimage(self) -> Row:
        sides = self.tree_sides(self.files("satimage"), TREE_METHODS, TREE_METHODS)
        return Row("Four ensembles on Satimage", "imbalanced-learn", *sides, 8)

    def forest_satimage(self) -> Row:
        sides = self.tree_sides(self.files("satimage"), ["forest"], ["onedal"])
        return Row("forest on Satimage", "oneDAL", *sides, 1.5)

    def forest_cover(self) -> Row:
        return Row("forest on Cover", "oneDAL", *self.tree_sides([self.cover], ["forest"], ["onedal"]), 1.5)

    def svm(self) -> Row:
        ours, theirs = self.sides(*(f"fit_and_score/{name}:gamma=2,C=10" for name in ("svm", "libsvm")))
        return Row("One svm fit and scoring on Satimage, cold", "LIBSVM", ours, theirs, 4)

    def candidate(self) -> Row:
        ours, theirs = self.sides("pso_candidate", "pso_candidate_eigen")
        return Row("Scoring a pso-ofs candidate on Satimage", "plain Eigen", ours, theirs, 5)

    def kernel(self) -> Row:
        cases = self.cases("kernel_block/36", "multiply_add_peak")
        ours, theirs = (Side(1e9 / case["multiply_adds"]) for case in cases)
        return Row("Gaussian kernel at 36 features, 10⁹ multiply-adds", "the core's peak", ours, theirs, 0.4)

    def workers(self) -> Row:
        one, two, _ = self.scaling()
        return Row("SMOTE + SVM on Satimage with two workers", "one worker", two, one, 1.7)

    def machine(self) -> Row:
        one, _, side_by_side = self.scaling()
        return Row("Two such runs side by side, each with one worker", "one run alone", side_by_side, one, 1)


def main() -> int:
    known = ["satimage", "pima", "keel", "svm", "candidate", "kernel", "workers", "machine", "trees-keel",
             "trees-satimage", "forest-satimage", "forest-cover"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", action="append", choices=known, help="run this row alone; may be repeated")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--runs", type=int, default=3, help="how often to run Skewbench's side of a race")
    parser.add_argument("--cpu", action="store_true", help="compare CPU time, for a machine that has other work")
    parser.add_argument("--python", type=Path, default=sys.executable, help="the interpreter that has the peers")
    parser.add_argument("--cover", type=Path, default=ROOT.parent / "shared/data/extra/cover.csv",
                        help="ADBench's Cover set, as CSV with a header and the label last")
    options = parser.parse_args()
    race = Race(options.build.resolve(), max(1, options.runs), options.python, options.cover, options.cpu)
    if not race.program.exists():
        parser.error(f"{race.program} is missing. Build it with ./bootstrap run, or give --build.")
    if "forest-cover" in (options.only or known) and not options.cover.exists():
        parser.error(f"{options.cover} is missing. Give --cover, or choose other rows with --only.")
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])

    print("| Work | Beside | Ours | Theirs | Ratio | G-mean or AUC, ours / theirs |\n|---|---|--:|--:|--:|---|")
    short = []
    for name in options.only or known:
        row: Row = getattr(race, name.replace("-", "_"))()
        print("| " + " | ".join(row.cells()) + " |", flush=True)
        short += [f"{row.work} is behind in quality, or below its floor of {row.floor:g}."] * row.is_short()
    print(*short, sep="\n", file=sys.stderr)
    return int(bool(short))


if __name__ == "__main__":
    sys.exit(main())
