"""Presets, varied lists, a subset of the settings, and what a long study says of itself."""
import random
import re
import shutil
import signal
import sqlite3
from pathlib import Path

import pytest

from support import BUILD, read_csv, skewbench, start, wait_until, write_blobs

FAST = ["--folds", 2, "--repeats", 1, "-o", "out"]


def planned(*flags, **options):
    return re.findall(r"^  (\S+) ", skewbench("run", "glass", "--dry-run", *flags, **options).stdout, re.M)


@pytest.mark.parametrize("preset, fewest", [("quick", 17), ("paper", 53)])
def test_a_preset_runs_with_no_failed_cell(preset, fewest):
    skewbench("run", write_blobs("blobs.csv", positives=8, negatives=50), "--preset", preset, *FAST)
    assert len({row["method"] for row in read_csv("out/summary.csv") if row["mean"]}) >= fewest


def test_the_paper_preset_has_the_multi_class_samplers_only_for_more_than_two_classes():
    rows = (f"{i % 7 + 3 * k},{i % 5},{'abc'[k]}\n" for k, size in enumerate((30, 9, 2)) for i in range(size))
    Path("three.csv").write_text("x,y,class\n" + "".join(rows))
    skewbench("run", "three.csv", "--multiclass", "--allow", "all", "--preset", "paper", *FAST)
    cells = read_csv("out/folds.csv")
    assert {cell["status"] for cell in cells} == {"ok"}
    assert {cell["method"] for cell in cells} - set(planned("--preset", "paper")) == {
        f"{sampler}+{learner}" for sampler in ("soup", "mdo", "global-cs", "static-smote")
        for learner in ("svm", "forest", "boosted-trees")}


def test_own_entries_are_crossed_with_the_presets():
    shipped = set(planned("--preset", "quick"))
    assert set(planned("--preset", "quick", "--sampler", "adasyn", "--classifier", "knn")) - shipped == {
        "adasyn+logistic", "adasyn+boosted-trees", "adasyn+svm", "knn", "smote+knn", "pdfos+knn", "adasyn+knn"}
    assert set(planned("--preset", "quick", "--sampler", "smote:k=3")) == shipped
    assert planned("--preset", "paper", "--methods", "pdfos+*") == ["pdfos+svm", "pdfos+forest", "pdfos+boosted-trees"]


def test_a_preset_is_a_study_that_can_be_copied():
    shutil.copy(BUILD / "share/skewbench/reports/presets/quick.toml", "mine.toml")
    assert planned("--preset", "mine.toml") == planned("--preset", "quick")
    assert 'Did you mean "quick"' in skewbench("run", "glass", "--preset", "quik", status=2).stderr


def test_a_preset_says_what_it_lacks():
    Path("mine.toml").write_text("[classifiers]\nforest = {}\nelsewhere = {}\n")
    done = skewbench("run", "glass", "--preset", "mine.toml", "--dry-run")
    assert "elsewhere is not installed" in done.stderr and "forest" in done.stdout


def test_a_varied_list_gives_the_methods_that_its_values_give_alone():
    def means(*flags):
        skewbench("run", "glass", "--classifier", "knn", "--metrics", "auc", *FAST, *flags)
        return {row["method"]: row["mean"] for row in read_csv("out/summary.csv")}
    varied = means("--sampler", "smote:k=1/9", "--vary", "smote.k", "--methods", "smote+knn")
    assert varied == {f"smote[k={k}]+knn": means("--sampler", f"smote:k={k}")["smote+knn"] for k in (1, 9)}
    assert len(set(varied.values())) == 2
    assert '"smote.k"' in skewbench("run", "glass", "--sampler", "smote:k=1/9", "--vary", "smot.k", status=2).stderr
    assert '"smote"' in skewbench("run", "glass", "--control", "smot", status=2).stderr


def test_trials_are_one_seeded_subset_for_every_fold():
    def tried(seed):
        skewbench("run", "glass", "--classifier", "knn:k=" + "/".join(map(str, range(1, 31))), "--tune-on", "test",
                  "--tune-trials", 4, "--seed", seed, *FAST)
        rows = read_csv("out/folds.csv")
        assert len(rows) == 2 * 4
        return {row["params"] for row in rows}
    assert len(tried(1)) == 4
    assert tried(1) != tried(2)


def test_bags_give_the_same_model_on_any_number_of_workers():
    for workers in (1, 3):
        skewbench("fit", "glass", "--sampler", "random-under", "--classifier", "tree:bags=7", "-j", workers,
                  "-o", f"{workers}.model")
    assert Path("1.model").read_bytes() == Path("3.model").read_bytes()


def test_a_long_study_says_so_and_finishes_its_cheap_methods_first():
    draw = random.Random(1)
    Path("long.csv").write_text("a,b,y\n" + "".join(f"{draw.random():.4f},{draw.random():.4f},{int(i % 3 == 0)}\n"
                                                    for i in range(200_000)))
    flags = ["run", "long.csv", "--classifier", "svm:C=1/10/100/1000", "--classifier", "logistic", "-j", 2, "-o", "out"]
    assert re.search(r"may take .* for svm .*--preset quick", skewbench(*flags, "--dry-run").stderr)

    def stored():
        try:
            with sqlite3.connect("file:out/results.db?mode=ro", uri=True) as store:
                return store.execute("SELECT count(*) FROM cells").fetchone()[0]
        except sqlite3.Error:
            return 0
    running = start(*flags)
    try:
        wait_until(lambda: stored() == 10)
    finally:
        running.send_signal(signal.SIGINT)
    assert "may take" in running.communicate()[1]
    assert running.returncode == 130
    assert {row["method"] for row in read_csv("out/summary.csv") if row["mean"]} == {"logistic"}
