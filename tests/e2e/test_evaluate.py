"""A saved model on later rows, against scikit-learn and rows whose faults are known."""
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

from support import SOURCE, skewbench


def simulate(rows, seed, shift=0.0, deaf=None):
    """In the region `deaf` the columns say nothing of the label."""
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame({"a": draw.normal(shift, 1, rows), "b": draw.normal(size=rows),
                          "region": draw.choice(["all", "north", "=south"], rows)})
    odds = np.where(frame.region == deaf, -2, 3 * frame.a - 4)
    frame["y"] = np.where(draw.logistic(size=rows) < odds, "yes", "no")
    return frame.round(4)


def fit(frame, *flags, classifier="logistic"):
    frame.to_csv("train.csv", index=False)
    return skewbench("fit", "train.csv", "--target", "y", "--classifier", classifier, "-o", "m.model", *flags)


def evaluate(frame, *flags, status=0):
    frame.to_csv("later.csv", index=False)
    done = skewbench("evaluate", "m.model", "later.csv", "-o", "out", *flags, status=status)
    return " ".join((done.stdout + done.stderr).split())


def predicted():
    skewbench("predict", "m.model", "later.csv", "-o", "scores.csv")
    return pd.read_csv("scores.csv", float_precision="round_trip")


def metrics():
    return pd.read_csv("out/metrics.csv").set_index(["segment", "metric"])


def drift():
    return pd.read_csv("out/drift.csv").set_index("feature").psi


def test_each_segment_has_scikit_learns_metrics_and_the_weak_one_is_named():
    fit(simulate(2000, 1).assign(w=1), "--weights", "w")
    later = simulate(1500, 2, deaf="north").assign(w=np.arange(1500) % 3 + 0.5)
    assert 'where region is "north"' in evaluate(later, "--by", "region")
    later = later.join(predicted())
    found = metrics()
    for name, region in [("all", None), ("region=all", "all"), ("north", "north"), ("'=south", "=south")]:
        rows = later if region is None else later[later.region == region]
        y, called, w = rows.y == "yes", rows.predicted == "yes", {"sample_weight": rows.w}
        expected = {"auc": sk.roc_auc_score(y, rows.score, **w), "ap": sk.average_precision_score(y, rows.score, **w),
                    "precision": sk.precision_score(y, called, **w), "tpr": sk.recall_score(y, called, **w),
                    "brier": sk.brier_score_loss(y, rows.probability, **w)}
        assert found.loc[name].value[list(expected)].to_dict() == pytest.approx(expected)
        assert set(found.loc[name].rows) == {len(rows)}
    assert ((found.lower <= found.value) & (found.value <= found.upper) & (found.lower < found.upper)).all()
    page = Path("out/report.html").read_text()
    assert "Calibration curve" in page and "Cumulative gains" in page


@pytest.mark.parametrize("classifier", ["logistic", "tree:max_depth=2"])  # whose scores tie at the budget's end
def test_a_budget_is_spent_on_the_whole_table_and_each_segment_has_its_part(classifier):
    fit(simulate(800, 1), classifier=classifier)
    later = simulate(600, 2)
    text = evaluate(later, "--by", "region", "--metrics", "recall@10%,precision@10%,tpr@5%")
    later = later.join(predicted()).assign(y=later.y == "yes")
    first, last = (later.score.rank(method=end, ascending=False) for end in ("min", "max"))
    later["chosen"] = ((60 - first + 1) / (last - first + 1)).clip(0, 1)
    alarms = later.score.map(lambda score: (~later.y & (later.score >= score)).sum())
    north = later.assign(within=alarms <= 0.05 * (~later.y).sum()).query("region == 'north'")
    found = north.chosen[north.y].sum()
    assert metrics().value["north"].tolist() == pytest.approx(
        [found / north.y.sum(), found / north.chosen.sum(), north.within[north.y].mean()])
    assert f"north {len(north)} {north.y.sum()} " in " ".join(text.split())
    assert 'not clearly weaker for any value of "region"' in text
    assert "too few positives" in evaluate(simulate(60, 2), "--by", "region")


@pytest.mark.parametrize("classifier", ["logistic", "forest:trees=30"])
def test_rows_like_those_of_training_raise_nothing(classifier):
    fit(simulate(2000, 1), "--tune-metric", "recall@10%", classifier=classifier)
    assert evaluate(simulate(1500, 2), "--by", "region").startswith("Keep the model")
    assert list(drift().index) == ["a", "b", "region", "score"] and drift().max() < 0.1


def test_a_sound_model_that_misses_its_budget_gets_a_threshold_that_meets_it():
    train = simulate(2000, 1)
    fit(train, "--tune-metric", "recall@10%")
    later = simulate(2000, 2)
    text = evaluate(pd.concat([later, simulate(2000, 3).query("y == 'yes'")]))
    assert text.startswith("Move the model's threshold")
    fit(train, "--tune-metric", "recall@10%", re.search(r"(--threshold=\S+)\.", text)[1])
    assert (predicted().predicted == "yes").mean() == pytest.approx(0.1, abs=0.001)


def test_drift_and_a_blown_budget_show_without_labels():
    fit(simulate(3000, 1), "--tune-metric", "recall@5%")
    evaluate(simulate(100, 2))
    text = evaluate(simulate(2000, 2, shift=0.7).drop(columns="y"))
    share = (predicted().predicted == "yes").mean()
    assert text.startswith("Fit the model again") and f"{share:.1%} of the rows, against a budget of 5%" in text
    # The index of two normal curves is the square of their distance, of which bins lose a little.
    assert drift()["a"] == pytest.approx(0.7 ** 2, abs=0.12) and drift()["score"] > 0.25 and drift()["b"] < 0.03
    assert not Path("out/metrics.csv").exists()


def test_the_intervals_draw_the_models_groups_where_the_file_has_them():
    fit(simulate(900, 1).assign(who=np.arange(900) // 3), "--group", "who")
    once = simulate(400, 2).assign(who=range(400))
    copied = once.loc[once.index.repeat(9)]
    widths = []
    for frame in (once, copied, copied.drop(columns="who")):
        text = evaluate(frame, "--metrics", "auc")
        widths.append((metrics().upper - metrics().lower).iloc[0])
    assert widths[1] == pytest.approx(widths[0], rel=0.1) and widths[2] < widths[0] / 2
    assert "may be too narrow" in text


def test_more_classes_and_one_that_is_new():
    def three(rows, seed):
        frame = simulate(rows, seed)
        return frame.assign(y=frame.y.where(frame.b + frame.a / 3 < 1, "odd"))
    fit(three(600, 1), "--multiclass", "--allow", "all")
    later = three(500, 2)
    evaluate(later)
    rows = predicted()
    assert metrics().value["all", "f1"] == pytest.approx(sk.f1_score(later.y, rows.predicted, average="macro"))
    assert metrics().value["all", "auc"] == pytest.approx(
        sk.roc_auc_score(later.y, rows.filter(like="probability_"), multi_class="ovo"))
    assert "precision needs two classes" in evaluate(later, "--metrics", "precision", status=2)
    later.loc[:9, "y"] = "fresh"
    assert 'never seen "fresh"' in evaluate(later) and metrics().value["all", "gmean"] == 0


def test_a_holdout_gets_the_figures_of_evaluate():
    later = simulate(500, 2)
    later.to_csv("later.csv", index=False)
    printed = " ".join(fit(simulate(800, 1), "--holdout", "later.csv").stdout.split())
    assert " ".join(skewbench("evaluate", "m.model", "later.csv").stdout.split()) in printed


def test_what_one_class_cannot_give_is_left_empty_and_a_broken_feed_stops():
    fit(simulate(800, 1))
    later = simulate(300, 2)
    evaluate(later[later.y == "no"])
    assert metrics().value["all"].isna()[["auc", "tpr", "fpr"]].tolist() == [True, True, False]
    assert "--allow shift" in evaluate(later.assign(a=None), status=2)
    assert "more than 500 values" in evaluate(simulate(900, 2), "--by", "a", status=2)


def test_the_files_of_others_are_kept():
    fit(simulate(300, 1))
    Path("out").mkdir()
    Path("out/report.html").write_text("mine")
    assert "--force" in evaluate(simulate(50, 2), status=2) and Path("out/report.html").read_text() == "mine"


def test_a_released_model_gets_its_metrics_and_a_word_on_drift():
    shutil.copy(SOURCE / "tests/compat/models/logistic.model", "m.model")
    done = skewbench("evaluate", "m.model", SOURCE / "docs/examples/pumps-later.csv", "-o", "out")
    assert "Drift is not measured" in done.stdout and len(metrics()) > 0 and drift().empty
