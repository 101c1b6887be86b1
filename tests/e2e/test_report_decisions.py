"""What a report says of probabilities, of a holdout and of time blocks."""
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize, special, stats
from sklearn import linear_model, metrics

from support import read_csv, skewbench, write_blobs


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
    assert "Resampling inflated the probabilities: those of smote+logistic" in said and "--calibrate" in said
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
    assert "over the time blocks" in said and "only a guide" in said
    assert '6 blocks of rows in the order of "day"' in Path("out/tables.md").read_text()


def flagged_by_suggestions(said):
    """The share of the rows that the model of each suggested command flags."""
    shares = []
    for command in re.findall(r"skewbench (fit \S+ --method .*)", said):
        skewbench(*shlex.split(command))
        skewbench("predict", "rows.model", "rows.csv", "-o", "calls.csv")
        shares.append(np.mean([row["predicted"] == "1" for row in read_csv("calls.csv")]))
    assert shares
    return shares


def test_a_suggested_command_gives_the_model_that_was_measured_within_its_budget():
    flags = ["run", "rows.csv", "--drop", "part", "--drop", "day", "--sampler", "none", "--sampler", "smote",
             "--classifier", "logistic", "--repeats", 1]
    skewbench(*flags, "--metrics", "f1", "-o", "f1")
    for said in (skewbench(*flags, "--metrics", "precision@5%", "-o", "top"),
                 skewbench("report", "f1", "--metrics", "precision@30", "-o", "elsewhere")):  # of 600 test rows
        assert all(abs(share - 0.05) < 0.01 for share in flagged_by_suggestions(said.stdout))

    said = skewbench("report", "f1", "--methods", "smote*").stdout
    folds = [row for row in read_csv("f1/folds.csv") if row["method"] == "smote+logistic"]
    measured = sum(int(row["tp"]) + int(row["fp"]) for row in folds) / 3000
    assert flagged_by_suggestions(said) == pytest.approx([measured], abs=0.015)

    # At its own threshold this one finds next to nothing, which is not worth keeping.
    said = skewbench("report", "f1", "--methods", "logistic").stdout
    assert "with a tuned threshold" in said and flagged_by_suggestions(said)[0] > 0.02


def test_on_noise_no_model_is_suggested_or_fitted():
    write_blobs("noise.csv", 40, 260, distance=0)
    said = skewbench("run", "noise.csv", "--classifier", "logistic", "--classifier", "knn", "-o", "out").stdout
    assert "Nothing beats chance" in said and "skewbench fit" not in said
    skewbench("fit", "out", "-o", "model", status=2)


def test_entries_of_one_file_or_one_source_count_once():
    for number in range(3):
        write_blobs(f"{number}.csv", seed=number)
    Path("study.toml").write_text("""
        data = [{ file = "0.csv" }, { file = "./0.csv", name = "fewer", drop = "x1" }, "glass",
                { file = "1.csv", source = "glass" }, { file = "2.csv" }]
        classifiers = { logistic = {}, knn = {} }
        split = { folds = 2, repeats = 1 }""")

    def counted(*command):
        skewbench(*command)
        return sum(float(row["statistic"]) for row in read_csv("out/tests.csv")
                   if row["metric"] == "auc" and row["test"] in ("wins", "ties", "losses"))

    assert counted("run", "study.toml", "-o", "out") == 3
    assert counted("report", "out", "--by-dataset") == 5
