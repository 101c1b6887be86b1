"""What a report says of probabilities, of a holdout and of time blocks."""
import re
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize, special, stats
from sklearn import linear_model, metrics

from support import read_csv, skewbench


@pytest.fixture(autouse=True)
def table(isolated):
    random = np.random.default_rng(1)
    x = random.normal(size=(3000, 2))
    y = random.random(len(x)) < special.expit(-3.5 + x @ [1.2, 0.6])
    Path("rows.csv").write_text("a,b,day,part,fraud\n" + "".join(
        f"{a:.4f},{b:.4f},{row // 10},{'test' if row >= 2000 else 'train'},{label:d}\n"
        for row, ((a, b), label) in enumerate(zip(x, y))))


def run(*flags):
    said = skewbench("run", "rows.csv", "--target", "fraud", "--sampler", "none", "--sampler", "smote", *flags,
                     "-o", "out")
    skewbench("report", "out", "--scores", "scores.csv")
    return " ".join(said.stdout.split())


def scores(method, *columns):
    rows = [row for row in read_csv("scores.csv") if row["method"] == method]
    return [np.array([float(row[column]) for row in rows]) for column in columns]


def test_the_harm_to_probabilities_is_measured_and_named():
    said = run("--drop", "part", "--drop", "day", "--classifier", "logistic", "--metrics", "brier,log_loss",
               "--repeats", 1)
    assert "Resampling inflated the probabilities: those of smote+logistic" in said and "calibrate=sigmoid" in said
    assert "Use logistic for rows: " in said and 'The label is the column "fraud"' in said

    label, chance, fold = scores("smote+logistic", "label", "probability", "fold")
    first = next(row for row in read_csv("out/folds.csv") if row["method"] == "smote+logistic")
    assert [float(first["brier"]), float(first["log_loss"])] == pytest.approx(
        [loss(label[fold == 1], chance[fold == 1]) for loss in (metrics.brier_score_loss, metrics.log_loss)])
    odds = special.logit(chance)
    intercept = optimize.brentq(lambda shift: special.expit(odds + shift).mean() - label.mean(), -9, 9)
    slope = linear_model.LogisticRegression(C=1e9, tol=1e-9).fit(odds[:, None], label).coef_[0, 0]
    figure = Path("out/figures/reliability.svg").read_text()
    shown = re.search(r"smote\+logistic \(intercept (\S+), slope (\S+)\)", figure)
    assert [float(shown[1]), float(shown[2])] == pytest.approx([intercept, slope], abs=0.006)
    assert "Net benefit" in Path("out/figures/cost.svg").read_text()


def test_probabilities_are_exported_and_measured_only_where_there_are_some():
    run("--drop", "part", "--classifier", "logistic", "--classifier", "kmeans-wlse", "--folds", 2, "--repeats", 1)
    assert "probability" not in read_csv("scores.csv")[0]
    assert "calibrate=sigmoid" in skewbench("report", "out", "--metrics", "brier", status=2).stderr
    skewbench("report", "out", "--metrics", "brier", "--methods", "*logistic")

    run("--drop", "part", "--classifier", "kmeans-wlse:calibrate=sigmoid", "--folds", 2, "--repeats", 1)
    rows = read_csv("scores.csv")
    assert list(rows[0])[-1] == "probability"
    assert np.mean([float(row["probability"]) - float(row["label"]) for row in rows]) == pytest.approx(0, abs=0.01)


def test_a_holdout_has_the_interval_and_test_of_a_paired_bootstrap():
    said = run("--holdout", "part=test", "--drop", "day", "--classifier", "knn", "--metrics", "auc")
    assert "bootstrap interval" in said and "paired bootstrap" in said and "±" not in said
    label, a = scores("knn", "label", "score")
    b, = scores("smote+knn", "score")
    random = np.random.default_rng(0)
    drawn = [random.choice(np.flatnonzero(label == side), (1000, int((label == side).sum()))) for side in (1, 0)]
    pairs = drawn[0].shape[1] * drawn[1].shape[1]
    first, second = (stats.mannwhitneyu(score[drawn[0]], score[drawn[1]], axis=1).statistic / pairs for score in (a, b))
    tests = {row["test"]: row for row in read_csv("out/tests.csv") if row["a"] == "knn"}
    assert [float(tests[f"bootstrap-{end}"]["statistic"]) for end in ("low", "high")] == pytest.approx(
        np.percentile(first, [2.5, 97.5]), abs=0.015)
    z = (metrics.roc_auc_score(label, a) - metrics.roc_auc_score(label, b)) / (first - second).std()
    assert float(tests["paired-bootstrap"]["statistic"]) == pytest.approx(z, rel=0.12)


def test_time_blocks_are_not_called_folds():
    said = run("--time", "day", "--drop", "part", "--classifier", "logistic")
    assert "over time blocks" in said and "not independent draws" in said
    assert '6 blocks of rows in the order of "day"' in Path("out/tables.md").read_text()
