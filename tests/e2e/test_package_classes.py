"""The estimators with more than two classes, with gaps and categories, and under Ctrl-C."""
import os
import pickle
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.svm import SVC

from package import CLASSIFIERS, SAMPLERS, blobs, sb

pytestmark = pytest.mark.filterwarnings("ignore::skewbench.Notice")


def three(sizes=(90, 30, 15), seed=0):
    draw = np.random.default_rng(seed)
    codes = draw.permutation(np.repeat(range(len(sizes)), sizes))
    return draw.normal(size=(len(codes), 4)) + 2.5 * np.eye(4)[codes], np.array(["oak", "ash", "yew", "elm"])[codes]


def test_logistic_regression_is_multinomial():
    X, y = three()
    theirs = LogisticRegression(tol=1e-10, max_iter=1000, class_weight={"oak": 1, "ash": 3, "yew": 6}).fit(X, y)
    ours = sb.Logistic(weight="balanced").fit(X, y)
    assert list(ours.classes_) == list(theirs.classes_) and ours.positive_ is None
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-4)


@pytest.mark.parametrize("decompose, wrapper", [(None, OneVsRestClassifier), ("ovo", OneVsOneClassifier)])
def test_a_two_class_method_is_decomposed_as_by_scikit_learn(decompose, wrapper):
    X, y = three()
    ours = pickle.loads(pickle.dumps(sb.SVM(gamma=0.2, decompose=decompose).fit(X, y)))
    assert ours.decision_function(X) == pytest.approx(wrapper(SVC(gamma=0.2)).fit(X, y).decision_function(X), abs=0.02)


@pytest.mark.parametrize("made", SAMPLERS, ids=lambda made: made.__name__)
def test_a_sampler_keeps_every_class_however_small(made):
    X, y = three((90, 30, 15, 2))
    new_X, new_y = made(random_state=0).fit_resample(X, y)
    assert set(new_y) == set(y) and len(new_X) == len(new_y)


def test_new_rows_get_their_own_class():
    X, y = three()
    new_X, new_y = sb.SMOTE(random_state=0).fit_resample(X, y)
    for name in "ash", "yew":
        rows = new_X[new_y == name]
        assert len(rows) == 90 and (rows >= X[y == name].min(axis=0)).all() and (rows <= X[y == name].max(axis=0)).all()


@pytest.mark.parametrize("keywords, cause", [
    ({"positive": "ash"}, "positive needs two"), ({"weight": 3}, "weight needs"), ({"decompose": "all"}, "ovr or ovo")])
def test_what_needs_two_classes_is_refused_by_name(keywords, cause):
    with pytest.raises(ValueError, match=cause):
        sb.SVM(**keywords).fit(*three())


def messy(seed):
    """Only the gaps of one column and the levels of another tell the classes apart."""
    draw = np.random.default_rng(seed)
    town, lacks = draw.choice(["a", "b", "c", "d", None], 600), draw.random(600) < 0.15
    frame = pd.DataFrame({"income": np.where(lacks, np.nan, draw.normal(size=600)), "town": town,
                          "size": pd.Categorical(draw.choice([3, 1, 2], 600)), "flag": draw.random(600) < 0.5})
    return frame, lacks | (town == "c")


@pytest.mark.parametrize("rounds", [None, 30])
def test_boosted_trees_take_gaps_and_categories(rounds):
    model = pickle.loads(pickle.dumps(sb.BoostedTrees(rounds=rounds, random_state=0).fit(*messy(0))))
    frame, y = messy(1)
    scores = model.decision_function(frame)
    assert roc_auc_score(y, scores) > 0.99
    reordered = frame.assign(town=pd.Categorical(frame["town"], ["d", "c", "b", "a", "new"]))
    assert np.array_equal(model.decision_function(reordered), scores)
    assert not model.predict(frame.head(1).assign(town="new", income=0.0))[0]
    with pytest.raises(ValueError, match='Column "town" has none of the values'):
        model.predict(frame.assign(town=frame["town"].str.upper()))


@pytest.mark.parametrize("made", [*CLASSIFIERS[:3], sb.SMOTE], ids=lambda made: made.__name__)
def test_a_call_gives_the_same_in_another_process_as_in_this_one(made, monkeypatch):
    X, y = blobs()
    monkeypatch.setattr(sb._estimator, "QUICK_CELLS", {})
    monkeypatch.setattr(sb._estimator, "QUICK_SECONDS", np.inf)
    first, second = made(random_state=0), made(random_state=0)
    results = [each.fit_resample(X, y)[0] if made is sb.SMOTE else each.fit(X, y).decision_function(X)
               for each in (first, second)]
    assert np.array_equal(*results) and first.facts_ == second.facts_


def test_ctrl_c_stops_a_fit_that_would_take_hours():
    code = ("import skewbench as sb, numpy as np\n"
            "X, y = np.eye(4), [0, 0, 1, 1]\n"
            "model = sb.Forest(trees=100000)\n"
            "try:\n"
            "    print(flush=True) or model.fit(np.random.rand(20000, 9), np.arange(20000) % 2)\n"
            "except KeyboardInterrupt:\n"
            "    print(sb.KNN(k=1).fit(X, y).predict(X))")
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as python:
        python.stdout.readline()
        children = f"/proc/{python.pid}/task/{python.pid}/children"
        while not (fitting := open(children).read().split()):
            assert python.poll() is None
        python.send_signal(signal.SIGINT)
        assert python.communicate(timeout=60)[0] == "[0 0 1 1]\n"
    assert not os.path.exists(f"/proc/{fitting[0]}")
