"""explain, and inspect of a model."""
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression

from loans import write_loans
from support import read_csv, skewbench


def write_table(path, seed, leak=False):
    draw = np.random.default_rng(seed)
    x = draw.normal(size=(3000, 3))
    town = draw.integers(3, size=len(x))
    y = (draw.random(len(x)) < 1 / (1 + np.exp(3 - x @ [1.5, 0.7, 0] - 1.0 * (town == 0)))).astype(int)
    x[:, 2] += 20 * y * leak
    Path(path).write_text("strong,weak,=<b>,town,y\n" + "".join(f"{a:.4f},{b:.4f},{c:.4f},t{t},{label}\n"
                                                                for (a, b, c), t, label in zip(x, town, y)))
    return np.c_[x, town == 0], y


def test_importances_are_scikit_learns_and_a_category_moves_as_one():
    train, test = write_table("train.csv", 1), write_table("test.csv", 2)
    skewbench("fit", "train.csv", "--classifier", "logistic", "-o", "m.model")
    skewbench("explain", "m.model", "test.csv", "--repeats", 20, "-o", "out.csv", "--plot", "out.svg")
    peer = permutation_importance(LogisticRegression().fit(*train), *test, scoring="roc_auc", n_repeats=20,
                                  random_state=0).importances_mean
    ours = {row["feature"]: float(row["importance"]) for row in read_csv("out.csv")}
    assert ours == pytest.approx(dict(zip(["strong", "weak", "'=<b>", "town"], peer)), abs=0.012)
    assert list(ours.values()) == sorted(ours.values(), reverse=True)
    assert "=<b>" in "".join(ElementTree.parse("out.svg").getroot().itertext())


def test_near_copies_are_shuffled_together_and_count_as_their_original_does():
    for name, seed in ("train", 1), ("test", 2):
        x, y = write_table(f"{name}.csv", seed)
        copies = x[:, :1] + np.random.default_rng(seed + 2).normal(0, 0.1, (len(y), 4))
        copies[:, 3] = np.exp(copies[:, 3])
        header, *lines = Path(f"{name}.csv").read_text().splitlines()
        Path(f"{name}-copies.csv").write_text(f"c1,c2,c3,c4,place,{header}\n" + "".join(
            f"{','.join(f'{value:.4f}' for value in row)},of {line.split(',')[3]},{line}\n"
            for row, line in zip(copies, lines)))
    found = {}
    for kind in "", "-copies":
        skewbench("fit", f"train{kind}.csv", "--classifier", "logistic", "-o", "m.model")
        skewbench("explain", "m.model", f"test{kind}.csv", "--repeats", 10, "-o", "out.csv")
        found[kind] = {row["feature"]: row for row in read_csv("out.csv")}
    assert {name: row["group"] for name, row in found["-copies"].items()} == {
        **dict.fromkeys(["c1", "c2", "c3", "c4", "strong"], "c1"), "place": "place", "town": "place", "weak": "",
        "'=<b>": ""}
    for name, row in found[""].items():
        assert float(found["-copies"][name]["importance"]) == pytest.approx(float(row["importance"]), abs=0.015)


@pytest.mark.parametrize("classes, classifier", [
    (2, "kmeans-wlse:sigma=2"), (2, "boosted-trees:eta=0.5"), (3, "tree:bags=2"), (3, "logistic:decompose=ovo")])
def test_a_wide_table_gives_what_a_narrow_one_does(classes, classifier):
    """Past 200 columns, only a shuffled column's share of the score is computed again. Constants change no model."""
    table = write_loans("narrow.csv", 150, classes)
    header, *lines = Path("narrow.csv").read_text().splitlines()
    more = ",".join(f"c{j}" for j in range(200))
    Path("wide.csv").write_text(f"{header},{more}\n" + "".join(f"{line}{',0' * 200}\n" for line in lines))
    found = []
    for name in "narrow.csv", "wide.csv":
        skewbench("fit", name, *table[1:], "--classifier", classifier, "-o", "m.model")
        skewbench("explain", "m.model", name, "--repeats", 2, "-o", "out.csv")
        found.append({row["feature"]: float(row["importance"]) for row in read_csv("out.csv")})
    assert found[0]["score"] > 0.02
    assert found[1] == pytest.approx({name: found[0].get(name, 0) for name in found[1]}, abs=1e-4)


def test_a_leak_is_named_and_no_input_is_replaced():
    write_table("train.csv", 1, leak=True)
    skewbench("fit", "train.csv", "--classifier", "tree", "-o", "m.model")
    said = skewbench("explain", "m.model", "train.csv").stderr
    assert '"=<b>" alone' in said and "training rows" in said
    skewbench("explain", "m.model", "train.csv", "-o", "train.csv", status=2)
    assert len(read_csv("train.csv")) == 3000


def test_inspect_says_what_a_model_is():
    _, y = write_table("train.csv", 1)
    skewbench("fit", "train.csv", "--sampler", "smote", "--classifier", "svm:C=2,calibrate=isotonic", "-o", "m.model")
    text = skewbench("inspect", "m.model").stdout
    for fact in ("smote+svm", "C=2", "isotonic", f"{y.sum()} positives", "town: category of 3 levels"):
        assert fact in text
    assert json.loads(skewbench("inspect", "m.model", "--json").stdout)["target"] == "y"
