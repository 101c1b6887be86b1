"""Gaps and categories on their way to a classifier: as 0/1 columns, or as they are."""
import random
from pathlib import Path

import numpy
import pytest

from support import BUILD, read_csv, shared, skewbench

READ = ["--target", "y", "--allow", "all"]
PLAIN_SPY = """
import numpy as np
class Spy:
    def fit(self, X, y):
        np.save("seen.npy", np.c_[X, y])
    def decision_function(self, X):
        return X[:, 0]
"""


@pytest.fixture(autouse=True)
def spies(isolated, monkeypatch):
    monkeypatch.setenv("SKEWBENCH_PLUGINS", str(BUILD / "tests/plugins/raw"))
    Path("spy.py").write_text(PLAIN_SPY)


def write_loans(rows=1000, gaps=(0.1, 0.6), shops=3):
    """Only the gaps tell of the label. `debt` and `value` are missing together, in these shares of each class."""
    draw = random.Random(1)
    lines = ["debt,value,age,shop,y"]
    for _ in range(rows):
        label = draw.random() < 0.2
        known = ",," if draw.random() < gaps[label] else f"{draw.gauss(30, 5):.2f},{draw.gauss(90, 9):.2f},"
        lines.append(f"{known}{draw.gauss(40, 9):.3f},s{draw.randrange(shops)},{int(label)}")
    Path("loans.csv").write_text("\n".join(lines) + "\n")
    return read_csv("loans.csv")


def aucs(*arguments):
    skewbench("run", *arguments, "--repeats", 1, "--metrics", "auc", "-o", "out")
    return [float(row["mean"]) for row in read_csv("out/summary.csv")]


def test_gaps_score_as_the_rule_that_made_them_unless_they_are_filled():
    write_loans()
    run = ["loans.csv", *READ, "--classifier", "logistic"]
    assert aucs(*run, "--sampler", "none", "--sampler", "smote") == pytest.approx([0.5 + (0.6 - 0.1) / 2] * 2, abs=0.04)
    assert aucs(*run, "--sampler", "none", "--gaps", "fill") == pytest.approx([0.5], abs=0.07)


def test_logistic_regression_on_home_equity_loans():
    found = aucs(shared("data/tables/hmeq.csv.gz"), "--target", "BAD", "--sampler", "none", "--classifier", "logistic")
    assert found == pytest.approx([0.91], abs=0.01)


def test_a_model_keeps_its_gaps_and_explain_finds_them():
    write_loans()
    skewbench("fit", "loans.csv", *READ, "--drop", "value", "--classifier", "logistic", "-o", "model")
    Path("new.csv").write_text("debt,age,shop\n,40,s1\n30,40,s1\n")
    skewbench("predict", "model", "new.csv", "-o", "scores.csv")
    absent, present = (float(row["score"]) for row in read_csv("scores.csv"))
    assert absent - present == pytest.approx(numpy.log(0.6 / 0.1 * 0.9 / 0.4), abs=0.4)
    skewbench("explain", "model", "loans.csv", "-o", "explained.csv")
    name, fall = list(read_csv("explained.csv")[0].values())[:2]
    assert name == "debt" and float(fall) > 0.15


@pytest.mark.parametrize("sampler", ["smote", "pdfos", "smote:then=enn"])
def test_synthetic_rows_have_gaps_as_the_real_ones_do(sampler):
    write_loans()
    skewbench("run", "loans.csv", *READ, "--sampler", sampler, "--classifier", "python=spy.py:Spy", "--folds", 2,
              "--repeats", 1, "-j", 1, "-o", "out")
    rows = numpy.load("seen.npy")
    debt, debt_gap, value_gap = rows[rows[:, -1] == 1][:, [0, -3, -2]].T
    assert set(debt_gap) == {0, 1} and (debt_gap == value_gap).all() and set(debt[debt_gap == 1]) == {0}
    assert debt_gap.mean() == pytest.approx(0.6, abs=0.12)


@pytest.mark.parametrize("classifier", ["logistic", "boosted-trees"])
def test_noise_scores_at_chance_with_gaps_many_levels_and_smote(classifier):
    write_loans(2000, gaps=(0.3, 0.3), shops=300)
    assert aucs("loans.csv", *READ, "--sampler", "smote", "--classifier", classifier) == pytest.approx([0.5], abs=0.05)


@pytest.mark.parametrize("method", [[], ["--sampler", "smote"], ["--sampler", "pdfos:then=random-over"]])
@pytest.mark.parametrize("bags", [0, 1])
def test_raw_rows_are_the_sources_or_follow_their_parents(method, bags):
    table = write_loans(600, shops=120)
    skewbench("fit", "loans.csv", *READ, *method, "--classifier", f"raw-spy:bags={bags},threshold=0,calibrate=none",
              "-o", "model")
    seen = read_csv("seen.csv")
    levels = len({row["shop"] for row in table})
    assert list(seen[0])[:4] == ["debt/0", "value/0", "age/0", f"shop/{levels}"]
    real = [row["group"] for row in seen if row["added"] == "0"]
    assert len(real) == len(set(real)) and (len(real) == 600 if bags == 0 else 340 < len(real) < 420)
    codes = set()
    for row in seen:
        parent = table[int(row["group"])]
        assert row["group"] in real and row["label"] == parent["y"] and (row["debt/0"] == "nan") == (not parent["debt"])
        assert float(row["age/0"]) == pytest.approx(float(parent["age"]), abs=30 * int(row["added"]), rel=0)
        codes.add((row[f"shop/{levels}"], parent["shop"]))
    assert len(codes) == len(dict(codes)) == len({shop for _, shop in codes})


def test_a_saved_model_gets_raw_rows():
    write_loans(shops=1)
    skewbench("fit", "loans.csv", *READ, "--drop", "value", "--classifier", "raw-spy:threshold=0,calibrate=none",
              "-o", "model")
    Path("new.csv").write_text("debt,age,shop\n30,40,s0\n,40,s0\n30,40,new\n")
    skewbench("predict", "model", "new.csv", "-o", "scores.csv")
    assert [float(row["score"]) for row in read_csv("scores.csv")] == [70, 1040, 69]
