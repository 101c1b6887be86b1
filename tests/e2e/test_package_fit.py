"""skewbench.fit, Result.fit, and their model among scikit-learn's tools."""
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.metrics import get_scorer, roc_auc_score
from sklearn.model_selection import cross_val_score

from package import sb
from support import skewbench

pytestmark = pytest.mark.filterwarnings("ignore::skewbench.Notice")


def loans(seed=0, rows=400, cuts=(1.2,), names=("paid", "lost")):
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame({"debt": draw.normal(size=rows), "noise": draw.normal(size=rows),
                          "town": draw.choice(["Ayr", "Bath", "Cork"], rows)}, index=range(1000, 1000 + rows))
    risk = frame["debt"] + (frame["town"] == "Cork") + 0.7 * draw.normal(size=rows)
    return frame.assign(outcome=np.array(names)[np.digitize(risk, cuts)])


@pytest.fixture(scope="module")
def model():
    return sb.fit(loans(), target="outcome", tune_metric="recall@20%", quiet=True)


def test_fit_gives_the_model_that_the_command_gives(model, tmp_path):
    loans().to_csv(tmp_path / "loans.csv", index=False)
    skewbench("fit", tmp_path / "loans.csv", "--target", "outcome", "--tune-metric", "recall@20%",
              "-o", tmp_path / "theirs")
    model.save(tmp_path / "ours")
    ours, theirs = sb.load(tmp_path / "ours"), sb.load(tmp_path / "theirs")
    assert np.array_equal(ours.predict_proba(loans(1)), theirs.predict_proba(loans(1)))
    assert ours.threshold_ == theirs.threshold_ == model.threshold_
    with pytest.raises(FileExistsError):
        model.save(tmp_path / "loans.csv")


@pytest.mark.filterwarnings("error::skewbench.Notice")
def test_only_a_finding_is_a_warning_and_a_doubt_names_the_frame(model):
    model.reasons(loans(1))
    model.evaluate(loans(1))
    with pytest.warns(sb.Notice, match="^X: .*Derby"):
        model.reasons(loans(1, rows=1).assign(town="Derby"))
    with pytest.raises(ValueError, match='^data: Column "copy"'):
        sb.fit(loans().assign(copy=loans()["outcome"]), target="outcome")


def test_shuffling_columns_repeats_no_notice(model):
    X = loans(1)
    X.iloc[0, 0] = np.nan
    with pytest.warns(sb.Notice, match='^X: Column "debt"') as notices:
        permutation_importance(model, X, X.pop("outcome"), scoring="roc_auc", n_repeats=2)
    assert len(notices) == 1


def test_a_result_suggests_a_call_and_knows_the_labels_name():
    X = loans()
    result = sb.compare(X, X.pop("outcome"), classifiers="logistic:weight=balanced", repeats=1, quiet=True)
    assert 'column "outcome"' in result.verdict
    assert eval(repr(result).splitlines()[-1], {"result": result}).threshold_ == 0


def test_an_estimator_names_the_column_that_it_cannot_take():
    X = loans()
    y = X.pop("outcome")
    with pytest.raises(ValueError, match='"town" is not numeric'):
        sb.Forest().fit(X, y)
    for fit in sb.Forest().fit, sb.SMOTE().fit_resample:
        with pytest.raises(ValueError, match='"noise" contains NaN'):
            fit(X.assign(noise=np.nan), y)


def test_scikit_learn_takes_the_model(model):
    X = loans(1)
    y = X.pop("outcome")
    assert get_scorer("roc_auc")(model, X, y) == roc_auc_score(y == "lost", model.predict_proba(X)[:, 0]) > 0.8
    assert model.score(X, y) == np.mean(model.predict(X) == y)
    debt, noise, town = permutation_importance(model, X, y, scoring="neg_log_loss", random_state=0).importances_mean
    assert debt > town > noise
    paid = partial_dependence(model, X, ["debt"], grid_resolution=5)["average"][0]
    assert paid[0] > paid[-1] + 0.5
    with pytest.raises(TypeError, match="already fitted"):
        model.fit(X, y)
    with pytest.raises((TypeError, ValueError)):
        cross_val_score(model, X, y)


def test_effects_reasons_and_evaluate_take_frames(model):
    later = loans(1)
    effects = model.effects(later)
    assert list(effects) == ["base", "effect_debt", "effect_noise", "effect_town"]
    assert effects.index.equals(later.index)
    assert effects.sum(axis=1).to_numpy() == pytest.approx(-model.decision_function(later), abs=1e-6)
    assert model.reasons(later.nlargest(1, "debt"), 1).iloc[0, 0] == "debt"

    judged = model.evaluate(later.drop(columns="outcome"), later["outcome"], by="town", metrics=["auc"])
    whole = judged.metrics.query("segment == 'all' and metric == 'auc'")["value"].item()
    assert whole == pytest.approx(roc_auc_score(later["outcome"], model.decision_function(later)))
    assert set(judged.drift["feature"]) == {"debt", "noise", "town", "score"}


def test_export_writes_an_input_for_each_column(model, tmp_path):
    onnx = pytest.importorskip("onnx")
    model.export(tmp_path / "loans.onnx")
    assert [column.name for column in onnx.load(str(tmp_path / "loans.onnx")).graph.input] == ["debt", "noise", "town"]


@pytest.mark.parametrize("names", [(2, 10, 7), ("2", "10", "7"), (" b", " a", "c ")])
def test_more_classes_keep_their_type_and_order(names):
    X = loans(cuts=(0.5, 1.8), names=names)
    y = X.pop("outcome")
    fitted = pickle.loads(pickle.dumps(sb.fit(X, y, multiclass=True, classifier=sb.Logistic(), quiet=True)))
    assert list(fitted.classes_) == sorted(names) and fitted.score(X, y) > 0.55
    assert roc_auc_score(y, fitted.predict_proba(X), multi_class="ovo") > 0.8


def test_a_result_fits_its_own_best_method_after_a_later_comparison():
    flags = {"target": "outcome", "folds": 3, "repeats": 1, "quiet": True}
    first = sb.compare(loans(), classifiers=["logistic"], **flags)
    at_once = first.fit(quiet=True)
    second = sb.compare(loans(5, cuts=(0.5, 1.8), names=list("abc")), classifiers=["logistic", "knn"], multiclass=True,
                        weights=np.tile([1, 2], 200), **flags)
    with pytest.raises(ValueError, match="no method"):
        first.fit("typo")
    assert np.array_equal(first.fit(quiet=True).predict_proba(loans(1)), at_once.predict_proba(loans(1)))
    assert list(second.fit("knn", quiet=True).classes_) == ["a", "b", "c"] == sorted(set(second.classes["class"]))


def test_a_result_whose_folder_has_moved_on_is_refused(tmp_path):
    first, _ = (sb.compare(loans(seed), target="outcome", classifiers=["logistic"], out=tmp_path, quiet=True)
                for seed in (0, 1))
    with pytest.raises(ValueError, match="no longer holds this comparison"):
        first.fit()
