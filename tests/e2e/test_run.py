"""What `run` computes: the protocol, checked from outside."""
import itertools
import json
import math
import os
import pty
import random
import re
import shutil
import statistics
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

from support import BUILD, PLUGINS, PROGRAM, SOURCE, fact, read_csv, skewbench, write_blobs, write_study

pytestmark = pytest.mark.usefixtures("unruly")


def scores(folder="out"):
    """The rows of --scores, by method, repeat and fold."""
    skewbench("report", folder, "--scores", "scores.csv")
    cells = defaultdict(list)
    for row in read_csv("scores.csv"):
        cells[row["method"], row["repeat"], row["fold"]].append(row)
    return cells


def counts(done):
    """How many cells a run reused and computed."""
    return tuple(map(int, re.search(r"(\d+) reused, (\d+) to compute", done.stderr).groups()))


def test_default_comparison_has_both_cheap_alternatives_to_resampling():
    done = skewbench("run", "haberman", "--folds", 2)
    methods = {row["method"] for row in read_csv("results/haberman/summary.csv")}
    assert methods > {"svm", "weighted-svm", "threshold-svm", "smote+svm", "pdfos+svm"}
    assert all(method in done.stdout for method in methods) and "±" in done.stdout
    assert 'the positive class is "positive"' in done.stderr


def test_summary_is_the_same_at_any_number_of_workers():
    grid = ["--sampler", "smote:rate=100%/300%", "--sampler", "pdfos", "--classifier", "svm:C=1/10,width=0.5/1",
            "--classifier", "kmeans-wlse:weight=1/3,threshold=tuned"]
    for jobs in (1, 2, 7):
        skewbench("run", "glass", *grid, "-j", jobs, "-o", jobs)
    skewbench("run", "glass", *grid, "--seed", 2, "-o", "other")
    first, *rest, other = [Path(folder, "summary.csv").read_bytes() for folder in ("1", "2", "7", "other")]
    assert rest == [first, first] and other != first


def test_shuffled_labels_score_at_chance_however_much_is_oversampled():
    for seed in range(6):
        write_blobs(f"noise{seed}.csv", positives=30, negatives=150, features=5, distance=0, seed=seed)
    skewbench("run", "noise*.csv", "--sampler", "smote:rate=500%/2000%", "--sampler", "pdfos:rate=500%/2000%",
              "--classifier", "svm:C=1/100,width=0.2/1,threshold=tuned", "--repeats", 1, "-o", "out")
    areas = [float(row["mean"]) for row in read_csv("out/summary.csv") if row["metric"] == "auc"]
    assert len(areas) == 12 and abs(statistics.mean(areas) - 0.5) < 0.08  # a leak gives about 0.99


def test_folds_are_stratified_and_the_same_for_every_method():
    skewbench("run", write_blobs("blobs.csv"), "--classifier", "unruly", "--classifier", "svm", "-o", "out")
    cells = scores()
    tested = {key: [int(row["row"]) for row in rows] for key, rows in cells.items()}
    for repeat in "12":
        assert sorted(itertools.chain(*(tested["svm", repeat, fold] for fold in "12345"))) == list(range(1, 101))
    assert all(tested["unruly", repeat, fold] == rows for (_, repeat, fold), rows in tested.items())
    assert all(sum(row["label"] == "1" for row in rows) == 4 for rows in cells.values())
    assert tested["svm", "1", "1"] != tested["svm", "2", "1"]


@pytest.mark.parametrize("scale", ["standard", "minmax", "minmax-all", "none"])
def test_imputing_and_scaling_are_learnt_from_training_rows(scale):
    lines = write_blobs("blobs.csv").read_text().splitlines()
    for line in (3, 40, 77):
        lines[line] = "NA," + lines[line].split(",", 1)[1]
    Path("blobs.csv").write_text("\n".join(lines))
    column = {i + 1: float(row["x1"]) for i, row in enumerate(read_csv("blobs.csv")) if row["x1"] != "NA"}

    skewbench("run", "blobs.csv", "--classifier", "unruly", "--scale", scale, "-o", "out")
    for rows in scores().values():
        tested = {int(row["row"]) for row in rows}
        train = [value for number, value in column.items() if number not in tested]
        ranged = list(column.values()) if scale == "minmax-all" else train
        offset, spread = {"standard": (statistics.mean(train), statistics.pstdev(train)),
                          "none": (0, 1)}.get(scale, (min(ranged), max(ranged) - min(ranged)))
        for row in rows:
            value = column.get(int(row["row"]), statistics.mean(train))
            assert float(row["score"]) == pytest.approx((value - offset) / spread, abs=1e-9)


def test_tuning_finds_the_best_setting_and_the_first_of_those_that_tie():
    write_blobs("blobs.csv", distance=20)
    skewbench("run", "blobs.csv", "--scale", "none", "--classifier", "unruly:pause=1/0,shift=30/-11/-10/-40",
              "-o", "out")
    assert {row["params"] for row in read_csv("out/folds.csv")} == {"pause=1,shift=-11"}


def test_a_tuned_threshold_undoes_a_shift_of_the_scores():
    write_blobs("blobs.csv", distance=20)
    skewbench("run", "blobs.csv", "--classifier", "unruly:shift=100", "--classifier",
              "tuned:use=unruly,shift=100,threshold=tuned", "-o", "out")
    gmean = {row["method"]: float(row["mean"]) for row in read_csv("out/summary.csv") if row["metric"] == "gmean"}
    assert gmean == {"unruly": 0, "tuned": 1}


def test_balanced_weights_see_the_rows_after_sampling():
    skewbench("run", write_blobs("blobs.csv"), "--sampler", "smote:rate=100%", "--classifier", "unruly:weight=balanced",
              "-o", "out")
    for row in read_csv("out/folds.csv"):
        assert (row["rows_added"], fact(row, "rows"), fact(row, "positive_weight")) == ("16", 96, 64)


def test_groups_are_never_split():
    draw = random.Random(1)
    patients = [f"p{patient}" for patient in range(30) for _ in range(draw.randint(1, 6))]
    Path("visits.csv").write_text("patient,x,class\n" + "".join(
        f"{patient},{draw.random()},{int(int(patient[1:]) % 4 == 0)}\n" for patient in patients))
    skewbench("run", "visits.csv", "--group", "patient", "--classifier", "unruly:shift=0/1", "-o", "out")
    folds_of = defaultdict(set)
    for (_, repeat, fold), rows in scores().items():
        assert {row["label"] for row in rows} == {"0", "1"}
        for row in rows:
            folds_of[patients[int(row["row"]) - 1], repeat].add(fold)
    assert len(folds_of) == 60 and all(len(folds) == 1 for folds in folds_of.values())


def test_a_fold_column_gives_the_folds():
    Path("given.csv").write_text("x,part,class\n" + "".join(
        f"{math.sin(i)},{i % 3},{int(i % 4 == 0)}\n" for i in range(60)))
    skewbench("run", "given.csv", "--fold", "part", "--classifier", "unruly", "-o", "out")
    assert sorted([int(row["row"]) for row in rows] for rows in scores().values()) == [
        list(range(first, 61, 3)) for first in (1, 2, 3)]


def test_draws_train_on_the_training_part_alone():
    study = write_study("split = { train = 50, tune = 30, test = 15, repeats = 4 }\n"
                        "classifiers.unruly = { shift = [0, 1] }")
    skewbench("run", study, "-o", "out")
    assert [(fact(row, "rows"), fact(row, "positive_weight")) for row in read_csv("out/folds.csv")] == [(50, 10)] * 4
    assert [[len(rows), sum(row["label"] == "1" for row in rows)] for rows in scores().values()] == [[15, 3]] * 4


def test_a_data_entry_overrides_the_split_and_the_lists():
    Path("study.toml").write_text("""
        data = ["glass", { name = "haberman", split = { folds = 2 }, shift = 7, samplers.smote.k = 2 }]
        split = { folds = 3, repeats = 1 }
        samplers.smote = {}
        classifiers.unruly = { shift = 1 }""")
    skewbench("run", "study.toml", "-o", "out")
    assert [(row["dataset"], row["params"]) for row in read_csv("out/folds.csv")] == (
        [("glass", "shift=1")] * 3 + [("haberman", "k=2,shift=7")] * 2)


def test_a_data_entry_sets_the_weight_and_threshold_that_the_study_leaves_out():
    Path("study.toml").write_text('data = [{ name = "glass", weight = 3, threshold = 2 }]\nclassifiers.unruly = {}')
    skewbench("run", "study.toml", "-o", "out")
    assert {row["params"] for row in read_csv("out/folds.csv")} == {"weight=3,threshold=2"}


def test_a_data_key_that_is_also_a_parameter_says_how_to_reach_the_parameter():
    Path("mine.py").write_text("class Mine:\n    def __init__(self, skip): pass\n"
                               "    def fit_resample(self, X, y): return X, y\n")

    def plan(keys, status=0):
        Path("study.toml").write_text(f'data = [{{ name = "glass", {keys} }}]\n'
                                      'samplers.mine = { python = "mine.py:Mine", skip = 1 }')
        return skewbench("run", "study.toml", "--dry-run", status=status)

    assert "write samplers.mine.skip" in plan("skip = 0").stderr
    plan("skip = [1, 2]", status=2)
    assert "2 settings" in plan("samplers.mine.skip = [1, 2]").stdout


def build_library(path, source, *options):
    subprocess.run(["cc", "-shared", "-fPIC", "-o", path, "-x", "c", "-", *options], input=source.encode(), check=True)


def build_unruly(monkeypatch, *options):
    Path("mine").mkdir()
    build_library("mine/unruly.so", (SOURCE / "tests/e2e/plugins/unruly/unruly.c").read_text(),
                  f"-I{SOURCE}/framework/sdk", *options)
    monkeypatch.setenv("SKEWBENCH_PLUGINS", "mine")


def test_a_library_that_a_plugin_links_is_part_of_its_code(monkeypatch):
    build_library("libhelp.so", "int answer = 1;")
    build_unruly(monkeypatch, "-L.", "-Wl,--no-as-needed,-rpath,$ORIGIN/..", "-lhelp")
    command = ["run", "glass", "--classifier", "unruly", "--classifier", "svm", "-o", "out"]
    assert [counts(skewbench(*command)) for _ in range(2)] == [(0, 20), (20, 0)]
    build_library("libhelp.so", "int answer = 2;")
    assert counts(skewbench(*command)) == (10, 10)


def test_loading_a_plugin_built_for_fast_math_changes_no_arithmetic(monkeypatch):
    build_unruly(monkeypatch, "-ffast-math")
    Path("tiny.csv").write_text("x,class\n" + "".join(f"{i + 1}e-312,{int(i % 4 == 0)}\n" for i in range(40)))
    skewbench("run", "tiny.csv", "--classifier", "unruly", "--scale", "none", "-j", 1, "-o", "out")
    assert all(float(row["score"]) == float(row["row"] + "e-312") for rows in scores().values() for row in rows)


def test_a_rerun_computes_only_what_changed(monkeypatch):
    shutil.copytree(BUILD / "tests/plugins/unruly", "mine")
    monkeypatch.setenv("SKEWBENCH_PLUGINS", "mine")
    write_blobs("a.csv", seed=1)
    write_blobs("b.csv", seed=2)
    command = ["run", "?.csv", "--classifier", "unruly", "--classifier", "svm", "-o", "out"]
    assert counts(skewbench(*command)) == (0, 40)
    assert counts(skewbench(*command)) == (40, 0)

    Path("b.csv").rename("c.csv")
    assert counts(skewbench(*command)) == (40, 0)
    write_blobs("c.csv", seed=3)
    done = skewbench(*command)
    assert counts(done) == (20, 20) and "the data changed" in done.stderr

    with open("mine/unruly.so", "ab") as library:
        library.write(b"\0")
    done = skewbench(*command)
    assert counts(done) == (20, 20) and "a plugin changed" in done.stderr

    assert counts(skewbench(*command, "--classifier", "same:use=svm,C=1")) == (60, 0)
    assert counts(skewbench(*command, "--repeats", 3)) == (40, 20)
    assert counts(skewbench(*command, "--scale", "minmax")) == (0, 40)


def test_a_method_comes_and_goes_with_its_library():
    Path("copy/bin").mkdir(parents=True)
    program = Path(shutil.copy(PROGRAM, "copy/bin")).resolve()
    folder = Path(shutil.copytree(PLUGINS, "copy/lib/skewbench/plugins"))
    Path("copy/share").symlink_to(PROGRAM.parents[1] / "share")

    def listed():
        return {method["name"] for method in json.loads(skewbench("list", "--json", program=program).stdout)}

    everything = listed()
    (folder / "pdfos.so").rename("pdfos.so")
    assert everything - listed() == {"pdfos"}
    command = ["run", write_blobs("blobs.csv"), "--sampler", "pdfos"]
    assert 'no sampler "pdfos"' in skewbench(*command, program=program, status=2).stderr
    Path("pdfos.so").rename(folder / "pdfos.so")
    assert "pdfos+svm" in skewbench(*command, program=program).stdout


def test_dry_run_counts_the_work_and_writes_nothing():
    done = skewbench("run", "glass", "--classifier", "svm:C=1/10", "--dry-run", "-o", "out")
    assert "10 to compute, with 70 fits" in done.stdout and not Path("out").exists()


def test_a_terminal_shows_progress_and_the_time_left():
    screen, terminal = pty.openpty()
    subprocess.run([PROGRAM, "run", "glass", "--classifier", "unruly:pause=100", "-j", "1"], stdout=subprocess.DEVNULL,
                   stderr=terminal, check=True)
    assert re.search(rb"\d+ of 10 cells.* about \d+ s left", os.read(screen, 10000))
