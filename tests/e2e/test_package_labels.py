"""The positive class and the weights, inside scikit-learn's wrappers and beside imbalanced-learn."""
import subprocess
import sys

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import EditedNearestNeighbours, RandomUnderSampler
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import BaggingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict, cross_val_score

from package import blobs, sb

WRAPPERS = {
    "bagging": lambda model, X, y, jobs: BaggingClassifier(model, 3, random_state=0, n_jobs=jobs).fit(X, y),
    "calibrated": lambda model, X, y, jobs: CalibratedClassifierCV(model, cv=2, n_jobs=jobs).fit(X, y),
    "calibrated once": lambda model, X, y, jobs: CalibratedClassifierCV(model, cv=2, ensemble=False).fit(X, y),
    "voting": lambda model, X, y, jobs: VotingClassifier([("a", model)], voting="soft").fit(X, y),
    "predict": lambda model, X, y, jobs: cross_val_predict(model, X, y, cv=2, method="predict_proba"),
}


def probabilities(wrapper, model, X, y, jobs=None):
    found = WRAPPERS[wrapper](model, X, y, jobs)
    return found if isinstance(found, np.ndarray) else found.predict_proba(X)


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("labels, positive", [([2, 1], 1), ([1, 2], 1), ([-1, 0], 0), (["ok", "fraud"], "fraud")])
def test_positive_is_the_users_own_label_inside_a_wrapper(wrapper, labels, positive):
    X, y = blobs()
    y = np.take(labels, y)
    ours = probabilities(wrapper, sb.Logistic(weight=8, positive=positive), X, y)
    code = positive if wrapper == "calibrated" else sorted(labels).index(positive)
    if wrapper != "calibrated once":  # which fits on both spellings, so that no class_weight is right
        theirs = probabilities(wrapper, LogisticRegression(class_weight={code: 8}, tol=1e-10), X, y)
        assert ours == pytest.approx(theirs, abs=1e-3)
    coded = (y == max(labels)).astype(int)
    plain = sb.Logistic(weight=8, positive=sorted(labels).index(positive))
    assert ours == pytest.approx(probabilities(wrapper, plain, X, coded), abs=1e-6)


def test_a_parallel_worker_is_right_or_raises():
    X, y = blobs()
    model = sb.Logistic(weight=8, positive=1)
    assert probabilities("bagging", model, X, 2 - y, 2) == pytest.approx(probabilities("bagging", model, X, 2 - y))
    assert list(cross_val_score(model, X, y, cv=2, n_jobs=2)) == list(cross_val_score(model, X, y, cv=2))
    assert list(cross_val_predict(model, X, y, cv=2, n_jobs=2)) == list(cross_val_predict(model, X, y, cv=2))
    with pytest.raises(ValueError, match="recoded"):
        cross_val_predict(model, X, 2 - y, cv=2, method="predict_proba", n_jobs=2)


def test_a_samplers_positive_class_passes_a_pipelines_memory_and_a_wrapper():
    X, y = blobs()
    y = np.where(y, "fraud", "ok")
    for _ in "computed", "remembered":
        pipeline = make_pipeline(sb.SMOTE(rate="500%", random_state=0), sb.Logistic(weight=3), memory="memory")
        assert pipeline.fit(X, y)[-1].positive_ == "fraud"
    bagged = make_pipeline(sb.SMOTE(rate="1:1"), BaggingClassifier(sb.Logistic(weight=3), 8)).fit(X, y)[-1]
    assert {bagged.classes_[model.positive_] for model in bagged.estimators_} == {"fraud"}
    assert pipeline.set_params(memory=None).fit(X, np.where(y == "ok", "fraud", "ok"))[-1].positive_ == "ok"
    with pytest.raises(ValueError, match="about equally common"):
        make_pipeline(SMOTE(), sb.Logistic(weight=3)).fit(X, y)


def test_balanced_weights_count_rows_by_their_sample_weight():
    X, y = blobs()
    times = np.random.default_rng(0).integers(1, 4, len(y)) + 2 * y
    weighted = sb.Logistic(weight="balanced").fit(X, y, sample_weight=times)
    repeated = sb.Logistic(weight="balanced").fit(X.repeat(times, axis=0), y.repeat(times))
    assert weighted.decision_function(X) == pytest.approx(repeated.decision_function(X), abs=1e-4)


@pytest.mark.parametrize("ours, theirs", [(sb.RandomOver, RandomOverSampler), (sb.RandomUnder, RandomUnderSampler),
                                          (sb.SMOTE, SMOTE)])
def test_a_samplers_attributes_are_those_of_imbalanced_learn(ours, theirs):
    X, y = blobs()
    ours, theirs = ours(rate="1:1"), theirs()
    (new_X, new_y), _ = ours.fit_resample(X, y), theirs.fit_resample(X, y)
    assert ours.sampling_strategy_ == theirs.sampling_strategy_
    rows = len(getattr(theirs, "sample_indices_", y))
    assert np.array_equal(X[ours.sample_indices_], new_X[:rows])
    assert np.array_equal(y[ours.sample_indices_], new_y[:rows])


def test_a_cleaners_strategy_is_that_of_imbalanced_learn():
    assert sb.ENN().fit(*blobs()).sampling_strategy_ == EditedNearestNeighbours().fit(*blobs()).sampling_strategy_


def test_running_out_of_memory_is_a_memory_error():
    script = """if True:
        import resource, numpy as np, skewbench as sb
        X, y = np.random.default_rng(0).normal(size=(3000, 100)), np.arange(3000) % 3 == 0
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
        try:
            sb.RandomOver(rate="1000000%").fit_resample(X, y)
        except MemoryError:
            print("MemoryError")"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "MemoryError\n", done.stderr
