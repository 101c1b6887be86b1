"""predict --effects and --reasons, and a linear model's coefficients."""
import itertools
import json
import math

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from loans import COLUMNS, numbers, write_loans, write_rows
from support import SOURCE, read_csv, skewbench, write_blobs


def predict(rows, *flags, model="m.model"):
    skewbench("predict", model, rows, *flags, "--allow", "all", "-o", "out.csv")
    return read_csv("out.csv")


def shapley(worth, count):
    """By brute force. `worth` takes the list of the players that are known."""
    values = [0] * count
    for order in itertools.permutations(range(count)):
        for place, player in enumerate(order):
            values[player] += (worth(list(order[:place + 1])) - worth(list(order[:place]))) / math.factorial(count)
    return values


@pytest.mark.parametrize("classes, classifier, exact", [
    (2, "boosted-trees", True), (2, "forest:trees=10,bags=2", True), (2, "adaboost", True), (2, "knn", False),
    (3, "boosted-trees:eta=0.3", True), (3, "forest:trees=10", True), (3, "logistic:decompose=ovr,bags=2", True),
    (3, "logistic:decompose=ovo", False)])
def test_effects_sum_to_the_score_and_reasons_are_the_largest(classes, classifier, exact):
    skewbench("fit", *write_loans("train.csv", classes=classes), "--classifier", classifier, "-o", "m.model")
    write_loans("later.csv", 30, seed=2)
    rows = predict("later.csv", "--effects", "--reasons", 3)
    columns = [name.removeprefix("effect_") for name in rows[0] if name.startswith("effect_")]
    assert set(COLUMNS) - {"flat"} <= set(columns) <= set(COLUMNS) and ("effects_error" not in rows[0]) == exact
    for row, effects in zip(rows, numbers(rows, "effect")):
        score = row["score" if classes == 2 else f"score_{row['predicted']}"]
        assert float(row["base"]) + effects.sum() == pytest.approx(float(score), abs=1e-7)
        largest = [columns[k] if effects[k] > 1e-12 else "" for k in np.argsort(-effects, kind="stable")[:3]]
        assert [row[f"reason_{rank}"] for rank in (1, 2, 3)] == largest

    write_rows("one.csv", read_csv("later.csv")[17:18])
    assert predict("one.csv", "--effects", "--reasons", 3) == rows[17:18]


def test_a_trees_effects_are_the_shapley_values_of_scikit_learns_tree():
    x = numbers_of(write_blobs("train.csv", 150, 250, features=4, distance=0.6))
    skewbench("fit", "train.csv", "--classifier", "tree:max_depth=4,min_leaf=20", "-o", "m.model")
    labels = [row["class"] == "yes" for row in read_csv("train.csv")]
    tree = DecisionTreeClassifier(max_depth=4, min_samples_leaf=20).fit(x, labels).tree_

    def expected(row, known, at=0):
        children = tree.children_left[at], tree.children_right[at]
        if children[0] < 0:
            negatives, positives = tree.value[at, 0] / tree.value[at, 0].sum() + 1e-6
            return math.log(positives / negatives)
        if tree.feature[at] in known:
            return expected(row, known, children[int(row[tree.feature[at]] > tree.threshold[at])])
        return sum(tree.n_node_samples[c] / tree.n_node_samples[at] * expected(row, known, c) for c in children)

    for row, effects in zip(x[:20], numbers(predict("train.csv", "--effects"), "effect")):
        assert effects == pytest.approx(shapley(lambda known: expected(row, known), 4), abs=1e-5)


def numbers_of(path):
    return np.array([[float(text) for name, text in row.items() if name != "class"] for row in read_csv(path)])


def test_sampled_effects_are_within_their_error_of_brute_force():
    x = numbers_of(write_blobs("train.csv", 150, 450))
    skewbench("fit", "train.csv", "--classifier", "svm", "-o", "m.model")
    background = np.random.default_rng(1).permuted(x, axis=0)
    coalitions = [known for size in range(4) for known in itertools.combinations(range(3), size)]
    mixed = [np.where(np.isin(range(3), known), x[0], background) for known in coalitions]
    write_rows("mixed.csv", [dict(zip(["x1", "x2", "x3"], row)) for row in np.concatenate(mixed)])
    worth = dict(zip(coalitions, numbers(predict("mixed.csv"), "score").reshape(8, -1).mean(axis=1)))

    write_rows("one.csv", read_csv("train.csv")[:1])
    rows = predict("one.csv", "--effects")
    error = float(rows[0]["effects_error"])
    assert 0 < error < abs(numbers(rows, "effect")).max() / 3
    assert numbers(rows, "effect")[0] == pytest.approx(shapley(lambda known: worth[tuple(sorted(known))], 3),
                                                       abs=2 * error)


def test_coefficients_in_the_files_units_give_the_scores_and_the_effects():
    skewbench("fit", *write_loans("train.csv"), "--classifier", "logistic:bags=2", "-o", "m.model")
    equation, = json.loads(skewbench("inspect", "m.model", "--json").stdout)["coefficients"]

    def share(term, text):
        if term["kind"] == "level":
            return term["value"] * (text == term["level"])
        gap = text in ("", "-1") and term["feature"] != "score"
        return term["value"] * (gap if term["kind"] == "gap" else 0 if gap else float(text))

    columns = list(dict.fromkeys(term["feature"] for term in equation["terms"]))
    terms = np.array([[sum(share(term, row[name]) for term in equation["terms"] if term["feature"] == name)
                       for name in columns] for row in read_csv("train.csv")])
    rows = predict("train.csv", "--effects")
    np.testing.assert_allclose(numbers(rows, "score")[:, 0], equation["intercept"] + terms.sum(axis=1), atol=1e-9)
    np.testing.assert_allclose(numbers(rows, "effect"), terms - terms.mean(axis=0), atol=1e-6)
    assert "region = North: " in skewbench("inspect", "m.model").stdout


def test_released_trees_have_no_weights_so_their_effects_are_sampled():
    folder = SOURCE / "tests/compat/models"
    rows = predict(folder / "rows.csv", "--effects", model=folder / "forest.model")
    assert "effects_error" in rows[0]
    np.testing.assert_allclose(numbers(rows, "base")[:, 0] + numbers(rows, "effect").sum(axis=1),
                               numbers(rows, "score")[:, 0], atol=1e-9)
