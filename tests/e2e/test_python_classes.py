"""Python classes on more than two classes: who is given them all, what comes back, and what the checks catch."""
import re
from pathlib import Path

import numpy
import pandas
import pytest

from support import read_csv, skewbench

OWN = '''
import numpy as np

class Centres:
    multiclass = True
    def __init__(self, flaw=""):
        self.flaw = flaw
    def fit(self, X, y):
        if self.flaw == "lonely" and np.bincount(y).min() == 1:
            raise ValueError("one row is too few")
        self.centres = np.array([X[y == label].mean(axis=0) for label in range(y.max() + 1)])
    def decision_function(self, X):
        scores = -np.linalg.norm(X[:, None] - self.centres, axis=2)
        if scores.shape[1] > 2 and self.flaw == "order":
            return scores[:, ::-1]
        return scores / len(X) if scores.shape[1] > 2 and self.flaw == "batch" else scores

class TwoCentres(Centres):
    multiclass = False

class AddsCentres:
    multiclass = True
    def fit_resample(self, X, y):
        last = y.max()
        return np.vstack([X, X[y == last].mean(axis=0)]), np.append(y, 1)

class Levels:
    def fit_resample(self, X, y):
        assert set(y) == {0, 1}
        added = np.random.choice(np.flatnonzero(y), max(0, np.sum(y == 0) - np.sum(y == 1)))
        return np.vstack([X, X[added]]), np.concatenate([y, y[added]])
'''


def write_classes(sizes):
    """Gaussian classes named a, b, ..., with a column of three folds."""
    Path("own.py").write_text(OWN)
    y = numpy.repeat(range(len(sizes)), sizes)
    x = numpy.random.default_rng(1).normal(size=(len(y), 5)) + 2.5 * numpy.eye(5)[y]
    table = pandas.DataFrame(x, columns=list("vwxyz")).assign(fold=numpy.arange(len(y)) % 3, kind=[*map(chr, 97 + y)])
    table.to_csv("classes.csv", index=False)
    return x, y, table["fold"].to_numpy()


def run(*flags):
    done = skewbench("run", "classes.csv", "--multiclass", "--target", "kind", "--fold", "fold", "--scale", "none",
                     "--allow", "all", "-o", "out", *flags)
    assert {row["status"] for row in read_csv("out/folds.csv")} == {"ok"}
    return done


def test_logistic_knn_and_a_python_class_give_the_scores_of_scikit_learn():
    linear = pytest.importorskip("sklearn.linear_model")
    neighbours = pytest.importorskip("sklearn.neighbors")
    x, y, folds = write_classes([60, 30, 15, 9])
    run("--sampler", "none", "--classifier", "logistic", "--classifier", "knn",
        "--classifier", "bridged:python=sklearn.linear_model.LogisticRegression,tol=1e-10")
    skewbench("report", "out", "--scores", "scores.csv")
    scores = pandas.read_csv("scores.csv")
    exact = linear.LogisticRegression(tol=1e-10)
    for name, model, call in [("logistic", exact, "decision_function"), ("bridged", exact, "predict_log_proba"),
                              ("knn", neighbours.KNeighborsClassifier(), "predict_proba")]:
        expected = numpy.zeros((len(y), 4))
        for fold in range(3):
            expected[folds == fold] = getattr(model.fit(x[folds != fold], y[folds != fold]), call)(x[folds == fold])
        own = scores[scores["method"].str.endswith(name)].sort_values("row")
        assert own[[f"score_{label}" for label in "abcd"]].to_numpy() == pytest.approx(expected, abs=1e-3)


def test_tiny_classes_fail_neither_imbalanced_learn_nor_a_class_written_for_two():
    pytest.importorskip("imblearn")
    write_classes([45, 24, 9, 3, 2])
    samplers = {"plain": "imblearn.over_sampling.SMOTE", "adaptive": "imblearn.over_sampling.ADASYN",
                "cleaned": "imblearn.combine.SMOTEENN", "near": "imblearn.under_sampling.NearMiss",
                "own": "own.py:Levels"}
    done = run(*(f"--sampler={name}:python={target}" for name, target in samplers.items()),
               "--classifier", "all:python=own.py:Centres", "--classifier", "two:python=own.py:TwoCentres")
    assert "too few rows for k_neighbors=5" in done.stderr
    added = {float(row["rows_added"]) for row in read_csv("out/folds.csv") if row["method"] == "plain+all"}
    assert added == {5 * 30 - 55, 5 * 30 - 56}
    recalls = [float(row["recall"]) for row in read_csv("out/classes.csv")
               if row["method"].startswith(("plain", "own")) and row["class"] in "ab"]
    assert len(recalls) == 8 and min(recalls) > 0.6


@pytest.mark.parametrize("spec, failed, warned", [
    ("Centres", [], []), ("Centres,flaw=order", ["classes"], []), ("Centres,flaw=batch", ["classes-repeat"], []),
    ("Centres,flaw=lonely", ["tiny-classes"], ["class-parts"]), ("TwoCentres,flaw=lonely", [], ["class-parts"]),
    ("AddsCentres", ["classes"], [])])
def test_the_checks_find_a_flaw_that_needs_more_classes(spec, failed, warned):
    Path("own.py").write_text(OWN)
    said = skewbench("plugin", "check", f"python=own.py:{spec}", status=1 if failed else 0).stdout
    assert [re.findall(rf"^  {mark}  (\S+)", said, re.MULTILINE) for mark in ("FAIL", "warn")] == [failed, warned]
    assert ("skip  weights" in said) == (spec != "AddsCentres")


def test_who_is_given_all_the_classes(monkeypatch):
    pytest.importorskip("imblearn")
    from imblearn import FunctionSampler, over_sampling, pipeline
    from sklearn import ensemble, model_selection, preprocessing, svm
    from support import SOURCE
    monkeypatch.syspath_prepend(SOURCE / "plugins/python")
    from skewbench_classes import takes_classes

    class Own(svm.SVC):
        pass

    def chain(sampler, classifier):
        return pipeline.make_pipeline(preprocessing.StandardScaler(), sampler, classifier)

    def search(**options):
        return model_selection.GridSearchCV(svm.SVC(), **{"param_grid": {"C": [1, 2]}, **options})

    assert all(map(takes_classes, [svm.SVC(), chain(over_sampling.SMOTE(), svm.SVC()), search(scoring="f1_macro"),
                                   ensemble.RandomForestClassifier(class_weight="balanced")]))
    assert not any(map(takes_classes, [
        Own(), chain(over_sampling.SMOTE(), Own()), FunctionSampler(), over_sampling.SMOTE(sampling_strategy=0.5),
        ensemble.IsolationForest(), svm.SVC(class_weight={1: 5}), svm.SVC(decision_function_shape="ovo"),
        search(scoring="f1"), search(param_grid=[{"class_weight": [{0: 1, 1: 5}]}])]))
