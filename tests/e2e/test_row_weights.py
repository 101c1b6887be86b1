"""Row weights on their way to preparation, samplers, classifiers, thresholds and the store."""
import random
from pathlib import Path

import numpy as np
import pytest

from many_classes import columns, predict
from support import PLUGINS, fact, read_csv, skewbench

WEIGHTS = ["--target", "class", "--weights", "w", "--allow", "all"]


def write_tables(classes, rows=600):
    """weighted.csv, and repeated.csv with each row as often as it weighs. They have gaps and categories."""
    draw = random.Random(1)
    weighted, repeated = ["id,x,z,kind,shop,class,w"], ["id,x,z,kind,shop,class"]
    for row in range(rows):
        label = draw.choices(range(classes), [6, 2, 1][:classes])[0]
        weight = draw.choice([1, 1, 2, 5 if label == 1 else 1])
        x = "" if row % 9 == 0 else f"{draw.gauss(label + weight, 1):.3f}"
        kind = "" if row % 11 == 0 else "heavy" if weight > 1 else "light"
        line = f"r{row},{x},{draw.gauss(label, 2):.3f},{kind},s{draw.randrange(90) + 25 * label},{'abc'[label]}"
        weighted.append(f"{line},{weight}")
        repeated += [line] * weight
    Path("weighted.csv").write_text("\n".join(weighted) + "\n")
    Path("repeated.csv").write_text("\n".join(repeated) + "\n")


@pytest.mark.parametrize("classes, setting", [(2, "weight=1"), (2, "weight=balanced"), (3, "weight=balanced"),
                                              (3, "decompose=ovo")])
def test_whole_weights_give_the_logistic_regression_of_repeated_rows(classes, setting):
    write_tables(classes)
    flags = ["--classifier", f"logistic:threshold=0,calibrate=none,{setting}", "--group", "id"]
    flags += ["--multiclass"] if classes > 2 else ["--positive", "b"]
    skewbench("fit", "weighted.csv", *WEIGHTS, *flags, "-o", "weighted")
    skewbench("fit", "repeated.csv", "--target", "class", "--allow", "all", *flags, "-o", "repeated")
    weighted, repeated = (columns(predict("weighted.csv", model), "score") for model in ("weighted", "repeated"))
    assert weighted == pytest.approx(repeated, abs=1e-6)


def write_line(path="a.csv", weight=lambda x, positive: 1 + x % 5):
    """Of 200 rows every fourth is positive."""
    lines = [f"{x * x / 7:.2f},{'yes' if x % 4 == 0 else 'no'},{weight(x, x % 4 == 0)}" for x in range(200)]
    Path(path).write_text("\n".join(["x,class,w", *lines]) + "\n")
    return path


def test_a_new_row_has_the_weight_of_its_parent():
    skewbench("resample", write_line(), *WEIGHTS, "--sampler", "random-over", "-o", "b.csv")
    rows = read_csv("b.csv")
    weights = {round(float(row["x"]), 2): float(row["w"]) for row in read_csv("a.csv")}
    assert len(rows) == 300 and all(float(row["w"]) == weights[round(float(row["x"]), 2)] for row in rows)


def test_a_classifier_gets_row_weights_times_class_weights_also_for_new_rows(unruly):
    write_line(weight=lambda x, positive: 3 if positive else 2)
    skewbench("run", "a.csv", *WEIGHTS, "--sampler", "none", "--sampler", "smote", "--classifier", "unruly:weight=10",
              "--folds", 5, "--repeats", 1, "-o", "out")
    found = {row["method"]: fact(row, "positive_weight") for row in read_csv("out/folds.csv")}
    assert found == {"unruly": 40 * 3 * 10, "smote+unruly": 120 * 3 * 10}


def test_the_threshold_and_the_calibrator_are_those_of_the_weighted_rows():
    draw = random.Random(1)
    rows = [(draw.gauss(label, 1), label) for label in [0, 0, 0, 1] * 300]
    Path("a.csv").write_text("x,class,w\n" + "".join(f"{x:.3f},{'yes,27' if y else 'no,1'}\n" for x, y in rows))
    skewbench("fit", "a.csv", *WEIGHTS, "--positive", "yes", "--classifier", "logistic:weight=balanced",
              "--tune-metric", "f1", "-o", "m")
    found, weights = predict("a.csv"), [27 if y else 1 for _, y in rows]
    assert np.average(columns(found, "probability")[:, 0], weights=weights) == pytest.approx(0.9, abs=0.02)
    assert np.mean([row["predicted"] == "yes" for row in found]) > 0.8


def test_other_weights_are_other_cells():
    flags = [*WEIGHTS, "--classifier", "logistic", "--folds", 2, "--repeats", 1, "-o", "out"]
    skewbench("run", write_line(), *flags)
    assert "2 reused" in skewbench("run", "a.csv", *flags).stderr
    assert "0 reused" in skewbench("run", write_line(weight=lambda x, positive: 1 + x % 3), *flags).stderr


@pytest.mark.parametrize("classifier", ["beta-kernel", "libsvm", "python=sklearn.neighbors.KNeighborsClassifier"])
def test_a_classifier_that_takes_no_weights_is_refused(classifier):
    if classifier == "libsvm" and not (PLUGINS / "libsvm.so").exists():
        pytest.skip("libsvm is not built")
    said = skewbench("run", write_line(), *WEIGHTS, "--classifier", classifier, "-o", "out", status=2).stderr
    assert "weights" in said and not Path("out/results.db").exists()
