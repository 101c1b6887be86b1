"""Dependent rows through whole commands. The features are noise, so the right AUC is a half."""
import csv
import random
import re
import shlex
from pathlib import Path

import pytest

from support import SOURCE, read_csv, shared, skewbench

NEAREST = ["--classifier", "knn:k=1", "--metrics", "auc"]


def write_noise(path, rows=300, positives=60):
    """Each row stands twice."""
    draw = random.Random(1)
    lines = [[round(draw.gauss(0, 1), 3) for _ in range(4)] + [int(row < positives)] for row in range(rows)]
    sources = 2 * list(range(rows))
    draw.shuffle(sources)
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([[*"abcd", "class"], *[lines[source] for source in sources]])


def auc(folder="out"):
    return next(float(row["mean"]) for row in read_csv(f"{folder}/summary.csv") if row["metric"] == "auc")


def scores(folder="out"):
    skewbench("report", folder, "--scores", f"{folder}.scores.csv")
    return read_csv(f"{folder}.scores.csv")


@pytest.mark.parametrize("split", ["{ folds = 5 }", "{ train = 300, tune = 100, test = 200, repeats = 5 }"])
def test_copies_stay_on_one_side_unless_a_study_allows_them(split):
    write_noise("a.csv")
    for allow, right in ("", lambda found: 0.4 < found < 0.6), ('allow = "dependent"', lambda found: found > 0.7):
        Path("s.toml").write_text(f'data = ["a.csv"]\nsplit = {split}\n{allow}\n')
        skewbench("run", "s.toml", *NEAREST, "-o", f"out{len(allow)}")
        assert right(auc(f"out{len(allow)}"))


def test_allowed_copies_get_the_folds_of_a_table_without_any():
    write_noise("a.csv")
    header, *lines = Path("a.csv").read_text().splitlines()
    draw = random.Random(2)
    fresh = [f"{draw.random()},{draw.random()},0,0,{line[-1]}" for line in lines]
    Path("b.csv").write_text("\n".join([header, *fresh]))
    for name, flags in ("a", ["--allow", "dependent"]), ("b", []):
        skewbench("run", f"{name}.csv", *flags, *NEAREST, "-o", name)
    a, b = ([(row["repeat"], row["fold"], row["row"]) for row in scores(name)] for name in "ab")
    assert a == b


def test_inner_folds_keep_copies_together_in_fit():
    """One neighbour is right about a row whose copy it was trained on. By chance a fifth of its alarms are true."""
    write_noise("a.csv")
    fit = ["fit", "a.csv", "--classifier", "knn:k=1", "-o", "m"]
    said = [skewbench(*fit, *flags).stderr for flags in ([], ["--allow", "dependent"])]
    apart, shuffled = (float(re.search(r"recall of ([\d.]+)% .* precision of ([\d.]+)%", one)[2]) for one in said)
    assert apart < 30 and shuffled > 50


def test_a_holdout_that_copies_training_rows_stops():
    write_noise("a.csv")
    header, *lines = Path("a.csv").read_text().splitlines()
    for name, part in ("train", lines[:400]), ("test", lines[400:]):
        Path(f"{name}.csv").write_text("\n".join([header, *part]))
    said = skewbench("run", "train.csv", "--holdout", "test.csv", *NEAREST, "-o", "out", status=2).stderr
    assert "copies" in said and "--allow dependent" in said


@pytest.mark.parametrize("positives", [2, 3, 4])
def test_a_set_with_few_different_positives_still_runs_and_tunes(positives):
    write_noise("a.csv", rows=60, positives=positives)
    skewbench("run", "a.csv", "--folds", "4", "--classifier", "knn:k=1/3", "--metrics", "auc", "-o", "out")
    assert len({row["fold"] for row in scores()}) == positives


def test_the_flag_that_a_sequence_is_offered_gives_the_right_score():
    draw = random.Random(1)
    place, lines = [0, 0, 0], ["a,b,c,class"]
    for _ in range(120):
        label = int(draw.random() < 0.3)
        for _ in range(8):
            place = [0.97 * one + draw.gauss(0, 1) for one in place]
            lines.append(",".join(f"{one:.2f}" for one in place) + f",{label}")
    Path("a.csv").write_text("\n".join(lines))
    said = skewbench("run", "a.csv", *NEAREST, "-o", "out", status=2).stderr
    skewbench("run", "a.csv", *shlex.split(re.search(r"--time [\w-]+", said)[0]), *NEAREST, "-o", "out")
    assert 0.4 < auc() < 0.6


def test_copies_in_a_catalogue_set_stay_together(monkeypatch):
    monkeypatch.setenv("SKEWBENCH_DATA", str(shared("data/mirror")))
    skewbench("run", "keel/winequality-red-8_vs_6", *NEAREST, "-o", "out")
    text = shared("data/mirror/keel/winequality-red-8_vs_6.dat").read_text()
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("@")]
    folds = {(row["repeat"], lines[int(row["row"]) - 1], row["fold"]) for row in scores()}
    assert len(folds) == 2 * len(set(lines))


def test_among_several_data_sets_a_doubt_says_how_to_answer_it_for_one():
    visits = SOURCE / "docs/examples/visits.csv"
    assert "data entry" not in skewbench("run", visits, status=2).stderr
    assert 'drop = "COLUMN"' in skewbench("run", visits, "glass", status=2).stderr
    Path("study.toml").write_text(f'data = ["glass", {{ file = "{visits}", drop = "referral", allow = "dependent" }}]')
    skewbench("run", "study.toml", "--dry-run")
