"""Label noise and thinning, seen through a classifier that writes down what it is given."""
import json
import random
from collections import Counter
from pathlib import Path

import pytest

from support import read_csv, skewbench, write_blobs

SPY = """
import json, os
import numpy as np

class Spy:
    multiclass = True

    def __init__(self, tag="", unused=0):
        self.tag = tag

    def fit(self, X, y, sample_weight=None):
        self.seen = dict(zip(X[:, 0].astype(int).tolist(), y.astype(int).tolist()))
        self.classes_ = np.unique(y)
        return self

    def decision_function(self, X):
        line = json.dumps([self.tag, list(self.seen.items()), X[:, 0].astype(int).tolist()]) + "\\n"
        os.write(os.open(os.environ["SPY_LOG"], os.O_WRONLY | os.O_APPEND | os.O_CREAT), line.encode())
        return X[:, 1] if len(self.classes_) == 2 else np.tile(X[:, 1:2], len(self.classes_))
"""


def write_table(sizes=(150, 50)):
    """The label of each row, by the number in its first column."""
    draw = random.Random(1)
    labels = [label for label, size in enumerate(sizes) for _ in range(size)]
    draw.shuffle(labels)
    lines = [f"{row}.5,{draw.gauss(label, 1):.3f},p{row // 4},{row // 10},{'ab'[row >= 150]},{1 + row % 3},c{label}"
             for row, label in enumerate(labels)]
    Path("t.csv").write_text("\n".join(["u,x,person,day,part,w,class", *lines]) + "\n")
    return labels


def spy(monkeypatch, *flags, lists=""):
    """For the methods a and b, each fit's labels by row and its scored rows."""
    Path("spy.py").write_text(SPY)
    Path("log").unlink(missing_ok=True)
    monkeypatch.setenv("SPY_LOG", str(Path("log").resolve()))
    unused = [name for name in ("person", "day", "part", "w") if not any(str(f).split("=")[0] == name for f in flags)]
    skewbench("run", "t.csv", "--target", "class", "--allow", "all", "--numeric", "u", "--scale", "none", "--folds", 2,
              "--repeats", 1, *[f"--drop={name}" for name in unused], *flags, "-j", 2, "-o", "out",
              *[f"--classifier={tag}:python=spy.py:Spy,tag={tag}{lists}" for tag in "ab"])
    fits = [json.loads(line) for line in Path("log").read_text().splitlines()]
    return [[(dict(train), test) for tag, train, test in sorted(fits) if tag == wanted] for wanted in "ab"]


@pytest.mark.parametrize("flags", [[], ["--group", "person", "--weights", "w"], ["--time", "day"],
                                   ["--holdout", "part=b"]])
def test_all_methods_get_the_same_altered_rows_and_the_test_rows_are_untouched(monkeypatch, flags):
    labels = write_table()
    fits, others = spy(monkeypatch, *flags, "--noise", "0/0.1/0.3", "--thin", "0.5")
    assert fits == others
    by_fold = {}
    for train, test in fits:
        by_fold.setdefault(tuple(test), []).append(train)
    for trains in by_fold.values():
        thinned, plain, *noisy = sorted(trains, key=lambda t: (len(t), sum(t[row] != labels[row] for row in t)))
        assert plain == {row: labels[row] for row in plain} and len(noisy) == 2
        positives = sum(plain.values())
        assert thinned.items() < plain.items()
        assert Counter(thinned.values()) == {0: len(plain) - positives, 1: int(0.5 * positives + 0.5)}
        swapped = [{row for row in train if train[row] != plain[row]} for train in noisy]
        assert swapped[0] < swapped[1] and noisy[0].keys() == noisy[1].keys() == plain.keys()
        for share, rows in zip((0.1, 0.3), swapped):
            assert Counter(labels[row] for row in rows) == dict.fromkeys((0, 1), int(share * positives + 0.5))

    skewbench("report", "out", "--scores", "scores.csv")
    scores = read_csv("scores.csv")
    assert all(int(row["label"]) == labels[int(row["row"]) - 1] for row in scores)
    assert set(Counter((row["fold"], row["row"], row["score"]) for row in scores).values()) == {4 * 2}


def test_tuning_sees_only_the_altered_training_part(monkeypatch):
    labels = write_table()
    for condition in ["--noise", 0.4], ["--thin", 0.4]:
        fits, _ = spy(monkeypatch, "--holdout", "part=b", *condition, lists=",unused=1/2")
        [outer] = [train for train, test in fits if min(test) >= 150]
        assert outer != dict(enumerate(labels[:150])) and len(fits) == 1 + 3 * 2
        for train, test in fits:
            assert train is outer or train.items() < outer.items() and {*train, *test} == outer.keys()


def test_of_three_classes_all_but_the_largest_are_altered(monkeypatch):
    labels = write_table((40, 120, 20))
    fits, _ = spy(monkeypatch, "--multiclass", "--noise", 0.3, "--thin", 0.5)
    changes = sorted(sorted(Counter((labels[row], label) for row, label in train.items()).items()) for train, _ in fits)
    thinned = [((0, 0), 10), ((1, 1), 60), ((2, 2), 5)]
    noisy = [((0, 0), 14), ((0, 1), 6), ((1, 0), 6), ((1, 1), 51), ((1, 2), 3), ((2, 1), 3), ((2, 2), 7)]
    assert changes == [thinned, thinned, noisy, noisy]


def test_level_0_equals_the_plain_study():
    methods = ["--sampler", "none", "--sampler", "smote:k=3/5", "--classifier", "knn", "--folds", 3, "--repeats", 1]
    skewbench("run", write_blobs("a.csv"), *methods, "-o", "plain")
    skewbench("run", "a.csv", *methods, "--noise", "0.2/0", "--thin", "1.0", "-j", 1, "-o", "levels")
    tables = {}
    for row in read_csv("plain/summary.csv") + read_csv("levels/summary.csv"):
        tables.setdefault(row.pop("dataset"), []).append(row)
    assert tables["a"] == tables["a[noise=0]"] == tables["a[thin=1]"] != tables["a[noise=0.2]"]
    assert " 6 reused" in skewbench("run", "a.csv", *methods, "--noise", "0/0.3", "-o", "plain").stderr


def test_thinning_leaves_two_positives_to_tune_on_and_says_so(monkeypatch):
    write_table()
    fits, _ = spy(monkeypatch, "--holdout", "part=b", "--thin", 0.01, lists=",unused=1/2")
    assert sorted(sum(train.values()) for train, _ in fits) == [1, 1, 1, 1, 2]
    assert "keeps two" in Path("out/report.html").read_text()


@pytest.mark.parametrize("flags, cause", [
    ("--noise 1.5", 'noise cannot be "1.5"'), ("--noise 0,0.1", "0/0.1/0.3"), ("--thin 0", "above 0"),
    ("--noise 0.1/0.10", "twice"),
    ("--positive no --noise 0.5", "too few to swap")])
def test_a_level_that_cannot_be_is_refused(flags, cause):
    assert cause in skewbench("run", write_blobs("a.csv"), *flags.split(), status=2).stderr
    assert not Path("results").exists()
