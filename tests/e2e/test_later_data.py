"""--time and --holdout: no row that is later, or held out, is ever learnt from."""
import csv
import datetime
import io
import json
import random
from pathlib import Path

import pytest

from support import read_csv, skewbench

HEADER = ["when", "part", "shop", "x", "class"]


def history(count=600, flip=300, seed=1):
    """Hourly rows, in random order. A positive has a high x before hour `flip`, and a low one from then on."""
    draw = random.Random(seed)
    rows = [[datetime.datetime(2024, 1, 5) + datetime.timedelta(hours=i), "test" if i >= 500 else "train",
             f"s{i // 40}", round(draw.gauss((i % 4 == 0) * (4 if i < flip else -4), 1), 3),
             "yes" if i % 4 == 0 else "no"] for i in range(count)]
    draw.shuffle(rows)
    return rows


def write(name, rows, header=HEADER, **options):
    with open(name, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, **options).writerows([header, *rows])
    return name


def run(*arguments, out="out"):
    """Gives the messages, and the score of each row that each fold tests."""
    said = skewbench("run", *arguments, "--sampler", "none", "-o", out).stderr
    skewbench("report", out, "--scores", f"{out}.csv")
    folds = {}
    for row in read_csv(f"{out}.csv"):
        folds.setdefault(int(row["fold"]), {})[int(row["row"])] = float(row["score"])
    return said, [folds[fold] for fold in sorted(folds)]


def predict(*arguments):
    return [float(row["score"]) for row in csv.DictReader(io.StringIO(skewbench("predict", *arguments).stdout))]


def refusal(*arguments):
    return skewbench(*arguments, status=2).stderr


def test_after_the_sign_flips_the_first_fold_is_wholly_wrong_and_no_later_row_changes_a_score():
    rows = history()
    study = ["--time", "when", "--drop", "part", "--drop", "shop", "--classifier", "logistic:C=0.01/1,threshold=tuned"]
    _, folds = run(write("a.csv", rows), *study)
    order = sorted(range(600), key=lambda i: rows[i][0])
    assert [set(fold) for fold in folds] == [{i + 1 for i in order[k:k + 100]} for k in range(100, 600, 100)]
    auc = [float(row["auc"]) for row in read_csv("out/folds.csv")]
    assert min(auc[:2]) > 0.98 and max(auc[2:4]) < 0.02

    for i in order[400:]:
        rows[i][3:] = [rows[i][3] * 50 + 7, "no" if rows[i][4] == "yes" and i % 2 else rows[i][4]]
    _, changed = run(write("a.csv", rows), *study, out="changed")
    assert changed[:3] == folds[:3] and changed[3] != folds[3]
    early = [[row["gmean"] for row in read_csv(f"{out}/folds.csv")[:3]] for out in ("out", "changed")]
    assert early[0] == early[1]


@pytest.mark.parametrize("holdout", [[], ["--holdout", "part=test"]])
def test_inner_folds_train_on_earlier_rows_alone(holdout):
    """A classifier that is given the hour as a feature, and fails if it is asked about one that is not later."""
    Path("watch.py").write_text(
        "class Watch:\n"
        "    def __init__(self, a=0): pass\n"
        "    def fit(self, X, y): self.last = X[:, 0].max(); return self\n"
        "    def decision_function(self, X):\n"
        "        assert X[:, 0].min() > self.last, 'trained on the future'\n"
        "        return X[:, 1]\n")
    rows = [[row[0], row[1], row[0].timestamp() / 7, *row[3:]] for row in history()]
    study = [write("a.csv", rows, ["when", "part", "hour", "x", "class"]), "--drop", "part", "--sampler", "none",
             "--classifier", "python=watch.py:Watch,a=0/1", *holdout]
    skewbench("run", *study, "--time", "when", "-o", "timed")
    done = skewbench("run", *study, "-o", "shuffled", status=1)
    assert "trained on the future" in done.stderr + done.stdout


def test_every_spelling_of_the_times_gives_the_same_folds_and_reuses_the_store():
    rows = history()
    for i, form in enumerate(["%Y-%m-%dT%H:%M:%SZ", "%d.%m.%Y %H:%M", "%m/%d/%y %I:%M %p", "%d%b%Y:%H:%M:%S", "%s"]):
        write("a.csv", [[row[0].strftime(form), *row[3:]] for row in rows], ["when", "x", "class"])
        said = skewbench("run", "a.csv", "--time", "when", "--classifier", "logistic", "-o", "out").stderr
        assert ("0 to compute" in said) == (i > 0)


def test_a_holdout_in_a_column_or_a_file_is_tested_once_and_fit_never_sees_it():
    rows = [[row[1], row[3], row[4]] for row in sorted(history(flip=600))]
    write("whole.csv", rows, ["part", "x", "class"])
    Path("data").mkdir()
    write("data/train.csv", [row[1:] for row in rows[:500]], ["x", "class"])
    write("data/test.csv", [[row[2], "a", str(row[1]).replace(".", ",")] for row in rows[500:]], ["Class", "note", "X"],
          delimiter=";")
    method = ["--classifier", "logistic:C=0.01/1,threshold=0,calibrate=none"]
    _, by_column = run("whole.csv", "--holdout", "part=test", *method, out="column")
    Path("data/study.toml").write_text('data = [{ file = "train.csv", holdout = "test.csv" }]')
    said, by_file = run("data/study.toml", *method, out="file")
    assert by_file == by_column and [set(fold) for fold in by_file] == [set(range(501, 601))]
    assert 'Ignored "note"' in said

    skewbench("fit", "data/train.csv", *method, "-o", "alone")
    skewbench("fit", "data/train.csv", "--holdout", "data/test.csv", *method, "-o", "file.model")
    skewbench("fit", "whole.csv", "--holdout", "part=test", *method, "-o", "column.model")
    expected = predict("alone", "data/test.csv")
    assert expected == pytest.approx(list(by_column[0].values()))
    assert predict("file.model", "data/test.csv") == predict("column.model", "data/test.csv") == expected
    assert predict("column.model", "whole.csv")[500:] == expected


def test_sparse_files_of_different_widths_make_a_holdout():
    Path("train").write_text("".join(f"{i % 3 == 0:d} 1:{i % 7} 3:{i % 5}\n" for i in range(30)))
    Path("test").write_text("1 1:2\n0 2:1\n0 1:1\n")
    found = json.loads(skewbench("inspect", "train", "--holdout", "test", "--json").stdout)
    assert (found["rows"], found["held_out"], found["features"]) == (33, 3, 3)


def test_advice_and_the_groups_that_cross_a_cut():
    write("a.csv", history())
    assert "--holdout part=test in place of --fold" in run("a.csv", "--fold", "part", "--classifier", "logistic")[0]
    # Shops last 40 hours, and so the cuts at hours 100, 300 and 500 divide one each.
    said, _ = run("a.csv", "--time", "when", "--group", "shop", "--classifier", "logistic")
    assert "3 of the 15 groups cross" in said and "--time" not in said
    said, _ = run("a.csv", "--holdout", "shop=s3", "--group", "shop", "--time", "when", "--classifier", "logistic")
    assert "0 of the 15 groups cross" in said and "starts before 440 training rows" in said


def test_what_cannot_be_split_is_refused_with_the_way_out():
    rows = sorted(history())
    write("a.csv", rows)
    assert 'Choose from: "train" (500 rows)' in refusal("run", "a.csv", "--holdout", "part=dev")
    assert "no file" in refusal("run", "a.csv", "--holdout", "part")
    assert "Give one of the two" in refusal("run", "a.csv", "--time", "when", "--fold", "part")
    assert 'lacks "x"' in refusal("run", "a.csv", "--holdout", write("b.csv", [r[:3] + r[4:] for r in rows],
                                                                     HEADER[:3] + HEADER[4:]))
    write("a.csv", [row[:4] + ["no" if 200 <= i < 300 else row[4]] for i, row in enumerate(rows)])
    assert "3 of 6 in time has no positive row to test. Use --folds 4" in refusal("run", "a.csv", "--time", "when")
    write("a.csv", [[f"{i % 12 + 1}/{i // 50 + 1}/2024", *row[1:]] for i, row in enumerate(rows)])
    assert "--dates dmy or --dates mdy" in refusal("inspect", "a.csv", "--time", "when")
    skewbench("inspect", "a.csv", "--time", "when", "--dates", "mdy")
