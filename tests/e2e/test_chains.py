"""then, on_error and bags, which the host offers for every plugin."""
import json
from pathlib import Path

import pytest

from support import read_csv, skewbench, write_blobs, write_study

SPIES = """
import json
import numpy as np

class Add:
    '''Adds n positives, all of whose features are `at`.'''
    def __init__(self, n=1, at=0.0):
        self.n, self.at = n, at
    def fit_resample(self, X, y):
        return np.vstack([X, np.full((self.n, X.shape[1]), self.at)]), np.r_[y, [1] * self.n]

class Below:
    def __init__(self, limit):
        self.limit = limit
    def fit_resample(self, X, y):
        return X[X[:, 0] < self.limit], y[X[:, 0] < self.limit]

class Raises:
    def fit_resample(self, X, y):
        raise ValueError("too few rows")

class Needs(Add):
    def fit_resample(self, X, y):
        if len(y) < 60:
            raise ValueError(f"only {X[:, 0].sum()}")
        return super().fit_resample(X, y)

class Logs:
    '''Scores each row with the mean of its training rows' first feature.'''
    def __init__(self, **anything):
        assert not anything
    def fit(self, X, y):
        self.mean = X[:, 0].mean()
        print(json.dumps([X[:, 0].tolist(), y.tolist()]), file=open("fits.log", "a"), flush=True)
    def decision_function(self, X):
        return np.full(len(X), self.mean)

class OwnBags(Logs):
    def __init__(self, bags):
        assert bags == "paper"
"""
ONE_FOLD = ["--train-rows", 70, "--test-rows", 30, "--repeats", 1, "--scale", "none", "-j", 1, "-o", "out"]


@pytest.fixture(autouse=True)
def files(isolated):
    Path("spies.py").write_text(SPIES)
    write_blobs("blobs.csv")


def fits():
    return [json.loads(line) for line in Path("fits.log").read_text().splitlines()]


def test_each_step_takes_the_rows_of_the_one_before():
    chain = "python=spies.py:Add,n=3,at=50,then=python=spies.py:Add,n=2,at=70,then=python=spies.py:Below,limit=60"
    done = skewbench("resample", "blobs.csv", "--sampler", chain, "--scale", "none", "-o", "out.csv")
    assert [float(row["x1"]) for row in read_csv("out.csv")[100:]] == [50] * 3 and "added 3" in done.stderr


def test_a_chain_starts_as_its_first_step_alone_does():
    skewbench("resample", "blobs.csv", "--sampler", "smote:rate=100%", "-o", "alone.csv")
    skewbench("resample", "blobs.csv", "--sampler", "smote:rate=100%,then=smote:rate=100%", "-o", "chain.csv")
    alone, chain = read_csv("alone.csv"), read_csv("chain.csv")
    assert (len(alone), len(chain)) == (120, 160) and chain[:120] == alone


def test_lists_in_every_step_are_tuned_and_a_sweep_changes_no_score():
    study = write_study("""
        split = { folds = 2, repeats = 1 }
        tune = { on = "test" }
        samplers.mine = { use = "smote", k = [1, 5], then = { use = "random-under", rate = ["1:1", "2:1"] } }
        classifiers.logistic = { bags = [0, 3] }""")
    write_blobs("blobs.csv", 60, 240, distance=0.5)
    skewbench("run", study, "-o", "all")
    swept = {(row["params"], row["fold"]): row["auc"] for row in read_csv("all/folds.csv")}
    assert len(swept) == 16 and len(set(swept.values())) > 12
    for k, rate, bags in (5, "2:1", 3), (1, "2:1", 0), (5, "1:1", 0):
        skewbench("run", "blobs.csv", "--sampler", f"smote:k={k},then=random-under,then.rate={rate}", "--classifier",
                  f"logistic:bags={bags}", "--folds", 2, "--repeats", 1, "-o", "one")
        assert all(swept[row["params"], row["fold"]] == row["auc"] for row in read_csv("one/folds.csv"))


def test_the_cache_follows_a_later_step():
    def run(limit):
        return skewbench("run", "blobs.csv", "--sampler", f"smote:then=python=spies.py:Below,limit={limit}",
                         "--classifier", "knn", *ONE_FOLD).stderr

    assert "0 reused" in run(2) and "1 reused" in run(2) and "the parameters changed" in run(3)
    Path("spies.py").write_text(SPIES + "\nEDITED = True\n")
    assert "a plugin changed" in run(3)


def test_a_bag_is_a_bootstrap_of_each_class_and_the_score_is_the_mean():
    skewbench("run", "blobs.csv", "--classifier", "python=spies.py:Logs", *ONE_FOLD)
    skewbench("run", "blobs.csv", "--classifier", "python=spies.py:Logs,bags=40", *ONE_FOLD)
    (rows, labels), *bags = fits()
    assert len(bags) == len({tuple(x) for x, _ in bags}) == 40
    assert all(set(zip(x, y)) <= set(zip(rows, labels)) and sorted(y) == sorted(labels) for x, y in bags)
    assert sum(len(set(x)) for x, _ in bags) / 40 / 70 == pytest.approx(0.64, abs=0.03)  # about 1 - 1/e
    skewbench("report", "out", "--scores", "scores.csv")
    assert float(read_csv("scores.csv")[0]["score"]) == pytest.approx(sum(sum(x) / 70 for x, _ in bags) / 40)


def test_a_class_keeps_a_parameter_of_its_own():
    skewbench("run", "blobs.csv", "--classifier", "python=spies.py:OwnBags,bags=paper", *ONE_FOLD)
    assert len(fits()) == 1


def test_a_saved_ensemble_scores_as_it_did_in_the_study():
    method = ["--sampler", "smote:then=random-under", "--classifier", "logistic:bags=5"]
    lines = Path("blobs.csv").read_text().splitlines()
    Path("train.csv").write_text("\n".join(lines[:61]))
    Path("test.csv").write_text("\n".join(lines[:1] + lines[61:]))
    Path("both.csv").write_text("\n".join([lines[0] + ",part"] + [f"{line},{1 + (i < 60)}"
                                                                  for i, line in enumerate(lines[1:])]))
    skewbench("run", "both.csv", "--fold", "part", *method, "-o", "out")
    skewbench("report", "out", "--scores", "scores.csv")
    skewbench("fit", "train.csv", *method, "-o", "bagged.model")
    skewbench("predict", "bagged.model", "test.csv", "-o", "predicted.csv")
    assert [row["score"] for row in read_csv("predicted.csv")] == [
        row["score"] for row in read_csv("scores.csv") if int(row["row"]) > 60]


def test_a_step_that_raises_can_be_skipped():
    failing = "smote:then=python=spies.py:Raises"
    skewbench("run", "blobs.csv", "--sampler", failing, "--classifier", "knn", *ONE_FOLD, status=1)
    done = skewbench("run", "blobs.csv", "--sampler", "smote", "--sampler", f"{failing},on_error=skip",
                     "--classifier", "knn", *ONE_FOLD)
    assert "(1 cell)" in done.stderr and "skipped" in done.stderr and "too few rows" in done.stderr
    plain, skipped = (row["mean"] for row in read_csv("out/summary.csv") if row["metric"] == "auc")
    assert plain == skipped


def test_a_skip_while_tuning_counts_once_a_cell_and_a_chain_inherits_it():
    done = skewbench("run", "blobs.csv", "--sampler", "smote:rate=10%,on_error=skip,then=python=spies.py:Needs",
                     "--classifier", "knn:threshold=tuned", *ONE_FOLD)
    assert "(1 cell)" in done.stderr and "skipped in 1 of 1" in Path("out/tables.md").read_text()


def test_the_protocol_has_the_defaults_of_a_later_step():
    skewbench("run", "blobs.csv", "--sampler", "smote", "--sampler", "cleaned:use=smote,then=enn", "--classifier",
              "knn", *ONE_FOLD)
    line = Path("out/tables.md").read_text().split("- cleaned: ")[1].splitlines()[0]
    assert line.startswith("smote with then = enn, ") and "then.k = 3" in line


def test_time_and_plugin_check_follow():
    done = skewbench("time", "blobs.csv", "--sampler", "smote:then=random-under", "--classifier", "knn:bags=2",
                     "--rows", 80, "--runs", 2)
    assert "resample" in done.stdout and "smote+knn" in done.stdout
    said = skewbench("plugin", "check", "smote:then=random-under").stdout
    assert "smote in" in said and "random-under in" in said


@pytest.mark.parametrize("flag, spec, message", [
    ("--sampler", "smote:then=smot", 'Did you mean "smote"'), ("--sampler", "smote:then=knn", "is a classifier"),
    ("--sampler", "smote:then.k=3", "Add then"), ("--sampler", "smote:then=smote:q=3", 'no parameter "q"'),
    ("--sampler", "smote:on_error=go", "fail or skip"), ("--sampler", "smote:bags=3", 'no parameter "bags"'),
    ("--classifier", "knn:bags=2.5", "whole number"), ("--classifier", "knn:bags=many", "whole number")])
def test_a_bad_value_is_refused(flag, spec, message):
    assert message in skewbench("run", "blobs.csv", flag, spec, status=2).stderr
