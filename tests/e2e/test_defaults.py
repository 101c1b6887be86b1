"""What a study is where its user says little."""
import importlib.util
import re
from pathlib import Path

import pytest

from support import read_csv, skewbench, write_blobs

SVMS = {"svm", "weighted-svm", "threshold-svm", "smote+svm", "pdfos+svm"}


def planned(*words):
    return re.findall(r"^  (\S+) ", skewbench("run", *words, "--dry-run").stdout, re.M)


def test_the_default_is_the_quick_preset_whose_svms_take_part_up_to_5000_rows():
    write_blobs("small.csv", 20, 4980, features=1)
    write_blobs("large.csv", 20, 4981, features=1)
    assert set(planned("glass")) == set(planned("glass", "--preset", "quick")) > SVMS | {"boosted-trees"}
    two = ["--methods", "*logistic", "--methods", "*"]
    assert set(planned("small.csv", *two)) - set(planned("large.csv", *two)) == SVMS
    assert planned("large.csv", "--methods", "smote+*") == ["smote+logistic", "smote+boosted-trees"]
    assert planned("large.csv", "--methods", "logistic", "--methods", "svm") == ["logistic", "svm"]
    assert "smote+svm" in planned("large.csv", "--preset", "quick", "--classifier", "svm", "--methods", "smote+*")


def test_a_method_that_sits_out_one_set_is_no_failure():
    write_blobs("large.csv", 60, 300)
    Path("study.toml").write_text('data = ["large.csv", "glass"]\nmax_rows = { knn = 300, tree = 10 }\n'
                                  'classifiers = ["knn", "tree", "logistic"]')
    assert "knn, tree" in skewbench("run", "study.toml", "-o", "out").stderr
    scored = {(row["dataset"], row["method"]) for row in read_csv("out/summary.csv") if row["mean"]}
    assert scored == {("large", "logistic"), ("glass", "knn"), ("glass", "logistic")}
    assert "0 to compute" in skewbench("run", "out").stderr
    skewbench("time", "study.toml", "--rows", 60, "--runs", 2, "-o", "out")
    assert {(row["dataset"], row["method"]) for row in read_csv("out/timing.csv")} == scored


def test_a_presets_svm_is_calibrated_for_a_metric_of_probabilities():
    skewbench("run", "glass", "--methods", "svm", "--metrics", "brier", "--folds", 2, "-o", "out")
    assert float(read_csv("out/summary.csv")[0]["mean"]) < 0.1


def test_the_tuning_metric_is_the_first_of_the_users_that_can_be_tuned_on():
    write_blobs("blobs.csv", 40, 400, distance=0.7)

    def f1(*flags):
        skewbench("run", "blobs.csv", "--preset", "paper", "--classifier", "mine:use=logistic,threshold=tuned",
                  "--methods", "mine", "-o", "out", *flags)
        return next(row["mean"] for row in read_csv("out/summary.csv") if row["metric"] == "f1")
    assert f1("--metrics", "tpr,f1,gmean") == f1("--tune-metric", "f1") != f1() == f1(
        "--metrics", "f1", "--tune-metric", "gmean")


def test_a_data_option_can_be_given_for_the_whole_study():
    for name in "ab":
        write_blobs(f"{name}.csv")
    Path("study.toml").write_text('data = ["a.csv", { file = "b.csv", drop = "x1" }]\ndrop = ["x1", "x2"]\n'
                                  'allow = "dependent"\nclassifiers.logistic = {}')
    said = skewbench("run", "study.toml", "--dry-run").stderr
    assert "a: 100 rows, 1 feature;" in said and "b: 100 rows, 2 features;" in said


@pytest.mark.parametrize("name, parameter", [("catboost", "iterations"), ("lightgbm", "n_estimators")])
def test_a_ready_entry_runs_or_names_its_package(name, parameter):
    assert name in skewbench("list").stdout and "python" in skewbench("list", name).stdout
    command = ["run", "glass", "--classifier", f"{name}:{parameter}=20", "--folds", 2, "--repeats", 1, "-o", "out"]
    if importlib.util.find_spec(name) is None:
        assert re.search(f"{name}.*Install it", skewbench(*command, status=2).stderr)
    else:
        skewbench(*command)
        assert float(read_csv("out/summary.csv")[0]["mean"]) > 0.85
        assert {path.name for path in Path().iterdir()} <= {"out", "cache"}
