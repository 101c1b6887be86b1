"""Calibrators, the metrics of probabilities, and budgets, against scikit-learn and brute force."""
import math
import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
from sklearn.calibration import _SigmoidCalibration
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import brier_score_loss, log_loss, roc_curve

from support import read_csv, skewbench

FIRST_COLUMN = """
class First:
    '''Learns nothing, so a row has the same score in every fold.'''
    def fit(self, X, y):
        pass
    def decision_function(self, X):
        return X[:, 0]
"""


def simulate(path="rows.csv", rows=600, intercept=-2.0, digits=1, seed=3):
    """Logistic data. One digit makes many ties."""
    draw = np.random.default_rng(seed)
    x = draw.normal(size=(rows, 2)).round(digits)
    truth = 1 / (1 + np.exp(-(intercept + x @ [1.2, -0.7])))
    y = (draw.random(rows) < truth).astype(int)
    Path(path).write_text("a,b,y\n" + "".join(f"{a},{b},{label}\n" for (a, b), label in zip(x, y)))
    return x, y, truth


def run(*flags):
    """For each method and fold: its test rows from 0, their scores, and any probabilities."""
    Path("first.py").write_text(FIRST_COLUMN)
    skewbench("run", "rows.csv", "--folds", 3, "--repeats", 1, "--scale", "none", "-o", "out", *flags)
    skewbench("report", "out", "--scores", "scores.csv")
    folds = defaultdict(list)
    for row in read_csv("scores.csv"):
        folds[row["method"], row["fold"]].append([float(row.get(name) or "nan")
                                                  for name in ("row", "score", "probability")])
    return {key: (np.array(rows)[:, 0].astype(int) - 1, *np.array(rows).T[1:]) for key, rows in folds.items()}


def measured():
    return {(row["method"], row["fold"]): row for row in read_csv("out/folds.csv")}


def precision_of_top(scores, y, count):
    edge = np.sort(scores)[-count]
    above = scores > edge
    return (y[above].sum() + (count - above.sum()) * y[scores == edge].mean()) / count


@pytest.mark.parametrize("kind, peer", [("sigmoid", _SigmoidCalibration()),
                                        ("isotonic", IsotonicRegression(out_of_bounds="clip"))])
def test_a_calibrator_is_scikit_learns_on_the_training_rows(kind, peer):
    x, y, _ = simulate()
    for rows, scores, probabilities in run("--classifier", f"first:python=first.py:First,calibrate={kind}").values():
        train = np.setdiff1d(np.arange(len(y)), rows)
        known = peer.fit(x[train, 0], y[train]).predict(x[train, 0])
        # Beyond its last rows of either class, scikit-learn's isotonic map is on its way to 0 or 1.
        inside = x[train, 0][(known > 0) & (known < 1)]
        alike = (scores >= inside.min()) & (scores <= inside.max())
        assert probabilities[alike] == pytest.approx(peer.predict(scores[alike]), abs=1e-4) and alike.mean() > 0.7
        assert 0 < probabilities.min() and probabilities.max() < 1


def test_each_metric_is_its_definition_where_scores_tie():
    _, y, _ = simulate()
    folds = run("--classifier", "tree:max_depth=3", "--classifier", "knn:calibrate=sigmoid",
                "--metrics", "brier,log_loss,tpr@5%,tpr@0.2,precision@25,precision@7%,cost@12.5")
    assert len(folds) == 6
    for key, (rows, scores, probabilities) in folds.items():
        labels, ours = y[rows], measured()[key]
        assert len(set(scores)) < 20
        fpr, tpr, _ = roc_curve(labels, scores, drop_intermediate=False)
        expected = {"brier": brier_score_loss(labels, probabilities), "log_loss": log_loss(labels, probabilities),
                    "tpr@5%": tpr[fpr <= 0.05].max(), "tpr@0.2": tpr[fpr <= 0.2].max(),
                    "precision@25": precision_of_top(scores, labels, 25),
                    "precision@7%": precision_of_top(scores, labels, math.ceil(round(0.07 * len(rows), 9))),
                    "cost@12.5": np.mean(12.5 * labels * (scores <= 0) + (1 - labels) * (scores > 0))}
        assert {name: float(ours[name]) for name in expected} == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("metric", ["tpr@5%", "precision@20", "cost@8"])
def test_a_tuned_threshold_is_the_budgets_on_the_training_rows(metric):
    x, y, _ = simulate(digits=6)
    folds = run("--classifier", "first:python=first.py:First,threshold=tuned", "--tune-metric", metric)
    for key, (rows, _, _) in folds.items():
        train = np.setdiff1d(np.arange(len(y)), rows)
        scores, labels = x[train, 0], y[train]
        called = scores > float(measured()[key]["threshold"])

        def cost(alarms):
            return np.sum(8 * labels * ~alarms + (1 - labels) * alarms)
        if metric == "tpr@5%":
            assert called[labels == 0].sum() == int(0.05 * (labels == 0).sum())
        elif metric == "precision@20":
            assert abs(called.sum() - 20 * len(train) / len(rows)) <= 1
        else:
            assert cost(called) == min(cost(scores > cut) for cut in [-math.inf, *scores])


def test_calibration_undoes_what_smote_does_to_probabilities():
    _, y, truth = simulate(rows=12000, intercept=-4.0, digits=4)
    assert 0.03 < y.mean() < 0.05
    folds = run("--sampler", "smote", "--classifier", "logistic", "--metrics", "brier",
                "--classifier", "calibrated:use=logistic,calibrate=sigmoid")
    errors = defaultdict(list)
    for (method, _), (rows, _, probabilities) in folds.items():
        errors[method].extend(abs(probabilities - truth[rows]))
    assert np.mean(errors["smote+calibrated"]) < 0.01
    assert np.mean(errors["smote+logistic"]) > 0.2


@pytest.mark.parametrize("flags, advice", [
    (["--metrics", "brier"], "calibrate=sigmoid"), (["--tune-metric", "log_loss"], "--calibrate sigmoid"),
    (["--tune-metric", "recall"], "called tpr"), (["--metrics", "recall@0.05"], "recall@5%"),
    (["--metrics", "tpr@5"], "as in tpr@1%"), (["--metrics", "cost@-1"], "cost@50"),
    (["--calibrate", "platt"], "sigmoid, isotonic")])
def test_a_refusal_comes_before_any_work_and_names_the_way_out(flags, advice):
    assert advice in skewbench("run", "glass", "--classifier", "svm", "-o", "out", *flags, status=2).stderr
    assert not Path("out").exists()


def test_a_threshold_on_one_rate_is_called_degenerate():
    flags = ["run", "glass", "--classifier", "logistic:threshold=tuned", "--dry-run", "--tune-metric"]
    assert re.search("degenerate.*tpr@1%", skewbench(*flags, "fpr").stderr)
    assert "degenerate" not in skewbench(*flags, "f1").stderr


def test_a_saved_model_keeps_its_budget_and_its_calibrator_on_new_rows():
    simulate(rows=8000, digits=4)
    _, y, truth = simulate("new.csv", rows=8000, digits=4, seed=4)
    flags = ["fit", "rows.csv", "--sampler", "smote", "--tune-metric", "tpr@5%", "-o", "m.model", "--classifier"]
    said = skewbench(*flags, "logistic").stderr
    recall, false_alarms = map(float, re.search(r"recall of ([\d.]+)%.*false-alarm rate of ([\d.]+)%", said).groups())
    skewbench("predict", "m.model", "new.csv", "-o", "out.csv")
    rows = read_csv("out.csv")
    called = np.array([row["predicted"] == "1" for row in rows])
    assert 4.9 < false_alarms <= 5
    assert (called[y == 0].mean(), called[y == 1].mean()) == pytest.approx((0.05, recall / 100), rel=0.2)
    assert np.mean(abs(np.array([float(row["probability"]) for row in rows]) - truth)) < 0.015


def test_a_calibrator_is_not_chosen_on_the_rows_that_it_was_learnt_from():
    """The truth is a sigmoid, yet an isotonic map is the closer on its own rows."""
    simulate(digits=4)
    skewbench("run", "rows.csv", "--classifier", "logistic:calibrate=isotonic/sigmoid", "--metrics", "log_loss",
              "--tune-metric", "log_loss", "--repeats", 1, "-o", "out")
    assert Path("out/folds.csv").read_text().count("calibrate=sigmoid") >= 4
