"""Classifiers on more than two classes: decomposed, weighted, tuned, saved and updated."""
import math
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.svm import SVC

from many_classes import SIZES, arrays, columns, fit, predict, write_classes
from support import BUILD, fact, read_csv, skewbench

PLAIN = "threshold=0,calibrate=none"
UNSCALED = ["--scale", "none"]

CLASSIFIERS = """
import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

class Picky(LinearDiscriminantAnalysis):
    multiclass = True
    def fit(self, X, y):
        if np.bincount(y).min() < 3:
            raise ValueError("too few rows")
        return super().fit(X, y)

class Short(LinearDiscriminantAnalysis):
    def fit(self, X, y):
        if len(y) < 25:
            raise ValueError("too few rows")
        return super().fit(X, y)
"""


def run(*flags, path="a.csv", status=0):
    done = skewbench("run", path, "--multiclass", "--target", "class", "--folds", 3, "--repeats", 1, *flags,
                     "-o", "out", status=status)
    return done.stderr


def means(metric):
    return {row["method"]: float(row["mean"]) for row in read_csv("out/summary.csv") if row["metric"] == metric}


def scores():
    skewbench("report", "out", "--scores", "scores.csv")
    return read_csv("scores.csv")


@pytest.mark.parametrize("scheme, wrapper", [("", OneVsRestClassifier), (",decompose=ovr", OneVsRestClassifier),
                                             (",decompose=ovo", OneVsOneClassifier)])
def test_margins_are_combined_as_scikit_learn_combines_them(scheme, wrapper):
    x, y = arrays(write_classes())
    fit("a.csv", f"svm:C=1,gamma=0.3,{PLAIN}{scheme}", *UNSCALED)
    expected = wrapper(SVC(gamma=0.3)).fit(x, y).decision_function(x)
    assert np.quantile(abs(columns(predict("a.csv"), "score_") - expected), 0.99) < 0.01


def test_log_odds_against_the_rest_give_scikit_learns_probabilities():
    x, y = arrays(write_classes())
    fit("a.csv", f"logistic:decompose=ovr,{PLAIN}", *UNSCALED)
    expected = OneVsRestClassifier(LogisticRegression(tol=1e-10)).fit(x, y).predict_proba(x)
    assert columns(predict("a.csv"), "probability_") == pytest.approx(expected, abs=1e-4)


def test_log_odds_of_pairs_are_coupled():
    x, y = arrays(write_classes())
    fit("a.csv", f"logistic:decompose=ovo,{PLAIN}", *UNSCALED)

    def odds_against(own, other):
        pair = np.isin(y, [own, other])
        return np.exp(LogisticRegression(tol=1e-10).fit(x[pair], y[pair] == other).decision_function(x))

    coupled = np.array([1 / (1 + sum(odds_against(own, other) for other in SIZES if other != own)) for own in SIZES]).T
    assert np.exp(columns(predict("a.csv"), "score_")) == pytest.approx(coupled, abs=1e-4)


def test_balanced_weighs_each_class_as_the_largest():
    x, y = arrays(write_classes())
    fit("a.csv", f"logistic:weight=balanced,{PLAIN}", *UNSCALED)
    model = LogisticRegression(tol=1e-10, class_weight={name: 90 / size for name, size in SIZES.items()}).fit(x, y)
    found = np.exp(columns(predict("a.csv"), "score_"))
    assert found / found.sum(1, keepdims=True) == pytest.approx(model.predict_proba(x), abs=1e-4)


def test_with_decompose_the_sampler_balances_each_part_and_without_it_all_classes(unruly):
    write_classes(sizes={"ant": 30, "bee": 90, "cod": 15})
    run("--sampler", "smote", "--classifier", "unruly", "--classifier", "unruly:decompose=ovr",
        "--classifier", "unruly:decompose=ovo", "--metrics", "gmean")
    rows = [fact(row, "rows") for row in read_csv("out/folds.csv") if row["fold"] == "1"]
    assert rows == pytest.approx([3 * 60, 2 * (70 + 60 + 80) / 3, 2 * (60 + 60 + 20) / 3], abs=0.01)


def test_offsets_find_the_classes_that_plain_scores_miss():
    write_classes(sizes={"ant": 40, "bee": 600, "cod": 40}, distance=1)
    run("--classifier", "logistic", "--classifier", "logistic:threshold=tuned")
    assert means("gmean")["logistic:threshold=tuned"] > means("gmean")["logistic"] + 0.15


def test_where_every_g_mean_is_0_the_other_classes_choose_the_setting():
    write_classes(sizes={"ant": 60, "bee": 60, "cod": 60})
    with open("a.csv", "a") as file:
        file.writelines(f"{2.5 + i / 10},{i % 3 - 1},0,doe\n" for i in range(6))
    run("--classifier", "logistic:C=1e-9/0.1,decompose=ovr", "--metrics", "gmean")
    assert means("gmean")["logistic"] == 0
    assert all(row["params"].startswith("C=0.1") for row in read_csv("out/folds.csv"))


@pytest.mark.parametrize("classifier", ["logistic:threshold=tuned,calibrate=sigmoid", "svm:decompose=ovo,bags=2",
                                        "sdk1-centroids", "boosted-trees:decompose=ovr"])
def test_a_class_without_training_rows_scores_lowest(classifier, monkeypatch):
    monkeypatch.setenv("SKEWBENCH_PLUGINS", str(BUILD / "tests/compat"))
    write_classes(sizes={"aye": 1, **SIZES})
    run("--sampler", "smote", "--classifier", classifier)
    rows = scores()
    fold = next(row["fold"] for row in rows if row["label"] == "aye")
    for row in [row for row in rows if row["fold"] == fold]:
        assert -math.inf < float(row["score_aye"]) < min(float(row[f"score_{name}"]) for name in SIZES)
        assert row["predicted"] != "aye"
    assert np.mean([row["predicted"] == row["label"] for row in rows]) > 0.7


def test_a_class_too_small_for_a_classifier_is_named_and_the_others_are_learnt():
    Path("own.py").write_text(CLASSIFIERS)
    write_classes(sizes={**SIZES, "eel": 2})
    assert 'never predicts the class "eel"' in run("--classifier", "python=own.py:Picky")
    assert "never predicts the class" in Path("out/report.html").read_text()
    assert np.mean([row["predicted"] == row["label"] for row in scores()]) > 0.8


def test_a_class_that_fails_in_one_pair_has_no_vote_in_the_others():
    Path("own.py").write_text(CLASSIFIERS)
    write_classes(sizes={"ant": 90, "bee": 24, "cod": 6})
    assert 'never predicts the class "cod"' in run("--classifier", "python=own.py:Short,decompose=ovo")
    both = np.exp(columns(scores(), "score_"))[:, :2]
    assert both.sum(1) == pytest.approx(1)


def test_an_error_in_every_part_fails_the_cell(unruly):
    write_classes(sizes={"ant": 9, "bee": 9, "cod": 9})
    run("--classifier", "unruly:fault=error", status=1)
    assert all("singular" in row["reason"] for row in read_csv("out/folds.csv"))


@pytest.mark.parametrize("flags, name", [
    (["--classifier", "svm:weight=3"], "weight=3"), (["--classifier", "svm:threshold=0.2"], "threshold=0.2"),
    (["--classifier", "svm", "--metrics", "gmean,tpr"], "tpr"),
    (["--classifier", "svm", "--tune-metric", "tpr@1%"], "tpr@1%")])
def test_what_needs_two_classes_is_refused_by_name(flags, name):
    said = run(*flags, path=write_classes(), status=2)
    assert name in said and "two classes" in said


def test_a_cell_is_the_same_alone_and_at_any_number_of_workers():
    write_classes()
    alone = ["--sampler", "smote", "--classifier", "svm:C=1/10,decompose=ovr/ovo,bags=2"]
    run(*alone, "-j", 1)
    expected = scores()
    Path("out/results.db").unlink()
    run(*alone, "--classifier", "knn:decompose=ovo", "--classifier", "logistic", "-j", 3, "--force")
    assert [row for row in scores() if row["method"] == "smote+svm"] == expected


def test_each_class_has_its_own_code_for_a_category_of_many_levels():
    lines = [f"shop {i % 150},{i % 7},{'abc'[i % 150 % 3]}" for i in range(1500)]
    Path("a.csv").write_text("\n".join(["shop,day,class", *lines]) + "\n")
    fit("a.csv", "logistic", "--allow", "all")
    assert [row["predicted"] for row in predict("a.csv")] == [line[-1] for line in lines]


@pytest.mark.parametrize("classifier", ["svm:decompose=ovo,bags=2", "boosted-trees:rounds=5", "pso-ofs:bags=0"])
def test_a_saved_model_scores_and_decides_as_in_a_study(classifier):
    header, *lines = Path(write_classes()).read_text().splitlines()
    Path("train.csv").write_text("\n".join([header, *lines[:110]]) + "\n")
    Path("test.csv").write_text("\n".join([header, *lines[110:]]) + "\n")
    method = [f"{classifier},threshold=tuned,calibrate=sigmoid", "--sampler", "smote"]
    skewbench("run", "train.csv", "--holdout", "test.csv", "--multiclass", "--classifier", *method, "-o", "out")
    fit("train.csv", *method)
    studied, predicted = scores(), predict("test.csv")
    for prefix in ("score_", "probability_"):
        assert columns(predicted, prefix) == pytest.approx(columns(studied, prefix))
    assert [row["predicted"] for row in predicted] == [row["predicted"] for row in studied]


def test_an_update_equals_a_fit_on_all_rows_and_renews_the_offsets():
    header, *lines = Path(write_classes()).read_text().splitlines()
    for name, part in [("first", lines[:80]), ("second", lines[80:]), ("again", lines[:80][::-1])]:
        Path(name + ".csv").write_text("\n".join([header, *part]) + "\n")
    classifier = "beta-kernel:likelihood=plain,sigma=1"
    fit("a.csv", classifier, *UNSCALED, model="whole")
    for start in ("first", "again"):
        fit(start + ".csv", classifier, *UNSCALED, model=start)
        assert "each row left out" in skewbench("update", start, "second.csv").stderr
    whole, first, again = (predict("a.csv", model) for model in ("whole", "first", "again"))
    assert columns(first, "score_") == pytest.approx(columns(whole, "score_"), abs=1e-4)
    assert columns(first, "lower_").shape == (len(lines), len(SIZES))
    assert columns(first, "probability_") == pytest.approx(columns(again, "probability_"), abs=1e-4)
    assert np.mean([row["predicted"] == line.split(",")[-1] for row, line in zip(first, lines)]) > 0.8


def test_time_takes_classes():
    skewbench("time", write_classes(sizes={**SIZES, "eel": 1}), "--multiclass", "--sampler", "smote",
              "--classifier", "svm:decompose=ovo", "--rows", "30,100", "--runs", 2)
