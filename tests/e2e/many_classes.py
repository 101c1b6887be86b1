"""Small tables of several classes, and what the program makes of them."""
import csv
import io
import random
from collections import Counter
from pathlib import Path

import numpy as np

from support import read_csv, skewbench

SIZES = {"ant": 40, "bee": 90, "cod": 15, "doe": 8}


def write_classes(path="a.csv", sizes=SIZES, distance=2.5, seed=1):
    """Gaussian classes around a circle, in random order."""
    draw = random.Random(seed)
    lines = []
    for index, (name, size) in enumerate(sizes.items()):
        angle = 2 * np.pi * index / len(sizes)
        centre = [distance * np.cos(angle), distance * np.sin(angle), 0]
        lines += [",".join([f"{draw.gauss(mean, 1):.4f}" for mean in centre] + [name]) for _ in range(size)]
    draw.shuffle(lines)
    Path(path).write_text("\n".join(["x1,x2,x3,class", *lines]) + "\n")
    return path


def arrays(path):
    rows = read_csv(path)
    return np.array([[float(row[x]) for x in ("x1", "x2", "x3")] for row in rows]), np.array([r["class"] for r in rows])


def columns(rows, prefix):
    return np.array([[float(text) for name, text in row.items() if name.startswith(prefix)] for row in rows])


def fit(path, classifier, *flags, model="m"):
    return skewbench("fit", path, "--multiclass", "--target", "class", "--classifier", classifier, *flags, "-o", model)


def predict(path, model="m"):
    return list(csv.DictReader(io.StringIO(skewbench("predict", model, path).stdout)))


def resample(path, sampler, *flags):
    """Writes b.csv. Gives the size of each class there, and what the program said."""
    said = skewbench("resample", path, "--multiclass", "--sampler", sampler, "--scale", "none", *flags, "-o", "b.csv")
    return Counter(row["class"] for row in read_csv("b.csv")), said.stderr
