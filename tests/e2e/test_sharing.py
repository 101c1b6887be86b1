"""Methods that have a sampler or a fit in common compute it once, and each cell is what it would be alone."""
from collections import Counter
from pathlib import Path

import pytest

from support import read_csv, skewbench, write_blobs, write_study

SPIES = """
import os, time
import numpy as np

def log(what):
    with open("calls.log", "a") as file:
        file.write(f"{what} {os.getpid()}\\n")

class Noisy:
    def __init__(self, pause=0):
        self.pause = pause
    def fit_resample(self, X, y):
        log("resample")
        time.sleep(self.pause)
        return np.vstack([X, X[y == 1] + np.random.normal(size=X[y == 1].shape)]), np.r_[y, y[y == 1]]

class Column:
    '''With `meet`, a fit ends only once that many processes have begun one.'''
    def __init__(self, j=0, meet=0):
        self.j, self.meet = j, meet
    def fit(self, X, y):
        log("fit")
        while len({line for line in open("calls.log") if line.startswith("fit")}) < self.meet:
            time.sleep(0.01)
        self.middle = X[:, self.j].mean()
    def decision_function(self, X):
        return X[:, self.j] - self.middle
"""
NOISY = 'samplers.noisy.python = "spies.py:Noisy"\n'
COLUMN = 'python = "spies.py:Column"'
THREE_FOLDS = "split = { folds = 3, repeats = 1 }\n"
ONE_DRAW = "split = { train = 70, test = 30, repeats = 1 }\n"

pytestmark = pytest.mark.usefixtures("unruly")


def run(study, *flags, status=0):
    Path("spies.py").write_text(SPIES)
    skewbench("run", write_study(study), "-o", "out", *flags, status=status)
    return read_csv("out/folds.csv")


def calls():
    return Counter(line.split()[0] for line in Path("calls.log").read_text().splitlines())


@pytest.mark.parametrize("workers", [1, 2, 5])
def test_a_sampler_beside_three_classifiers_is_called_once_a_split(workers):
    run(THREE_FOLDS + NOISY + 'classifiers = ["svm", "knn", "logistic"]', "-j", workers)
    assert calls() == {"resample": 3}


def test_shards_keep_a_samplers_cells_together():
    study = THREE_FOLDS + NOISY + 'classifiers = ["svm", "knn", "logistic"]'
    Path("spies.py").write_text(SPIES)
    for shard in "1/2", "2/2":
        skewbench("run", write_study(study), "-o", "out", "--shard", shard)
    assert calls() == {"resample": 3}


def test_tuned_methods_share_samples_and_fits_on_inner_splits_too():
    run(ONE_DRAW + NOISY + f"""[classifiers]
        plain = {{ {COLUMN} }}
        threshold = {{ {COLUMN}, threshold = "tuned" }}
        calibrated = {{ {COLUMN}, calibrate = "sigmoid" }}
        svm = {{ C = [1, 10] }}""", "-j", 2)
    assert calls() == {"resample": 3 + 1, "fit": 3 + 1}


@pytest.mark.parametrize("classifiers, samples", [
    (f"a = {{ {COLUMN}, meet = 2 }}\nb = {{ {COLUMN}, meet = 2, j = 1 }}", 1),
    (f"a = {{ {COLUMN}, meet = 2, j = [0, 1] }}", 1),
    (f"a = {{ {COLUMN}, meet = 2, bags = 2 }}", 2)])
def test_one_split_keeps_two_workers_busy(classifiers, samples):
    run(f'{ONE_DRAW}{NOISY}tune.on = "test"\ntimeout = "60s"\n[classifiers]\n{classifiers}', "-j", 2)
    assert calls() == {"resample": samples, "fit": 2}


def test_a_cell_is_charged_for_shared_work():
    cells = run(ONE_DRAW + NOISY + 'samplers.noisy.pause = 0.2\nclassifiers = ["svm", "knn:k=1/3"]', "-j", 1)
    assert [float(cell["resample_seconds"]) >= 0.2 for cell in cells] == [True, True]
    assert float(cells[0]["cell_seconds"]) >= 0.2 and float(cells[1]["cell_seconds"]) >= 4 * 0.2


def test_each_cell_has_the_scores_that_it_has_alone():
    def scores(*flags):
        run(study, *flags)
        skewbench("report", "out", "--scores", "scores.csv")
        Path("out/results.db").unlink()
        return read_csv("scores.csv")

    study = ONE_DRAW + """
        [samplers]
        smote = { rate = ["100%", "200%"] }
        cleaned = { use = "smote", rate = "200%", then = "enn" }
        [classifiers]
        svm = { C = [1, 10] }
        threshold = { use = "svm", C = [10, 100], threshold = "tuned" }
        few = { use = "tree", bags = [0, 2] }
        more = { use = "tree", bags = 3, weight = [1, 2] }"""
    together = scores("-j", 3)
    methods = list(dict.fromkeys(row["method"] for row in together))
    assert len(methods) == 8
    assert [row for method in methods for row in scores("-j", 1, "--methods", method)] == together


def test_large_rows_that_were_written_over_are_drawn_again():
    study = write_study(ONE_DRAW + """
        samplers.random-over = { rate = "310000%" }
        [classifiers]
        before = { use = "tree", max_depth = 1 }
        raw = { use = "boosted-trees", rounds = 2, monotone = "+x1" }
        after = { use = "tree", max_depth = 1, min_leaf = 2 }""")
    write_blobs("blobs.csv", features=200, distance=0.3)
    skewbench("run", study, "-j", 1, "--allow", "all", "-o", "out")
    skewbench("report", "out", "--scores", "scores.csv")
    scores = {name: [row["score"] for row in read_csv("scores.csv") if row["method"] == f"random-over+{name}"]
              for name in ("before", "raw", "after")}
    assert scores["before"] == scores["after"] and all(len(set(one)) > 1 for one in scores.values())


@pytest.mark.parametrize("fault, status", [("error", "error"), ("crash", "crash"), ("hang", "timeout")])
def test_only_the_guilty_cell_fails_where_fits_are_shared(fault, status):
    cells = run(ONE_DRAW + f"""timeout = "1s"
        samplers = ["smote"]
        [classifiers]
        bad = {{ use = "unruly", fault = ["none", "{fault}"] }}
        good = {{ use = "unruly", threshold = "tuned" }}
        svm = {{}}""", "-j", 1, status=1)
    assert [cell["status"] for cell in cells] == [status, "ok", "ok"]
    assert f"fault={fault}" in cells[0]["reason"]
