"""--multiclass and --weights, from the flag to what predict writes; and the study of multi-imbalance's benchmark."""
import csv
import io
import random
from pathlib import Path

import pytest
from support import SOURCE, read_csv, shared, skewbench

CLASSES = ["=odd, name", "high", "low"]


def write_classes(path="t.csv"):
    draw = random.Random(1)
    with open(path, "w", newline="") as file:
        rows = [[round(draw.gauss(4 * (i % 3), 1), 3), round(draw.gauss(0, 1), 3), 1 + i % 4, CLASSES[i % 3]]
                for i in range(90)]
        csv.writer(file).writerows([["x", "noise", "w", "class"], *rows])


def methods_of(folder):
    return {row["method"] for row in read_csv(f"{folder}/summary.csv")}


def test_predict_gives_a_score_and_a_probability_for_each_class():
    write_classes()
    skewbench("fit", "t.csv", "--multiclass", "--weights", "w", "--classifier", "logistic:threshold=0", "-o", "m")
    Path("new.csv").write_text("noise,x\n0,0\n0,4\n0,8\n")
    rows = list(csv.DictReader(io.StringIO(skewbench("predict", "m", "new.csv", "--raw").stdout)))
    assert list(rows[0]) == [*(f"score_{name}" for name in CLASSES), "predicted",
                             *(f"probability_{name}" for name in CLASSES)]
    assert [row["predicted"] for row in rows] == CLASSES
    for row in rows:
        assert sum(float(row[f"probability_{name}"]) for name in CLASSES) == pytest.approx(1)
        assert float(row[f"probability_{row['predicted']}"]) > 0.5


def test_a_presets_method_for_many_classes_joins_only_where_there_are_many():
    write_classes()
    Path("mine.toml").write_text("""
        min_classes = { "smote+*" = 3 }
        samplers = { none = {}, smote = {} }
        classifiers = { tree = {} }
        split = { folds = 2, repeats = 1 }
    """)
    skewbench("run", "t.csv", "--preset", "mine.toml", "--multiclass", "-o", "many")
    assert methods_of("many") == {"tree", "smote+tree"}
    assert "balanced_accuracy" in Path("many/tables.md").read_text().lower().replace(" ", "_")
    skewbench("run", "many")  # the switch is in the folder's record
    skewbench("run", "t.csv", "--preset", "mine.toml", "--positive", "low", "-o", "two")
    assert methods_of("two") == {"tree"}
    skewbench("run", "t.csv", "--preset", "mine.toml", "--positive", "low", "--methods", "smote+tree", "-o", "asked")
    assert methods_of("asked") == {"smote+tree"}


def test_the_multi_imbalance_study_gives_its_committed_figures_beside_the_published(monkeypatch):
    monkeypatch.setenv("SKEWBENCH_DATA", str(shared("data/mirror")))
    name = "multi-imbalance/thyroid-newthyroid"
    skewbench("run", SOURCE / "reports/multi-imbalance-2020.toml", "--datasets", name, "-o", "out")

    def means(path):
        return {row["method"]: float(row["mean"]) for row in read_csv(path)
                if (row["dataset"], row["metric"]) == (name, "gmean@0.001")}
    ours = means("out/summary.csv")
    assert ours == pytest.approx(means(SOURCE / "reports/published/multi-imbalance-2020.csv"), abs=0.04)
    assert ours == pytest.approx(means(SOURCE / "reports/multi-imbalance-2020/summary.csv"), abs=0.005)
