"""Grids of two lists, names, the dry run, difficulty, and the mark of Python in timings."""
import json
from pathlib import Path

import numpy
import pytest
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

from support import read_csv, skewbench, write_blobs, write_study

QUICK = ["--classifier", "knn", "--folds", 2, "--repeats", 1, "--metrics", "auc"]


def test_each_cell_of_a_grid_is_the_method_with_those_values():
    grid = ["run", write_blobs("a.csv"), *QUICK, "--sampler", "smote:rate=100%/200%,k=2/5", "--vary", "smote.k",
            "--vary", "smote.rate"]
    skewbench(*grid, "-o", "grid")
    skewbench("run", "a.csv", *QUICK, "--sampler", "smote:rate=200%,k=2", "-o", "one")
    means = {row["method"]: row["mean"] for row in read_csv("grid/summary.csv")}
    assert list(means) == [f"smote[k={k},rate={rate}%]+knn" for k in (2, 5) for rate in (100, 200)]
    assert means["smote[k=2,rate=200%]+knn"] == read_csv("one/summary.csv")[0]["mean"]
    assert "varied twice" in skewbench(*grid, "--vary", "smote.k", status=2).stderr


def test_names_change_the_tables_and_no_cell():
    study = write_study('samplers = { none = {}, smote = {} }\nclassifiers = { knn = {} }\nsplit = { repeats = 1 }')
    skewbench("run", study, "-o", "out")
    before = Path("out/summary.csv").read_bytes()
    Path(study).write_text(Path(study).read_text() + '[names]\nsmote = "SMOTE (k=5)"\nblobs = "Two blobs"\n')
    assert " 0 to compute" in skewbench("run", study, "--name", "knn=k=5 NN", "-o", "out").stderr
    assert all(name in Path("out/tables.md").read_text() for name in ("SMOTE (k=5)", "Two blobs", "k=5 NN"))
    assert Path("out/summary.csv").read_bytes() == before
    skewbench("run", study, "--sampler", "none", "--dry-run")  # which leaves smote's name unused
    for name, cause in ("smot=S", 'Did you mean "smote"'), ("none=SMOTE (k=5)", "both be called"), ("knn=", "needs"):
        assert cause in skewbench("run", study, "--name", name, status=2).stderr


def test_a_dry_run_has_one_line_for_each_method_however_many_sets_there_are():
    sets = [write_blobs(f"s{seed}.csv", seed=seed) for seed in range(12)]
    lines = skewbench("run", *sets, "--classifier", "knn:k=3/5", "--classifier", "svm", "--noise", "0/0.1",
                      "--dry-run").stdout.splitlines()
    assert len(lines) < 10 and lines[0].startswith("12 data sets: s0 (160 fits), s1 ")
    assert [line.split() for line in lines if line.startswith("  knn")] == [
        ["knn", "2", "settings,", "240", "cells,", "1680", "fits"]]


def brute_force(x, y, common):
    """The types of the rows outside the common class, and the overlap."""
    nearest = NearestNeighbors(n_neighbors=5, algorithm="brute").fit(x).kneighbors(return_distance=False)
    kin = (y[nearest] == y[:, None]).sum(axis=1)[y != common]
    types = {"safe": kin >= 4, "borderline": (kin == 2) | (kin == 3), "rare": kin == 1, "outlier": kin == 0}
    ratios = [((x[y == c].mean(0) - x[y != c].mean(0)) ** 2 / (x[y == c].var(0) + x[y != c].var(0))).max()
              for c in set(y) - {common}]
    return {name: rows.mean() for name, rows in types.items()}, numpy.mean([1 / (1 + ratio) for ratio in ratios])


@pytest.mark.parametrize("shares", [(0.8, 0.2), (0.15, 0.6, 0.25)])
def test_difficulty_equals_brute_force(shares):
    draw = numpy.random.default_rng(1)
    y = draw.choice(len(shares), 400, p=shares)
    x = (draw.normal(size=(400, 3)) + y[:, None] * [1.2, 0.5, 0]) * [1, 1e3, 1e-3] + [0, 1e6, 0]
    x[draw.random(400) < 0.1, 1] = numpy.nan
    kind = draw.choice(3, 400)
    Path("a.csv").write_text("a,b,c,kind,class\n" + "".join(
        f"{','.join(map(str, row))},{'pqr'[k]},c{label}\n" for row, k, label in zip(x, kind, y)))
    found = json.loads(skewbench("inspect", "a.csv", "--multiclass", "--json").stdout)
    scaled = StandardScaler().fit_transform(numpy.where(numpy.isnan(x), numpy.nanmean(x, axis=0), x))
    types, overlap = brute_force(numpy.c_[scaled, numpy.eye(3)[kind]], y, numpy.argmax(shares))
    assert min(types.values()) > 0
    assert found["difficulty"] == pytest.approx(types) and found["overlap"] == pytest.approx(overlap)
    assert f"{100 * types['safe']:.0f}% safe" in skewbench("inspect", "a.csv", "--multiclass").stdout


def test_ties_favour_no_class_in_a_sorted_file():
    Path("a.csv").write_text("x,class\n" + "".join(f"{i % 2},{'yes' if i < 100 else 'no'}\n" for i in range(1000)))
    assert json.loads(skewbench("inspect", "a.csv", "--json").stdout)["difficulty"]["outlier"] == pytest.approx(
        0.9 ** 5, abs=0.15)


def test_timing_tables_mark_the_methods_in_python():
    Path("mine.py").write_text("class Mine:\n    def fit_resample(self, X, y):\n        return X, y\n")
    said = skewbench("time", write_blobs("a.csv"), "--sampler", "smote", "--sampler", "mine:python=mine.py:Mine",
                     "--classifier", "knn", "--rows", 40, "--runs", 2, "-o", "out").stdout
    assert "mine (Python)" in said and "mine+knn (Python)" in said and "smote+knn (Python)" not in said
    assert [row["python"] for row in read_csv("out/timing-totals.csv")] == ["0", "1"]
