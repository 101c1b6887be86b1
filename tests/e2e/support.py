"""What the end-to-end tests share: the built program, and small files to give it."""
import csv
import os
import random
import re
import subprocess
import time
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SKEWBENCH_BUILD", SOURCE / "build")).resolve()
PROGRAM = BUILD / "bin/skewbench"
PLUGINS = BUILD / "lib/skewbench/plugins"
TREES = ["tree", "forest", "balanced-forest", "adaboost", "rusboost", "smoteboost", "easy-ensemble", "self-paced",
         "boosted-trees"]


def skewbench(*arguments, status=0, program=PROGRAM, **options):
    """Runs the program and checks its exit status."""
    done = subprocess.run([program, *map(str, arguments)], capture_output=True, encoding="utf-8", timeout=600,
                          **options)
    assert done.returncode == status, done.stderr
    return done


def start(*arguments):
    """Starts the program and does not wait for it."""
    return subprocess.Popen([PROGRAM, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                            encoding="utf-8")


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def write_study(text, path="study.toml"):
    """A study on blobs.csv, which is written beside it."""
    write_blobs(Path(path).with_name("blobs.csv"))
    Path(path).write_text(f'data = ["blobs.csv"]\n{text}\n')
    return path


def shared(relative):
    """A path in the folder of outside data beside the checkout; skips the test where it is absent."""
    path = SOURCE.parent / "shared" / relative
    if not path.exists():
        pytest.skip(f"{path} is not there")
    return path


def read_csv(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def fact(row, name):
    """Of a row of folds.csv."""
    return float(re.search(rf"\b{name}=([-+.\de]+)", row["facts"])[1])


def write_blobs(path, positives=20, negatives=80, features=3, distance=1.5, seed=1):
    """Two Gaussian classes in random order, labelled yes (rare) and no."""
    draw = random.Random(seed)
    labels = ["yes"] * positives + ["no"] * negatives
    draw.shuffle(labels)
    lines = [",".join([f"x{j + 1}" for j in range(features)] + ["class"])]
    for label in labels:
        lines.append(",".join([f"{draw.gauss(distance * (label == 'yes'), 1):.4f}" for _ in range(features)] + [label]))
    Path(path).write_text("\n".join(lines) + "\n")
    return Path(path)
