"""The bridge against scikit-learn itself: each estimator is fitted again here, on the folds that the study used."""
import json
import os
import runpy
import sqlite3
from pathlib import Path

import numpy as np
import pytest
from sklearn import metrics, model_selection

from support import read_csv, skewbench, write_blobs

THRESHOLD_WRAPPERS = pytest.mark.skipif(not hasattr(model_selection, "FixedThresholdClassifier"),
                                        reason="this scikit-learn is older than 1.5")

MODELS = '''
import numpy as np
from imblearn import ensemble as balanced, over_sampling, pipeline as chain, under_sampling
from sklearn import ensemble, linear_model, model_selection, naive_bayes, neighbors, preprocessing, svm, tree
from sklearn.pipeline import make_pipeline

Logistic, Scaler = linear_model.LogisticRegression, preprocessing.MinMaxScaler

class Wary(Logistic):
    def predict(self, X):
        return (self.predict_proba(X)[:, 1] >= 0.1).astype(int)

class Passes(Logistic):
    def fit(self, X, y, **options):
        return super().fit(X, y, **options)

class Drops(Logistic):
    def fit(self, X, y, **options):
        return super().fit(X, y)

class Stub(Logistic):
    def predict(self, X):
        raise NotImplementedError

def vote(*voters):
    return ensemble.VotingClassifier([(f"v{i}", voter) for i, voter in enumerate(voters)], voting="soft")
'''


@pytest.fixture(autouse=True)
def blobs(isolated):
    write_blobs("blobs.csv", positives=30, negatives=90, distance=1)


def write_models(**expressions):
    Path("models.py").write_text(MODELS + "".join(f"def {name}(): return {text}\n"
                                                  for name, text in expressions.items()))


def run(*options, status=0):
    return skewbench("run", "blobs.csv", "--folds", 2, "--repeats", 1, "-j", 1, "--scale", "none", "-o", "out",
                     *options, status=status)


def compare(*options, weight=1, **expressions):
    """For each classifier and fold: its name, the study's scores and decisions, and the same fit made here."""
    write_models(**expressions)
    run(*options, *(f"--classifier={name}:python=models.py:{name},weight={weight}" for name in expressions))
    skewbench("report", "out", "--scores", "scores.csv")
    table = read_csv("blobs.csv")
    x = np.array([[float(row[f"x{j}"]) for j in (1, 2, 3)] for row in table])
    y = np.array([row["class"] == "yes" for row in table], int)
    makers = runpy.run_path("models.py")
    for name in expressions:
        for fold in "12":
            rows = [row for row in read_csv("scores.csv") if (row["method"], row["fold"]) == (name, fold)]
            test = [int(row["row"]) - 1 for row in rows]
            train = np.setdiff1d(np.arange(len(y)), test)
            yield Fold(name, fold, rows, makers[name](), x[train], y[train], x[test], y[test])


class Fold:
    def __init__(self, name, number, rows, model, *data):
        self.name, self.model = name, model
        self.x, self.y, self.test_x, self.test_y = data
        self.scores = np.array([float(row["score"]) for row in rows])
        self.predicted = [int(row["predicted"]) for row in rows]
        self.cell = next(row for row in read_csv("out/folds.csv") if (row["method"], row["fold"]) == (name, number))

    def fitted(self, **options):
        return self.model.fit(self.x, self.y, **options)

    def probabilities(self):
        return 1 / (1 + np.exp(-self.scores))


def check_decisions(**expressions):
    for fold in compare(**expressions):
        assert fold.predicted == list(fold.fitted().predict(fold.test_x)), fold.name
        assert fold.predicted != list(fold.scores > 0), fold.name


def test_a_class_with_its_own_predict_decides_by_it():
    check_decisions(wary="Wary()", piped="make_pipeline(Scaler(), Wary())",
                    searched="model_selection.GridSearchCV(Wary(), {'C': [1, 2]}, cv=2)",
                    platt="svm.SVC(probability=True, class_weight='balanced', random_state=0)")


@THRESHOLD_WRAPPERS
def test_a_threshold_wrapper_decides_at_its_threshold():
    check_decisions(
        fixed="model_selection.FixedThresholdClassifier(Logistic(), threshold=0.1)",
        tied="model_selection.FixedThresholdClassifier(neighbors.KNeighborsClassifier(5), threshold=0.2)",
        margin="model_selection.FixedThresholdClassifier(svm.SVC(), threshold=-0.8)",
        never="model_selection.FixedThresholdClassifier(Logistic(), threshold=0.99999)",
        tuned="make_pipeline(Scaler(), model_selection.TunedThresholdClassifierCV(Logistic(C=10), cv=2))")


def test_an_entrys_threshold_overrides_the_estimators_and_predict_may_be_a_stub():
    write_models()
    run("--classifier", "given:python=models.Wary,threshold=1", "--classifier", "stub:python=models.Stub")
    thresholds = {(row["method"], float(row["threshold"])) for row in read_csv("out/folds.csv")}
    assert thresholds == {("given", 1), ("stub", 0)}


def test_outlier_detectors_score_outliers_as_positive():
    for fold in compare(forest="ensemble.IsolationForest(n_estimators=10, random_state=0)",
                        piped="make_pipeline(Scaler(), svm.OneClassSVM())",
                        local="neighbors.LocalOutlierFactor(novelty=True)"):
        model = fold.fitted()
        assert fold.scores == pytest.approx(-model.decision_function(fold.test_x)), fold.name
        assert fold.predicted == list(model.predict(fold.test_x) == -1), fold.name


def test_calibration_keeps_an_estimators_own_threshold():
    write_models(wary="Wary()")
    run("--classifier", "a:python=models.py:wary", "--classifier", "b:python=models.py:wary,calibrate=sigmoid")
    a, b = ([(row["tp"], row["fp"]) for row in read_csv("out/folds.csv") if row["method"] == name] for name in "ab")
    assert a and a == b


def test_scores_are_the_finite_log_odds_of_predict_proba():
    for fold in compare("--metrics", "auc,brier,log_loss", logistic="Logistic()",
                        cart="tree.DecisionTreeClassifier(random_state=0)",
                        platt="svm.SVC(probability=True, random_state=0)", wary="Wary()",
                        bagged="ensemble.BaggingClassifier(Logistic(), 3, random_state=0)",
                        stack="ensemble.StackingClassifier([('a', naive_bayes.GaussianNB())], cv=2)"):
        chance = fold.fitted().predict_proba(fold.test_x)[:, 1]
        assert fold.probabilities() == pytest.approx(chance, abs=1e-6), fold.name
        assert np.abs(fold.scores).max() < 38, fold.name
        assert float(fold.cell["brier"]) == pytest.approx(metrics.brier_score_loss(fold.test_y, chance), abs=1e-6)
        assert np.isfinite(float(fold.cell["log_loss"]))
    assert "calibrate" in run("--metrics", "brier", "--classifier", "python=sklearn.svm.SVC", status=2).stderr


def test_rows_whose_probabilities_round_to_0_or_1_keep_the_order_of_their_margins():
    rounded = {"huber": 0, "sure": 0}
    for fold in compare(huber="linear_model.SGDClassifier(loss='modified_huber', random_state=0)",
                        sure="linear_model.SGDClassifier(loss='log_loss', random_state=0)"):
        model = fold.fitted()
        rounded[fold.name] += np.sum(model.predict_proba(fold.test_x)[:, 1] == 1)
        assert list(np.argsort(fold.scores)) == list(np.argsort(model.decision_function(fold.test_x))), fold.name
    assert rounded["huber"] > 1 and rounded["sure"] > 0


def test_the_results_name_each_class_and_say_what_it_does():
    write_models(piped="chain.make_pipeline(over_sampling.SMOTE(), svm.SVC())")
    run("--classifier", "svc:python=sklearn.svm.SVC", "--classifier", "piped:python=models.py:piped",
        "--classifier", "wary:python=models.py:Wary", "--classifier", "rus:python=imblearn.ensemble.RUSBoostClassifier")
    outline = json.loads(sqlite3.connect("out/results.db").execute("SELECT outline FROM study").fetchone()[0])
    parts = [method["classifier"] for method in outline["methods"]]
    assert [(part["wraps"], part["log_odds"], part["resamples"]) for part in parts] == [
        ("sklearn.svm.SVC", False, False), ("imblearn.pipeline.Pipeline", False, True), ("models.Wary", True, False),
        ("imblearn.ensemble.RUSBoostClassifier", True, True)]


def test_weights_reach_a_fit_that_takes_them_among_its_keywords():
    for fold in compare(weight=3, passes="Passes()", votes="vote(Logistic(), naive_bayes.GaussianNB())",
                        search="model_selection.GridSearchCV(Logistic(), {'C': [2]}, cv=2)",
                        deep="model_selection.GridSearchCV(make_pipeline(Scaler(), Logistic()), {}, cv=2)"):
        keyword = "logisticregression__sample_weight" if fold.name == "deep" else "sample_weight"
        model = fold.fitted(**{keyword: 1.0 + 2 * fold.y})
        assert fold.probabilities() == pytest.approx(model.predict_proba(fold.test_x)[:, 1], abs=1e-6), fold.name


@THRESHOLD_WRAPPERS
def test_weights_reach_a_fit_that_takes_them_by_routing():
    inner = "make_pipeline(preprocessing.StandardScaler(), Logistic())"
    for fold in compare(weight=3, fixed=f"model_selection.FixedThresholdClassifier({inner})", votes=f"vote({inner})",
                        tuned=f"model_selection.TunedThresholdClassifierCV({inner}, cv=2)"):
        model = eval(inner, runpy.run_path("models.py"))
        model.fit(fold.x, fold.y, logisticregression__sample_weight=1.0 + 2 * fold.y)
        assert fold.probabilities() == pytest.approx(model.predict_proba(fold.test_x)[:, 1], abs=1e-6), fold.name


@pytest.mark.parametrize("model", ["Drops()", "model_selection.GridSearchCV(neighbors.KNeighborsClassifier(), {})"])
def test_weights_that_would_be_lost_are_refused(model):
    write_models(mine=model)
    assert "takes no weights" in run("--classifier", "python=models.mine,weight=2", status=2).stderr


@pytest.mark.parametrize("steps", ["Scaler(), over_sampling.SMOTE()",
                                   "over_sampling.SMOTE(), make_pipeline(Scaler()), under_sampling.TomekLinks()"])
def test_a_sampler_pipeline_that_transforms_features_is_refused(steps):
    write_models(mine=f"chain.make_pipeline({steps})")
    assert "transforms the features with MinMaxScaler" in run("--sampler", "python=models.mine", status=2).stderr


def test_a_pipeline_of_samplers_is_no_transform():
    write_models(mine="chain.make_pipeline(over_sampling.SMOTE(), 'passthrough', under_sampling.TomekLinks())")
    run("--sampler", "python=models.mine", "--classifier", "knn")


def test_nested_objects_get_seeds_of_their_own_unless_they_take_none():
    Path("seeds.py").write_text("""from sklearn.linear_model import LogisticRegression
class Seeds:
    def __init__(self, parts, random_state=None):
        self.seeds = [random_state, *(part.random_state for part in parts)]
    def fit(self, X, y):
        print(self.seeds, file=open("seeds", "w"))
    def decision_function(self, X):
        return X[:, 0]
""")
    parts = [{"python": "sklearn.model_selection.StratifiedKFold"},
             {"python": "sklearn.tree.ExtraTreeClassifier", "random_state": 7},
             {"python": "sklearn.model_selection.StratifiedKFold", "shuffle": True},
             {"python": "sklearn.model_selection.ShuffleSplit"},
             {"python": "sklearn.tree.ExtraTreeClassifier"}, {"python": "sklearn.tree.ExtraTreeClassifier"}]
    run("--classifier", f"python=seeds.py,parts={json.dumps(parts, separators=(',', ':'))}")
    own, in_order, given, *others = eval(Path("seeds").read_text())
    assert (in_order, given) == (None, 7)
    assert len({own, *others} - {None}) == 5


def test_n_jobs_starts_no_pool_and_leaves_nothing_in_shared_memory():
    Path("jobs.py").write_text("""import os, threading
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
class Inner(LogisticRegression):
    def fit(self, X, y):
        print(os.getpid(), threading.get_ident(), file=open("places", "a"))
        return super().fit(X, y)
def search():
    return GridSearchCV(Inner(), {"C": [1, 2]}, cv=2, n_jobs=2)
""")
    run("--classifier", "python=jobs.search")
    (place,) = set(Path("places").read_text().splitlines())
    assert not [name for name in os.listdir("/dev/shm") if place.split()[0] in name]
