#!/usr/bin/env python3
"""Shows what ten times the rows, columns, classes or levels costs each command, in CPU time and peak memory.

A ratio near 10 is linear growth, and one near 100 quadratic. The memory is that of the largest process, and is never
less than this script's own, about 35 MB. All cases together take about two CPU minutes.
"""
import argparse
import os
import shlex
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from scale import ROOT, Cost, measure

BLOCK = 200
FIT = "fit train.csv --allow all --classifier"
RUN = "run train.csv --allow all --classifier logistic --folds 2 --repeats 1"


def use_model(classifier: str, *commands: str) -> list[str]:
    model = classifier.partition(":")[0]
    return [f"{FIT} {classifier} -o {model}", *(command.replace("MODEL", model) for command in commands)]


PREDICT = "predict MODEL later.csv --allow all -o out.csv"
EFFECTS = "predict MODEL later.csv --allow all --effects -o out.csv"
EVALUATE = "evaluate MODEL later.csv --allow all"
EXPLAIN = "explain MODEL later.csv --allow all"
EXPORT = "export MODEL --levels train.csv --allow all -o out.onnx"
UPDATE = "update MODEL later.csv --allow all -o updated"
PLOT = "plot train.csv --allow all --sampler smote --classifier logistic -o out.svg"
STUDIES = [f"{RUN} -o a", f"{RUN} --sampler smote -o b", "merge a b -o merged", "report merged"]
BOOSTER = "boosted-trees:rounds=30,threshold=0,calibrate=none"
EVERY_TABLE = ["inspect train.csv", *STUDIES, PLOT, *use_model("logistic", PREDICT, EFFECTS, EVALUATE, EXPLAIN, EXPORT),
               *use_model(BOOSTER, PREDICT, EFFECTS, EXPLAIN, EXPORT)]

# What grows, with its smaller size, the rest of the table's shape, and the commands in their order.
CASES: dict[str, tuple[int, dict[str, int], list[str]]] = {
    "rows": (10_000, {}, [*EVERY_TABLE, *use_model("beta-kernel:max_rows=200,threshold=0,calibrate=none", UPDATE)]),
    "columns": (200, {"rows": 1000}, EVERY_TABLE),
    "classes": (3, {"rows": 6000}, EVERY_TABLE),
    "levels": (400, {"rows": 20_000}, EVERY_TABLE),
    "conditions": (2, {"rows": 10_000}, [f"{RUN} --noise SHARES -o noise", f"{RUN} --thin SHARES -o thin"])}


def write_table(name: str, seed: int, rows: int, columns: int = 10, classes: int = 2, levels: int = 4) -> None:
    """Gaussian columns and one category. The first class has four fifths of the rows."""
    centres = np.random.default_rng(0).normal(size=(classes, columns)) / np.sqrt(columns)
    draw = np.random.default_rng(seed)
    with open(name, "w") as file:
        print(*(f"x{j}" for j in range(columns)), "shop", "class", sep=",", file=file)
        for _ in range(rows // BLOCK):
            label = draw.integers(1, classes, BLOCK) * (draw.random(BLOCK) < 0.2)
            x = draw.normal(size=(BLOCK, columns)) + centres[label]
            np.savetxt(file, np.c_[x, draw.integers(levels, size=BLOCK), label], "%.4f," * columns + "s%d,%d")


def measure_case(program: Path, grown: str, size: int) -> Iterator[Cost]:
    _, shape, commands = CASES[grown]
    if grown != "conditions":
        shape = {**shape, grown: size}
    shares = "/".join(f"{0.2 + level / 100:.2f}" for level in range(size))
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_table("train.csv", 1, **shape)
        write_table("later.csv", 2, **shape)
        for command in commands:
            words = shlex.split(command.replace("SHARES", shares))
            multiclass = ["--multiclass"] if grown == "classes" and words[1] == "train.csv" else []
            yield measure(program, *words, *multiclass)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", action="append", choices=CASES, help="let only this grow; may be repeated")
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/skewbench")
    options = parser.parse_args()
    program = options.program.resolve()
    print("| What grows | Command | Seconds | Ratio | MB | Ratio |\n|---|---|--:|--:|--:|--:|")
    for grown in options.only or CASES:
        size, _, commands = CASES[grown]
        smaller, larger = (list(measure_case(program, grown, count)) for count in (size, 10 * size))
        for command, small, large in zip(commands, smaller, larger):
            print(f"| {size:,} to {10 * size:,} {grown} | `{command.replace(' --allow all', '')}` | {large.cpu:.2f} | "
                  f"{large.cpu / small.cpu:.1f} | {large.megabytes:.0f} | {large.megabytes / small.megabytes:.1f} |",
                  flush=True)


if __name__ == "__main__":
    main()
