"""What fit and update give with no further flags, judged on new rows whose true risks are known."""
import csv
import hashlib
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from support import BUILD, SOURCE, skewbench


def draw(rows, strength=1.5, seed=1):
    """About 4% are positive."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 3)).round(4)
    risks = 1 / (1 + np.exp(3.2 + strength ** 2 / 3 - strength * x @ [0.8, 0.6, 0]))
    return x, (random.random(rows) < risks).astype(int), risks


def write(path, x, y, _risks=None):
    np.savetxt(path, np.c_[x, y], delimiter=",", header="a,b,c,y", comments="", fmt="%g")
    return path


def predict(model, path="new.csv"):
    rows = list(csv.DictReader(io.StringIO(skewbench("predict", model, path).stdout)))
    return {name: np.array([float(row[name]) for row in rows]) for name in rows[0]}


def facts(model):
    return json.loads(skewbench("inspect", model, "--json").stdout)


@pytest.mark.parametrize("method", [
    "", "--classifier beta-kernel", "--classifier tree", "--classifier knn", "--classifier logistic:weight=balanced",
    "--sampler smote --classifier logistic", "--sampler random-under --classifier logistic:bags=3"])
def test_probabilities_have_the_true_mean_and_beat_a_constant(method):
    x, y, risks = draw(4000, seed=2)
    skewbench("fit", write("a.csv", *draw(3000)), *method.split(), "-o", "m")
    found = predict("m", write("new.csv", x, y))["probability"]
    assert found.mean() == pytest.approx(risks.mean(), abs=0.01)
    assert np.mean((found - risks) ** 2) < risks.var()
    assert method or facts("m")["classifier"] == "boosted-trees"


def test_true_log_odds_are_left_alone_and_both_defaults_can_be_turned_off():
    write("new.csv", *draw(2000))
    for spec in "logistic", "logistic:threshold=0,calibrate=none":
        skewbench("fit", "new.csv", "--classifier", spec, "-o", "m")
        found = predict("m")
        assert found["probability"] == pytest.approx(1 / (1 + np.exp(-found["score"])))
        assert (facts("m")["threshold"] == 0) == ("threshold" in spec)
    for shifted in "--sampler smote --classifier logistic", "--classifier beta-kernel":
        skewbench("fit", "new.csv", *f"{shifted}:calibrate=none".split(), "-o", "m")
        assert "probability" not in predict("m")


@pytest.mark.parametrize("classifier", ["boosted-trees", "logistic", "adaboost"])
def test_on_a_weak_signal_positives_are_found_and_a_budget_is_kept(classifier):
    x, y, _ = draw(6000, 0.5, seed=2)
    flags = ["fit", write("a.csv", *draw(3000, 0.5)), "--classifier", classifier, "-o", "m"]
    skewbench(*flags)
    called = predict("m", write("new.csv", x, y))["predicted"]
    assert called[y == 1].mean() > max(0.3, called[y == 0].mean())
    skewbench(*flags, "--tune-metric", "precision@5%")
    assert predict("m")["predicted"].mean() == pytest.approx(0.05, abs=0.02)


def test_scarce_positives_fit_or_stop_with_a_way_out_that_works():
    x, _, _ = draw(40)
    write("new.csv", x, x[:, 0] >= np.sort(x[:, 0])[-2])
    skewbench("fit", "new.csv", "--classifier", "logistic", "-o", "m")
    assert predict("m")["predicted"][np.argmax(x[:, 0])] == 1
    flags = ["fit", write("a.csv", *draw(400)), "--tune-metric", "precision@1%", "-o", "m", "--classifier"]
    assert "threshold=0,calibrate=none" in skewbench(*flags, "knn:k=1", status=2).stderr
    skewbench(*flags, "knn:k=1,threshold=0,calibrate=none")


def test_a_result_folder_gives_its_best_method_with_its_data_flags_and_budget():
    x, y, _ = draw(4000, seed=2)
    write("a.csv", *draw(3000))
    write("new.csv", x, y)
    shared = ["--drop", "c", "--seed", 7, "--scale", "minmax"]
    skewbench("run", "a.csv", *shared, "--classifier", "tree", "--classifier", "logistic:threshold=0",
              "--repeats", 1, "--metrics", "auc,precision@30", "--tune-metric", "auc", "-o", "out")
    skewbench("fit", "out", "-o", "best")
    skewbench("fit", "a.csv", *shared, "--classifier", "logistic", "--tune-metric", "precision@5%", "-o", "direct")
    assert skewbench("predict", "best", "new.csv").stdout == skewbench("predict", "direct", "new.csv").stdout
    assert predict("best")["predicted"].mean() == pytest.approx(30 / 600, abs=0.015)
    skewbench("fit", "out", "--method", "tree", "--tune-metric", "f1", "-o", "named")
    assert (facts("named")["classifier"], facts("named")["tuned_for"]) == ("tree", "f1")
    skewbench("fit", "out", "--threshold", 0, "-o", "as-measured")
    assert facts("as-measured")["threshold"] == 0 != facts("best")["threshold"]
    assert '"tree"' in skewbench("fit", "out", "--method", "tre", "-o", "m", status=2).stderr
    write("a.csv", *draw(3000, seed=3))
    assert "has changed" in skewbench("fit", "out", "-o", "m", status=2).stderr


def test_changed_data_is_refused_also_beside_a_changed_method(monkeypatch):
    plugins = shutil.copytree(BUILD / "tests/plugins/raw", Path("plugins").resolve())
    monkeypatch.setenv("SKEWBENCH_PLUGINS", str(plugins))
    skewbench("run", write("a.csv", *draw(400)), "--classifier", "raw-spy", "--folds", 2, "--repeats", 1, "-o", "out")
    library, = plugins.glob("*.so")
    library.write_bytes(library.read_bytes() + b"rebuilt")
    assert "another version of the method" in skewbench("fit", "out", "-o", "m").stderr
    write("a.csv", *draw(400, seed=3))
    assert "has changed since the study" in skewbench("fit", "out", "-o", "m", status=2).stderr


def test_one_of_several_data_sets_must_be_named():
    skewbench("run", "glass", "haberman", "--classifier", "logistic", "--repeats", 1, "-o", "out")
    assert "--dataset glass" in skewbench("fit", "out", "-o", "m", status=2).stderr
    skewbench("fit", "out", "--dataset", "haberman", "--method", "logistic", "-o", "m")
    assert facts("m")["rows"] == 306


def test_after_updates_in_any_batches_the_threshold_and_the_probabilities_hold():
    x, y, _ = draw(6000)
    new_x, new_y, risks = draw(6000, seed=2)
    skewbench("fit", write("a.csv", x[:600], y[:600]), "--classifier", "beta-kernel:width=0.25", "--tune-metric",
              "tpr@2%", "-o", "m")
    x, y = x[600:], y[600:]
    skewbench("update", "m", write("b.csv", x, y), "-o", "at-once")
    for label in 0, 1:
        skewbench("update", "m", write("b.csv", x[y == label], y[y == label]))
    found, at_once = predict("m", write("new.csv", new_x, new_y)), predict("at-once")
    assert all(list(found[name]) == list(at_once[name]) for name in found)
    assert found["predicted"][new_y == 0].mean() == pytest.approx(0.02, abs=0.006)
    assert np.mean(abs(found["probability"] - risks)) < 0.015


@pytest.mark.parametrize("flags, cause", [
    ("--sampler smote --classifier beta-kernel:width=1", "smote"),
    ("--time c --classifier beta-kernel:width=1", "times"), ("--classifier beta-kernel:max_rows=100", "max_rows")])
def test_an_update_that_cannot_keep_them_true_is_refused(flags, cause):
    write("b.csv", *draw(50, seed=2))
    skewbench("fit", write("a.csv", *draw(600)), *flags.split(), "-o", "m")
    before = Path("m").read_bytes()
    assert cause in skewbench("update", "m", "b.csv", status=2).stderr and Path("m").read_bytes() == before
    skewbench("fit", "a.csv", *f"{flags},threshold=0,calibrate=none".split(), "-o", "m")
    skewbench("update", "m", "b.csv")


def test_a_released_model_gives_a_probability_only_if_its_scores_are_log_odds():
    kept = SOURCE / "tests/compat/models"
    for name, gives in ("logistic", True), ("beta-kernel", False), ("balanced-forest", False), ("svm", False):
        assert ("probability" in skewbench("predict", kept / f"{name}.model", kept / "rows.csv").stdout) == gives


def test_even_a_few_addresses_are_not_kept():
    Path("a.csv").write_text("mail,x,y\n" + "".join(f"u{i % 7}@example.org,{i},{i % 10 == 0:d}\n" for i in range(200)))
    skewbench("fit", "a.csv", "--classifier", "logistic", "-o", "m")
    assert b"example" not in Path("m").read_bytes() and "new category" not in skewbench("predict", "m", "a.csv").stderr


@pytest.mark.parametrize("classifier", ["logistic", "boosted-trees"])
def test_a_model_holds_no_address_and_still_knows_each_one(classifier):
    random = np.random.default_rng(1)
    people = random.integers(150, size=3000)
    labels = random.random(3000) < np.where(people % 5 == 0, 0.5, 0.05)
    Path("a.csv").write_text("mail,x,y\n" + "".join(
        f"user{person}@example.org,{random.normal():.3f},{int(label)}\n" for person, label in zip(people, labels)))
    flags = ["fit", "a.csv", "--categorical", "mail", "--classifier", classifier, "-o"]
    skewbench(*flags, "m")
    skewbench(*flags, "again")
    content = Path("m").read_bytes()
    assert content == Path("again").read_bytes() and b"example" not in content and b"user" not in content
    assert hashlib.sha256(b"user5@example.org").hexdigest()[:12].encode() not in content
    assert facts("m")["features"][0]["hashed_levels"] == 150

    known = [f"user{person}@example.org" for person in range(150)]
    Path("new.csv").write_text("mail,x\n" + "".join(f"{mail},0\n" for mail in [*known, "USER5@example.org", "new@b.c"]))
    risks = predict("m")["probability"]
    assert risks[:150:5].mean() > 0.3 and risks[1:150:5].mean() < 0.12
    assert risks[150] == risks[5] and risks[151] < 0.3
