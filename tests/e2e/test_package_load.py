"""sb.load, against `skewbench predict`."""
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from package import blobs, sb
from support import BUILD, SOURCE, skewbench

EXAMPLES = SOURCE / "docs/examples"


def predicted(model, file):
    skewbench("predict", model, file, "--raw", "-o", "predicted.csv")
    return pd.read_csv("predicted.csv", float_precision="round_trip")


def write_table(labels=(0, 1)):
    X, y = blobs()
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1].round(3), "site": np.where(X[:, 2] > 1, "north", "south"),
                          "y": np.array(labels)[y]})
    frame.to_csv("file.csv", index=False)
    return frame


def test_a_frame_with_gaps_and_new_categories_scores_as_its_file_does():
    skewbench("fit", EXAMPLES / "pumps.csv", "--classifier=beta-kernel", "--recall=0.9", "-o", "pumps.model")
    expected = predicted("pumps.model", EXAMPLES / "pumps-new.csv")
    frame = pd.read_csv(EXAMPLES / "pumps-new.csv", sep=";", decimal=",").set_axis([9, 7, 5, 3])
    model = sb.load(Path("pumps.model"))
    with pytest.warns(sb.Notice) as notices:
        assert list(model.decision_function(frame)) == list(expected["score"])
        assert list(model.predict(frame[frame.columns[::-1]])) == list(expected["predicted"])
        assert model.predict_proba(frame)[:, 1] == pytest.approx(expected["probability"].to_numpy())
        assert model.outputs(frame)["upper"].to_dict() == dict(zip(frame.index, expected["upper"]))
    assert any('a new category in 1 row, first "airport"' in str(notice.message) for notice in notices)
    assert list(model.classes_) == ["no", "yes"] and model.predict_proba(frame[:0]).shape == (0, 2)


def test_a_pickle_of_a_model_needs_no_file():
    frame = write_table()
    skewbench("fit", "file.csv", "--classifier=forest:calibrate=sigmoid", "-o", "a.model")
    expected, model = predicted("a.model", "file.csv"), sb.load("a.model")
    Path("a.model").unlink()
    assert list(pickle.loads(pickle.dumps(model)).predict_proba(frame)[:, 1]) == list(expected["probability"])


@pytest.mark.parametrize("labels", [(0, 1), (1, 0), (False, True), ("ok", "1")])
def test_labels_come_back_as_they_were_and_in_scikit_learns_order(labels):
    frame = write_table(labels)
    skewbench("fit", "file.csv", "--classifier=forest:bags=2", "-o", "a.model")
    model = sb.load("a.model", n_jobs=2)
    assert repr(model.classes_.tolist()) == repr(sorted(labels)) and model.positive_ == labels[1]
    assert (model.predict(frame) == frame["y"]).mean() > 0.9
    assert roc_auc_score(frame["y"], model.predict_proba(frame)[:, 1]) > 0.9
    assert roc_auc_score(frame["y"], model.decision_function(frame)) > 0.9
    assert list(model.feature_names_in_) == ["a", "b", "site"]


def test_one_row_many_blocks_and_an_array_score_alike():
    frame = write_table()
    skewbench("fit", "file.csv", "--classifier=logistic", "-o", "a.model")
    model, expected = sb.load("a.model"), predicted("a.model", "file.csv")["score"].to_numpy()
    assert [model.decision_function(frame[i:i + 1])[0] for i in range(20)] == pytest.approx(expected[:20], rel=1e-12)
    rows = np.arange(400_000) % len(frame)
    assert np.allclose(model.decision_function(frame.iloc[rows]), expected[rows], rtol=1e-12)
    with pytest.warns(sb.Notice, match="matched by position"):
        assert model.decision_function(frame.to_numpy()[:, :3]) == pytest.approx(expected)


def test_shifted_probabilities_come_with_a_warning():
    frame = write_table()
    skewbench("fit", "file.csv", "--sampler=smote", "--classifier=logistic:calibrate=none", "-o", "a.model")
    with pytest.warns(sb.Notice, match="not risks"):
        found = sb.load("a.model").predict_proba(frame)[:, 1]
    assert found == pytest.approx(expit(predicted("a.model", "file.csv")["score"].to_numpy()))


def test_probabilities_are_the_calibrated_ones_and_a_margin_has_none():
    frame = write_table()
    skewbench("fit", "file.csv", "--classifier=svm:calibrate=isotonic", "-o", "a.model")
    assert list(sb.load("a.model").predict_proba(frame)[:, 1]) == list(predicted("a.model", "file.csv")["probability"])
    skewbench("fit", "file.csv", "--classifier=svm:calibrate=none", "-o", "a.model")
    with pytest.raises(ValueError, match="svm:calibrate=sigmoid"):
        sb.load("a.model").predict_proba(frame)


@pytest.mark.filterwarnings("ignore::skewbench.Notice")
def test_released_models_give_their_scores():
    kept = SOURCE / "tests/compat/models"
    for file in kept.glob("*.model"):
        own = {"format": "format-2-rows.csv", "classes": "classes-rows.csv"}.get(file.stem.partition("-")[0])
        rows = pd.read_csv(kept / own) if own else pd.read_csv(kept / "rows.csv", sep=";", decimal=",")
        expected = pd.read_csv(file.with_suffix(".csv")).filter(regex="^score").to_numpy().squeeze()
        assert sb.load(file).decision_function(rows) == pytest.approx(expected, rel=1e-4, abs=1e-5), file


def test_refusals_are_value_errors(monkeypatch):
    frame = write_table()
    monkeypatch.setenv("SKEWBENCH_PLUGINS", str(BUILD / "tests/compat"))
    skewbench("fit", "file.csv", "--classifier=v1-means", "-o", "a.model")
    model = sb.load("a.model")
    for attempt, sentence in [(lambda: model.predict(frame.drop(columns="b")), '"b"'),
                              (lambda: model.predict(frame.assign(a="high")), 'column "a": "high"'),
                              (lambda: sb.load("file.csv"), "file.csv: "), (lambda: sb.load("absent"), "absent: ")]:
        with pytest.raises(ValueError, match=sentence):
            attempt()
    monkeypatch.delenv("SKEWBENCH_PLUGINS")
    with pytest.raises(ValueError, match="Add its folder to SKEWBENCH_PLUGINS"):
        sb.load("a.model")


def test_signed_labels_are_numbers_and_single_precision_is_read_as_its_decimals():
    frame = write_table(("-1", "+1"))
    skewbench("fit", "file.csv", "--classifier=logistic", "-o", "a.model")
    model = sb.load("a.model")
    assert model.classes_.tolist() == [-1, 1]
    assert list(model.decision_function(frame.astype({"b": "float32"}))) == list(model.decision_function(frame))
