#!/usr/bin/python3
"""Races the methods for more than two classes against their peers, by CPU time on one thread and by macro-F1.

On the 15 keel-multi sets, `forest` and a tuned `smote+svm` meet imbalanced-learn on the same 5 folds. Its SVC works by
pairs of classes, so the goal is for decompose=ovo; our default is shown too. With --large, `forest` and `boosted-
trees` meet scikit-learn and CatBoost, all at their defaults, with rows 4, 8, 12, ... held out and every column read as
a number.
Our time is that of the whole program; a peer's is that of fitting and scoring alone.
The exit status is 1 if a goal is missed.
"""
import argparse
import csv
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from boosting import Figures, read_rows, split
from race import HERE, ROOT, children_cpu

SVM = ["--sampler=smote", "--scale=minmax", "--tune-folds=3", "--tune-metric=f1"]
SETTINGS = {"forest": ["--classifier=forest"], "boosted-trees": ["--classifier=boosted-trees"],
            "smote+svm, by pairs": [*SVM, "--classifier=svm:C=1/10/100,gamma=0.5/2/8,decompose=ovo"],
            "smote+svm, against the rest": [*SVM, "--classifier=svm:C=1/10/100,gamma=0.5/2/8"]}
LEAST_RATIO = 20
TOLERANCE = 0.01


def keel_rows(source: Path) -> list[list[str]]:
    inner = zipfile.Path(source, source.stem + ".dat") if source.suffix == ".zip" else source
    lines = [line for line in inner.read_text().splitlines() if line.strip() and not line.startswith("@")]
    return [[cell.strip() for cell in line.split(",")] for line in lines]


def as_numbers(name: str, cells: list[str]) -> dict[str, list[float]]:
    """A column with its gaps filled, or a category's indicators."""
    gaps = ("?", "<null>")
    try:
        middle = statistics.median(float(cell) for cell in cells if cell not in gaps)
    except ValueError:
        return {f"{name}_{i}": [float(cell == level) for cell in cells] for i, level in enumerate(sorted(set(cells)))}
    return {name: [middle if cell in gaps else float(cell) for cell in cells]}


def with_folds(source: Path, folder: Path) -> Path:
    """Copies a KEEL set as numbers, with 5 stratified folds, for both sides to read."""
    *features, labels = map(list, zip(*keel_rows(source)))
    columns = {name: values for i, cells in enumerate(features) for name, values in as_numbers(f"x{i}", cells).items()}
    order = sorted(random.Random(1).sample(range(len(labels)), len(labels)), key=lambda row: labels[row])
    folds = {row: place % 5 + 1 for place, row in enumerate(order)}
    target = folder / f"{source.stem}.csv"
    with target.open("w", newline="") as file:
        csv.writer(file).writerows([[*columns, "fold", "class"],
                                    *zip(*columns.values(), (folds[row] for row in sorted(folds)), labels)])
    return target


class Race:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.program = str(options.build / "bin/skewbench")
        self.folder = folder
        self.met = True

    def ours(self, method: str, *arguments: object) -> Figures:
        out = tempfile.mkdtemp(dir=self.folder)
        began = children_cpu()
        done = subprocess.run([self.program, "run", *map(str, arguments), *SETTINGS[method], "--target=class",
                               "--multiclass", "--allow=all", "--metrics=f1", "-j", "1", "-o", out],
                              capture_output=True, text=True)
        seconds = children_cpu() - began
        if done.returncode != 0:
            sys.exit(done.stderr)
        rows = read_rows(Path(out, "summary.csv"))
        return {"seconds": seconds, "f1": statistics.mean(float(row["mean"]) for row in rows)}

    def theirs(self, method: str, *files: Path) -> Figures:
        kept = (self.options.keep or self.folder) / f"{files[0].stem}-{method}.json"
        if not kept.exists():
            command = [self.options.python, str(HERE / "classes_peer.py"), method, *map(str, files)]
            kept.write_bytes(subprocess.check_output(command, env={**os.environ, "OMP_NUM_THREADS": "1"}))
        return dict(json.loads(kept.read_text()))

    def judge(self, work: str, ours: Figures, theirs: Figures, least_ratio: float) -> None:
        ratio = theirs["seconds"] / ours["seconds"]
        self.met &= ratio >= least_ratio and ours["f1"] >= theirs["f1"] - TOLERANCE
        print(f"| {work} | {ours['seconds']:.3g} s | {theirs['seconds']:.4g} s | {ratio:.3g}× "
              f"| {ours['f1']:.3f} / {theirs['f1']:.3f} |", flush=True)

    def small(self) -> None:
        listing = subprocess.check_output([self.program, "datasets", "fetch", "keel-multi/*"], text=True)
        files = [with_folds(Path(line.split("\t")[1]), self.folder) for line in listing.splitlines()]
        for method, goal in (("forest", LEAST_RATIO), ("smote+svm, by pairs", LEAST_RATIO),
                             ("smote+svm, against the rest", 1)):
            each = [self.theirs(method.partition(",")[0], file) for file in files]
            theirs = {"seconds": sum(one["seconds"] for one in each), "f1": statistics.mean(one["f1"] for one in each)}
            ours = self.ours(method, *files, "--fold=fold")
            self.judge(f"{len(files)} sets: {method}", ours, theirs, goal)

    def large(self, source: Path) -> None:
        name = source.name.removesuffix(".csv.gz")
        train, test = self.folder / f"{name}.csv", self.folder / "test.csv"
        split(source, train, test)
        for method in ("forest", "boosted-trees"):
            self.judge(f"{name}: {method}", self.ours(method, train, f"--holdout={test}"),
                       self.theirs(method, train, test), 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--python", default=sys.executable, help="the interpreter that has the peers")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--large", type=Path, nargs="+", default=[], metavar="FILE.csv.gz",
                        help="race these tables instead; their label is called class")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the peers' figures here, and reuse them")
    options = parser.parse_args()

    print("| Work | Ours | Theirs | Ratio | Macro-F1, ours / theirs |\n|---|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as folder:
        race = Race(options, Path(folder))
        if not options.large:
            race.small()
        for source in options.large:
            race.large(source)
    return 0 if race.met else 1


if __name__ == "__main__":
    sys.exit(main())
