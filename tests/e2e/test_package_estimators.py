"""Plugins as scikit-learn classifiers and imbalanced-learn samplers."""
import inspect
import json
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from imblearn.ensemble import BalancedBaggingClassifier
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import EditedNearestNeighbours
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC
from sklearn.utils.validation import has_fit_parameter

from package import CLASSIFIERS, SAMPLERS, SHIPPED, blobs, sb
from support import BUILD, skewbench

pytestmark = pytest.mark.filterwarnings("ignore::skewbench.Notice")


def mixed_frame():
    X, y = blobs()
    draw = np.random.default_rng(1)
    frame = pd.DataFrame({"size": X[:, 0].astype("float32"), "count": (10 * X[:, 1]).astype(int),
                          "site": pd.Categorical(np.where(y == 1, draw.choice(["a", "b"], len(y)), "c")),
                          "word": draw.choice(["x", "y", "z"], len(y)), "flag": X[:, 2] > 0,
                          "code": draw.choice([10, 20, 40], len(y))}).set_axis(np.arange(len(y)) * 3 + 7)
    return frame, pd.Series(np.where(y == 1, "bad", "good"), frame.index, name="state")


def test_every_method_has_a_class_that_shows_its_declaration():
    methods = {method["name"]: method for method in json.loads(skewbench("list", "--json").stdout)}
    assert {made._plugin.name for made in SHIPPED} == set(methods) - {"python"}
    assert {"SMOTE", "PDFOS", "SVM", "PSOOFS", "LOOAUCOFS", "KMeansWLSE", "BetaKernel", "Forest", "BalancedForest",
            "SelfPaced"} <= {made.__name__ for made in SHIPPED}
    for made in SHIPPED:
        method, signature = methods[made._plugin.name], inspect.signature(made).parameters
        assert method["summary"] in made.__doc__ and method["citation"] in made.__doc__
        for own in (parameter for parameter in method["parameters"] if parameter["type"]):
            assert own["name"].replace("lambda", "lambda_") in signature
            assert own["help"] in " ".join(made.__doc__.split())
        assert hasattr(made(), "predict_proba") == ("log-odds" in method["abilities"])
        assert has_fit_parameter(made(), "sample_weight") == ("weights" in method["abilities"])
    assert repr(sb.Forest(trees=7)) == "Forest(trees=7)" and sb.Forest().trees == 100
    assert repr(sb.classifier("pso-ofs", **{"lambda": 0.5})) == "PSOOFS(lambda_=0.5)"


@pytest.mark.parametrize("labels", [(0, 1), (1, 0), ("ok", "fraud"), (True, False), (-1, 5)])
def test_classifiers_equal_scikit_learns_under_any_labels_and_weights(labels):
    X, positive = blobs()
    y, weights = np.array(labels)[positive], np.random.default_rng(0).uniform(0.2, 3, len(X))
    ours, theirs = sb.SVM(C=2, gamma=0.3).fit(X, y, weights), SVC(C=2, gamma=0.3, tol=1e-6).fit(X, y, weights)
    assert list(ours.classes_) == list(theirs.classes_) and ours.positive_ == labels[1]
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=5e-3)
    assert ours.predict(X).dtype == y.dtype and (ours.predict(X) == theirs.predict(X)).mean() > 0.99

    ours = sb.Logistic(weight="balanced").fit(X, y)
    theirs = LogisticRegression(tol=1e-10, class_weight={labels[0]: 1, labels[1]: 4}).fit(X, y)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-4)


def test_a_tie_is_negative_however_the_labels_sort():
    X, y = np.array([[0.0], [0], [1], [1], [1]]), np.array([1, 0, 0, 0, 0])
    assert list(sb.Tree().fit(X, y).predict(X[:1])) == [0] and list(sb.Tree().fit(X, 1 - y).predict(X[:1])) == [1]


def test_smote_adds_rows_between_positives_and_keeps_the_rest():
    X, y = blobs()
    new_X, new_y = sb.SMOTE(rate="300%", random_state=0).fit_resample(X, 1 - y)
    assert np.array_equal(new_X[:150], X) and np.array_equal(new_y, np.r_[1 - y, [0] * 90])
    apart = np.linalg.norm(X[y == 1, None] - X[y == 1], axis=2) + np.diag([-1] * 30)
    for row in new_X[150:]:
        to_row = np.linalg.norm(X[y == 1] - row, axis=1)
        assert np.abs(to_row[:, None] + to_row - apart).min() < 1e-9
    assert not np.array_equal(new_X, sb.SMOTE(rate="300%", random_state=1).fit_resample(X, 1 - y)[0])
    assert (sb.SMOTE(rate="100%", positive=0).fit_resample(X, y)[1] == 0).sum() == 240


def test_enn_keeps_the_rows_that_imbalanced_learn_keeps():
    X, y = blobs()
    ours, theirs = sb.ENN().fit(X, y), EditedNearestNeighbours()
    theirs.fit_resample(X, y)
    assert sorted(ours.sample_indices_) == sorted(theirs.sample_indices_) and len(ours.sample_indices_) < len(y)


@pytest.mark.parametrize("made", SAMPLERS, ids=lambda made: made.__name__)
def test_a_frame_comes_back_with_its_names_types_and_categories(made):
    X, y = mixed_frame()
    sampler = made(categorical=["code"], random_state=0)
    new_X, new_y = sampler.fit_resample(X, y)
    kept = sampler.sample_indices_
    assert list(new_X.columns) == list(X.columns) and new_y.name == "state" and new_y.index.equals(new_X.index)
    assert new_X.drop(columns="count").dtypes.equals(X.drop(columns="count").dtypes)
    assert (new_X[:len(kept)].to_numpy() == X.iloc[kept].to_numpy()).all()
    assert list(new_y) == list(y.iloc[kept]) + ["bad"] * (len(new_y) - len(kept))
    assert set(new_X["code"]) <= {10, 20, 40}
    if len(new_X) < len(X):
        assert new_X.index.equals(X.index[kept])


def test_new_rows_are_not_cut_to_whole_numbers_and_take_their_neighbours_categories():
    X, y = mixed_frame()
    added = sb.SMOTE(random_state=0).fit_resample(X, y)[0][len(X):]
    assert (added["count"] % 1 != 0).any() and set(added["site"]) == {"a", "b"}
    rows = sb.SMOTE(categorical=[2, 3, 4], random_state=0).fit_resample(X.to_numpy(), y.to_numpy())[0]
    assert list(rows[len(X):, 2]) == list(added["site"])


def test_polars_frames_come_back_as_polars_frames():
    polars = pytest.importorskip("polars")
    X, y = mixed_frame()
    frame, labels = polars.DataFrame({name: list(X[name]) for name in X}), polars.Series("state", list(y))
    for sampler in sb.SMOTE(random_state=0), sb.RandomUnder(random_state=0):
        (new_X, new_y), (expected_X, expected_y) = sampler.fit_resample(frame, labels), sampler.fit_resample(X, y)
        assert new_X["word"].to_list() == list(expected_X["word"]) and new_y.to_list() == list(expected_y)
        assert new_X["count"].to_list() == list(expected_X["count"]) and new_X.columns == frame.columns
    numbers = frame.select("size", "count")
    assert set(sb.Forest().fit(numbers, labels).predict(numbers)) == {"bad", "good"}


def test_a_grid_search_over_a_pipeline_gives_the_same_on_two_processes():
    X, y = blobs()
    pipeline = make_pipeline(sb.PDFOS(random_state=0), sb.BetaKernel())
    grid = {"pdfos__rate": ["100%", "1:1"], "betakernel__width": np.array([0.25, 0.5])}
    one, two = (GridSearchCV(pipeline, grid, scoring="roc_auc", cv=3, n_jobs=jobs).fit(X, y) for jobs in (1, 2))
    assert list(one.cv_results_["mean_test_score"]) == list(two.cv_results_["mean_test_score"])
    assert len(set(one.cv_results_["mean_test_score"])) == 4 and two.best_score_ > 0.85
    assert np.array_equal(pickle.loads(pickle.dumps(two)).predict_proba(X), one.predict_proba(X))


@pytest.mark.parametrize("made", CLASSIFIERS, ids=lambda made: made.__name__)
def test_threads_give_the_same_scores_as_one(made):
    X, y = blobs()

    def scores(jobs):
        model = made(random_state=3)
        return model.set_params(**{"n_jobs": jobs} if hasattr(model, "n_jobs") else {}).fit(X, y).decision_function(X)

    with ThreadPoolExecutor(3) as pool:
        assert all(np.array_equal(found, scores(None)) for found in pool.map(scores, [1, 2, -1]))


def test_threads_call_a_plugin_one_at_a_time(unruly):
    X, y = blobs()
    models = [sb.classifier("unruly", pause=50) for _ in range(4)]  # whose fit aborts if another is under way
    with ThreadPoolExecutor(4) as pool:
        assert [model.facts_["rows"] for model in pool.map(lambda model: model.fit(X, y), models)] == [len(y)] * 4


@pytest.mark.parametrize("apart", [False, True])
def test_python_goes_on_while_a_method_computes(apart):
    X, y = blobs(400, 4000)
    call = sb._native.Call(sb.Forest._plugin.load(), {"trees": "300"}, 0, ["0", "1"])
    arguments, state = (X, y.astype(np.uint8), np.empty(0), [], "", 1, apart, sb._native.Remarks()), []
    worker = threading.Thread(target=lambda: (state.append("in"), call.fit(*arguments), state.append("out")))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)  # so the worker keeps the lock unless it gives it up
    try:
        worker.start()
        seen = list(state)
    finally:
        sys.setswitchinterval(interval)
    worker.join()
    assert seen == ["in"]


def test_facts_outputs_and_notices_reach_python():
    X, y = blobs()
    assert sb.PDFOS(sigma=0.25).fit(X, y).facts_["sigma"] == 0.25
    model = sb.BetaKernel().fit(X, y)
    posterior = model.outputs(X)
    assert (posterior["lower"] < posterior["upper"]).all() and not hasattr(sb.SVM(), "outputs")
    assert list(posterior["mean"]) == pytest.approx(model.predict_proba(X)[:, 1], abs=1e-5)
    with pytest.warns(sb.Notice, match="adaboost: no tree did better than chance"):
        sb.AdaBoost().fit(np.ones((4, 1)), [0, 1, 0, 1])


@pytest.mark.parametrize("attempt, sentence", [
    (lambda X, y: sb.SVM(C=-1).fit(X, y), 'svm: C cannot be "-1". Give a number above 0.'),
    (lambda X, y: sb.SVM(width=2, gamma=1).fit(X, y), "svm takes width or gamma, but not both"),
    (lambda X, y: sb.SVM(weight="even").fit(X, y), "Give a number above 0, or balanced"),
    (lambda X, y: sb.SVM().fit(X, y, -np.ones(len(y))), "a weight of at least 0"),
    (lambda X, y: sb.Forest(trees=2.5).fit(X, y), "Give a whole number"),
    (lambda X, y: sb.SMOTE(rate=0.5).fit_resample(X, y), "Give a rate such as 300% or 1:2"),
    (lambda X, y: sb.SMOTE(positive="1").fit_resample(X, y), r"Give one of \[0, 1\]"),
    (lambda X, y: sb.SMOTE(categorical=[4]).fit_resample(X, y), "there is no column 4"),
    (lambda X, y: sb.SMOTE().fit_resample(X, np.arange(len(y)) % 101), "smote got 101 classes"),
    (lambda X, y: sb.SMOTE().fit_resample(pd.DataFrame(X).shift(), y), "NaN"),
    (lambda X, y: sb.sampler("smot"), 'there is no sampler "smot". Did you mean "smote"'),
    (lambda X, y: sb.sampler("svm"), "svm is a classifier, not a sampler"),
    (lambda X, y: sb.classifier("svm", gama=1), 'svm has no parameter "gama". Did you mean "gamma"')])
def test_a_refusal_is_a_value_error(attempt, sentence):
    with pytest.raises(ValueError, match=sentence):
        attempt(*blobs())


def test_a_users_plugin_is_found_as_the_program_finds_it_and_survives_pickling(monkeypatch):
    X, y = blobs()
    with pytest.raises(ValueError, match="there is no sampler"):
        sb.sampler("sdk1-midpoints")
    monkeypatch.setenv("SKEWBENCH_PLUGINS", str(BUILD / "tests/compat"))
    pipeline = make_pipeline(sb.sampler("sdk1-midpoints", random_state=0), sb.classifier("sdk1-centroids"))
    assert clone(pipeline).fit(X, y).score(X, y) > 0.8
    Path("all.pkl").write_bytes(pickle.dumps((pipeline, X, y)))
    monkeypatch.delenv("SKEWBENCH_PLUGINS")
    script = "import pickle; model, X, y = pickle.load(open('all.pkl', 'rb')); print(model.fit(X, y).score(X, y))"
    assert float(subprocess.check_output([sys.executable, "-c", script])) == pipeline.fit(X, y).score(X, y)


def test_a_model_that_cannot_be_saved_scores_but_says_why_it_cannot_be_pickled(unruly):
    X, y = blobs()
    model = sb.classifier("unruly").fit(X.copy(), y)
    assert model.decision_function(X).shape == y.shape
    with pytest.raises(TypeError, match="its plugin cannot save a model"):
        pickle.dumps(model)


def test_a_type_checker_knows_the_classes_and_their_parameters():
    pytest.importorskip("mypy")
    Path("use.py").write_text("import skewbench as sb\n"
                              "model: sb.Forest = sb.Forest(trees=5).fit([], [])\n"
                              "verdict: str = sb.compare('glass').verdict\n"
                              "sb.Forest(trees='many')\nsb.SMOTE(neighbours=3)\nsb.Forrest()\n")
    done = subprocess.run([sys.executable, "-m", "mypy", "--strict", "--ignore-missing-imports", "use.py"],
                          capture_output=True, text=True)
    assert [line.split(":")[1] for line in done.stdout.splitlines() if ": error:" in line] == ["4", "5", "6"], done


@pytest.mark.parametrize("rare", [0, 1])
def test_a_pipeline_has_one_positive_class_however_its_samplers_turn_the_balance(rare):
    X, y = blobs()
    pipeline = make_pipeline(sb.SMOTE(rate="2:1"), sb.ENN(), sb.Logistic()).fit(X, np.where(y == 1, rare, 1 - rare))
    assert [step.positive_ for _, step in pipeline.steps] == [rare] * 3


def test_a_sampler_serves_in_imbalanced_learns_bagging():
    X, y = blobs()
    bagging = BalancedBaggingClassifier(n_estimators=3, sampler=sb.SMOTE(), random_state=0).fit(X, y)
    assert (bagging.predict(X) == y).mean() > 0.85


def test_a_list_of_labels_hands_on_its_positive_class_and_a_tie_of_words_is_named():
    X, y = blobs()
    more_X, more_y = sb.SMOTE(random_state=0).fit_resample(X, ["fraud" if label else "ok" for label in y])
    assert sb.ENN().fit(more_X, more_y).positive_ == "fraud"
    with pytest.warns(sb.Notice, match='"ok" is taken as positive'):
        sb.SVM(weight=5).fit(more_X, list(more_y))


def test_decimals_are_numbers_to_a_sampler():
    X, y = blobs()
    frame = pd.DataFrame(X.round(3))
    exact = frame.apply(lambda column: column.map(lambda value: Decimal(str(value))))
    pd.testing.assert_frame_equal(*(sb.SMOTE(random_state=0).fit_resample(table, y)[0] for table in (frame, exact)))
