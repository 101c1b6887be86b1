"""The figures and words of a study with more than two classes, or with weights, against scikit-learn."""
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

from support import skewbench

NAMES = np.array(["a", "b, <i>", "c"])


def write_classes(sizes=(120, 50, 25), shift=(1.5, 1.5)):
    draw = np.random.default_rng(1)
    y = draw.permutation(np.repeat(range(3), sizes))
    frame = pd.DataFrame({"u": draw.normal(shift[0] * (y == 1)), "v": draw.normal(shift[1] * (y == 2)),
                          "w": draw.integers(1, 4, len(y)), "y": NAMES[y]})
    frame.round(3).to_csv("rows.csv", index=False)


def run(*flags):
    done = skewbench("run", "rows.csv", "--target", "y", "--multiclass", "--folds", 3, "-o", "out", *flags)
    return " ".join(done.stdout.split())


@pytest.mark.parametrize("weights", ["--drop", "--weights"])
def test_the_metrics_are_scikit_learns_on_the_scores_that_are_written(weights):
    write_classes()
    run(weights, "w", "--repeats", 2, "--classifier", "logistic:threshold=tuned", "--classifier", "forest:trees=9",
        "--calibrate", "sigmoid", "--metrics", "gmean,balanced_accuracy,f1,mcc,auc,ap,log_loss,brier")
    skewbench("report", "out", "--scores", "scores.csv")
    scores = pd.read_csv("scores.csv", float_precision="round_trip")
    assert ("weight" in scores) == (weights == "--weights")
    scores = scores.loc[scores.index.repeat(scores.get("weight", 1))]
    folds = pd.read_csv("out/folds.csv").set_index(["method", "repeat", "fold"])
    for key, rows in scores.groupby(["method", "repeat", "fold"]):
        y, called, p = rows.label, rows.predicted, rows[[f"probability_{name}" for name in NAMES]].to_numpy()
        truth = y.to_numpy()[:, None] == NAMES
        expected = {"gmean": sk.recall_score(y, called, average=None).prod() ** (1 / 3),
                    "balanced_accuracy": sk.balanced_accuracy_score(y, called),
                    "f1": sk.f1_score(y, called, average="macro"), "mcc": sk.matthews_corrcoef(y, called),
                    "auc": sk.roc_auc_score(y, p, multi_class="ovo"), "ap": sk.average_precision_score(truth, p),
                    "log_loss": sk.log_loss(y, p), "brier": ((p - truth) ** 2).sum(axis=1).mean()}
        assert folds.loc[key, list(expected)].to_dict() == pytest.approx(expected, abs=1e-12)
    for method, classes in pd.read_csv("out/classes.csv").groupby("method"):
        rows = scores[scores.method == method]
        assert list(classes["class"]) == list(NAMES) and list(classes.rows) == [120, 50, 25]
        assert list(classes.recall) == pytest.approx(sk.recall_score(rows.label, rows.predicted, average=None))
        assert list(classes.precision) == pytest.approx(sk.precision_score(rows.label, rows.predicted, average=None))
    page = Path("out/report.html").read_text()
    assert "Recall by class" in page and "Confusion matrix" in page and "b, <i>" not in page


def test_a_class_that_is_never_found_is_named_and_another_metric_decides():
    write_classes((150, 60, 6), (2, 0))
    text = run("--drop", "w", "--classifier", "logistic")
    assert 'logistic never finds the class "c", with 6 rows' in text
    assert "The G-mean is 0 whenever" in text and "goes by balanced accuracy" in text
    assert "tpr@1% needs two classes" in skewbench("report", "out", "--metrics", "tpr@1%", status=2).stderr


def test_a_class_that_some_test_parts_lack_is_named():
    write_classes((100, 50, 2), (2, 9))
    assert 'no test row of "c"' in run("--drop", "w", "--classifier", "logistic:weight=balanced")
    assert (pd.read_csv("out/folds.csv").gmean > 0).all()


def test_classes_that_the_columns_say_nothing_of_are_at_chance():
    write_classes(shift=(0, 0))
    assert "Nothing beats chance" in run("--drop", "w", "--classifier", "logistic")


def test_a_holdouts_interval_draws_whole_groups():
    draw = np.random.default_rng(2)
    y = (draw.random(200) < 0.3).astype(int)
    once = pd.DataFrame({"x": draw.normal(y), "who": range(200), "part": ["train", "test"] * 100, "y": y})
    widths = []
    for frame in (once, once.loc[once.index.repeat(9)]):
        frame.to_csv("rows.csv", index=False)
        skewbench("run", "rows.csv", "--target", "y", "--group", "who", "--holdout", "part=test", "--classifier",
                  "logistic", "--metrics", "auc", "-o", "out")
        ends = pd.read_csv("out/tests.csv").set_index("test").statistic
        widths.append(ends["bootstrap-high"] - ends["bootstrap-low"])
    assert widths[1] == pytest.approx(widths[0], rel=0.15)
