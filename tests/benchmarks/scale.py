#!/usr/bin/env python3
"""Measures Skewbench on large tables, on two cores: how it grows, and its ratio to the Python libraries.

The made-up tables have 20 Gaussian features and 0.5% positives. All rows together take about twenty minutes.
"""
import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BLOCK = 2500
IN_BOTH = ["balanced-forest", *(kind + learner for learner in ("logistic", "boosted-trees")
                                for kind in ("", "weighted-", "threshold-", "smote+"))]
# The quick preset's methods that the peers have too, but with boosting as XGBoost does it.
STUDY = """
data = ["{data}"]
split = {{ folds = 5, repeats = 1 }}
methods = ["logistic", "weighted-*", "threshold-*", "*+logistic", "boosted-trees", "*+boosted-trees", "balanced-forest"]
samplers = {{ none = {{}}, smote = {{}} }}
[classifiers]
logistic = {{}}
weighted-logistic = {{ use = "logistic", weight = "balanced" }}
threshold-logistic = {{ use = "logistic", threshold = "tuned" }}
boosted-trees = {{ rounds = 100 }}
weighted-boosted-trees = {{ use = "boosted-trees", rounds = 100, weight = "balanced" }}
threshold-boosted-trees = {{ use = "boosted-trees", rounds = 100, threshold = "tuned" }}
balanced-forest = {{}}
"""
CLASSIFIERS = """logistic tree forest balanced-forest adaboost rusboost smoteboost easy-ensemble self-paced
                 boosted-trees boosted-trees:rounds=100 xgboost kmeans-wlse pso-ofs loo-auc-ofs svm knn
                 beta-kernel""".split()
SAMPLERS = """random-over random-under smote pdfos polynom-fit kmeans-smote borderline-smote adasyn prowsyn near-miss
              mwmote geometric-smote smote-ipf tomek enn ncr""".split()


@dataclass
class Cost:
    wall: float
    cpu: float
    megabytes: float  # of the largest process
    output: str


def measure(*command: object) -> Cost:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        start = time.perf_counter()
        child = subprocess.Popen([str(word) for word in command], stdout=output, stderr=messages)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        output.seek(0)
        messages.seek(0)
        if status != 0:
            sys.exit(f"{command} failed:\n{messages.read()}")
        return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read())


def write_table(path: Path, rows: int, levels: tuple[int, ...] = ()) -> Path:
    """In blocks, since a child's peak memory starts at that of this process."""
    draw = np.random.default_rng(1)
    with path.open("w") as file:
        print(*(f"x{j}" for j in range(20)), *(f"shop{count}" for count in levels), "class", sep=",", file=file)
        for _ in range(rows // BLOCK):
            label = draw.random(BLOCK) < 0.005
            x = draw.normal(size=(BLOCK, 20)) + np.outer(label, np.linspace(0.7, 0, 20))
            table = np.column_stack([x, *(draw.integers(count, size=BLOCK) for count in levels), label])
            np.savetxt(file, table, ",".join(["%.5f"] * 20 + ["s%d"] * len(levels) + ["%d"]))
    return path


@dataclass
class Bench:
    program: Path
    python: Path
    data: Path
    folder: Path

    def run(self, *arguments: object) -> tuple[Cost, float]:
        """Into an empty folder. Also gives the methods' mean AUC."""
        out = Path(tempfile.mkdtemp(dir=self.folder))
        cost = measure(self.program, "run", *arguments, "--allow", "all", "-o", out)
        with (out / "summary.csv").open() as summary:
            return cost, float(np.mean([float(r["mean"]) for r in csv.DictReader(summary) if r["metric"] == "auc"]))

    def study(self, source: Path) -> Path:
        path = self.folder / "study.toml"
        path.write_text(STUDY.format(data=source.resolve()))
        return path

    def memory(self) -> Iterator[list[str]]:
        cost = self.run(write_table(self.folder / "long.csv", 1_000_000))[0]
        yield ["`run` with no flags on 1,000,000 rows", "", f"{cost.cpu:.0f} s of CPU", "", "",
               f"{cost.megabytes:.0f} MB"]

    def resample(self) -> Iterator[list[str]]:
        source, out = self.data / "cover.csv", self.folder / "resampled.csv"
        ours = measure(self.program, "resample", source, "--sampler", "smote:then=enn,then.classes=both", "--scale",
                       "none", "--allow", "all", "-o", out)
        with out.open() as file:
            rows = sum(1 for _ in file) - 1
        theirs = measure(self.python, HERE / "scale_peer.py", "resample", source, out)
        yield ["`resample` of Cover with `smote:then=enn`, files included", "`SMOTEENN(n_jobs=2)`",
               f"{ours.wall:.2f} s", f"{theirs.wall:.1f} s", f"{theirs.wall / ours.wall:.1f}×",
               f"{rows:,} / {int(theirs.output):,} rows"]

    def quick(self) -> Iterator[list[str]]:
        for name in ("cover", "beMTPL97"):
            source = self.data / f"{name}.csv"
            ours, auc = self.run(self.study(source), *(f"--methods={method}" for method in IN_BOTH))
            theirs = measure(self.python, HERE / "scale_peer.py", "study", source, *IN_BOTH)
            yield [f"9 methods on {name}", "scikit-learn, imbalanced-learn and XGBoost", f"{ours.wall:.1f} s",
                   f"{theirs.wall:.1f} s", f"{theirs.wall / ours.wall:.1f}×",
                   f"AUC {auc:.3f} / {float(theirs.output):.3f}"]

    def threads(self) -> Iterator[list[str]]:
        fit = [self.program, "fit", self.data / "cover.csv", "--allow", "all", "-o", self.folder / "m",
               "--classifier=forest:trees=300,threshold=0,calibrate=none"]
        two, one = np.median([[measure(*fit, "-j", cores).wall for cores in (2, 1)] for _ in range(7)], axis=0)
        yield ["`fit` of a 300-tree forest on Cover", "one core", f"{two:.2f} s", f"{one:.2f} s",
               f"{one / two:.2f}×", ""]

    def categories(self) -> Iterator[list[str]]:
        source = write_table(self.folder / "shops.csv", 200_000, (5000, 8000))
        cost = self.run(source, "--sampler", "smote", "--classifier", "logistic")[0]
        yield ["`smote+logistic` on 200,000 rows with categories of 5,000 and 8,000 levels", "", f"{cost.wall:.1f} s",
               "", "", f"{cost.megabytes:.0f} MB"]

    def seconds(self, source: Path, name: str) -> float:
        """Of a sampler's call, or of a classifier's fit and its scoring of a quarter as many rows."""
        out = Path(tempfile.mkdtemp(dir=self.folder))
        flags = ["--sampler", name, "--classifier", "tree:max_depth=1"] if name in SAMPLERS else ["--classifier", name]
        measure(self.program, "time", source, *flags, "--rows", 10**7, "--runs", 2, "-o", out)
        with (out / "timing.csv").open() as timing:
            return sum(float(row["median_seconds"]) for row in csv.DictReader(timing)
                       if (row["stage"] == "resample") == (name in SAMPLERS))

    def methods(self) -> Iterator[list[str]]:
        """A method goes on to ten times the rows while it takes under half a second."""
        sources = [write_table(self.folder / f"{rows}.csv", rows * 5 // 4) for rows in (10_000, 100_000, 1_000_000)]
        for name in CLASSIFIERS + SAMPLERS:
            times: list[float] = []
            for source in sources:
                times += [self.seconds(source, name)] if sum(times) < 0.5 else []
            yield [f"`{name}`", *(f"{time:.2g}" for time in times), *[""] * (len(sources) - len(times))]


def main() -> None:
    known = ["memory", "resample", "quick", "threads", "categories", "methods"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", action="append", choices=known, help="run this row alone; may be repeated")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.add_argument("--python", type=Path, default=sys.executable, help="the interpreter that has the peers")
    parser.add_argument("--data", type=Path, default=Path.cwd(), help="the folder with cover.csv and beMTPL97.csv")
    options = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    if options.only != ["methods"]:
        print("| Work | Beside | Ours | Theirs | Ratio | Result, or peak memory |\n|---|---|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options.build / "bin/skewbench", options.python, options.data, Path(folder))
        for name in options.only or known:
            if name == "methods":
                print("\n| Seconds, by training rows | 10,000 | 100,000 | 1,000,000 |\n|---|--:|--:|--:|")
            for cells in getattr(bench, name)():
                print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
