"""fit, predict and update, and the model file."""
import csv
import hashlib
import io
import math
import os
import re
import resource
import struct
import subprocess
import sys
import time
from pathlib import Path

import pytest

import manual
from support import PLUGINS, PROGRAM, SOURCE, TREES, read_csv, skewbench, write_blobs

NATIVE = sorted({path.name for path in (SOURCE / "plugins/classifiers").iterdir()} - {"trees"}) + TREES
COMPAT = SOURCE / "tests/compat/models"
FORMAT_3 = ["logistic", "boosted-trees", "beta-kernel"]
CLASSES = [*FORMAT_3, "forest", "svm"]
PLAIN = ["--scale", "none", "--classifier", "beta-kernel:likelihood=plain,sigma=1"]


def write(name, *lines):
    Path(name).write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return name


def predict(*arguments, **options):
    return list(csv.DictReader(io.StringIO(skewbench("predict", *arguments, **options).stdout)))


def column(rows, name="score"):
    return [float(row[name]) for row in rows]


def refusal(*arguments):
    return skewbench(*arguments, status=2).stderr


def need(classifier):
    if classifier in ("libsvm", "xgboost") and not list(PLUGINS.glob(f"*{classifier}.so")):
        pytest.skip(f"{classifier} is not built")


@pytest.fixture
def blobs():
    """The lines of a.csv, on which m is fitted."""
    skewbench("fit", write_blobs("a.csv"), *PLAIN, "-o", "m")
    return Path("a.csv").read_text().splitlines()


@pytest.mark.parametrize("classifier", NATIVE)
def test_a_reloaded_model_scores_as_it_did_in_a_study(classifier):
    need(classifier)
    header, *rows = write_blobs("a.csv", 30, 90).read_text().splitlines()
    header, rows = "kind," + header, [["a,", "b,", "c,", "?,"][i % 7 % 4] + row for i, row in enumerate(rows)]
    write("all.csv", header + ",part", *(row + (",2" if i < 80 else ",1") for i, row in enumerate(rows)))
    method = ["--sampler", "smote:rate=100%/200%", "--classifier", classifier + ":threshold=tuned"]
    skewbench("run", "all.csv", "--fold", "part", *method, "-o", "out")
    skewbench("report", "out", "--scores", "scores.csv")
    in_memory = [row for row in read_csv("scores.csv") if int(row["row"]) > 80]

    skewbench("fit", write("train.csv", header, *rows[:80]), *method, "-o", "m")
    reloaded = predict("m", write("test.csv", header, *rows[80:]))
    assert len(reloaded) == 40 and column(reloaded) == column(in_memory)
    assert [row["predicted"] == "yes" for row in reloaded] == [row["predicted"] == "1" for row in in_memory]
    reordered = [",".join(line.split(",")[-2::-1]) for line in [header, *rows[80:]]]
    assert predict("m", write("reordered.csv", *reordered)) == reloaded
    assert predict("m", write("one.csv", reordered[0], reordered[7])) == [reloaded[6]]


@pytest.mark.parametrize("name, rows", [*((name, "rows") for name in NATIVE), ("format-2", "format-2-rows"),
                                        *((f"format-3-{name}", "format-2-rows") for name in FORMAT_3),
                                        *((f"classes-{name}", "classes-rows") for name in CLASSES)])
def test_a_released_model_still_gives_its_scores(name, rows):
    need(name)
    now, then = predict(COMPAT / f"{name}.model", COMPAT / f"{rows}.csv"), read_csv(COMPAT / f"{name}.csv")
    assert [row["predicted"] for row in now] == [row["predicted"] for row in then]
    for output in then[0].keys() - {"predicted"}:
        assert column(now, output) == pytest.approx(column(then, output), rel=1e-4, abs=1e-4)


def test_the_guide_ends_in_a_calibrated_model_that_keeps_its_budget_and_its_verdict_runs():
    said = manual.follow("docs/guides/compare.md")
    scores = predict("payments.model", "payments-december.csv")
    labels = [row["fraud"] for row in read_csv("payments-december.csv")]
    assert [row["predicted"] for row in scores].count("yes") == pytest.approx(0.05 * len(labels), rel=0.5)
    assert Path("payments.onnx").stat().st_size > 0
    assert {"all", "web"} <= {row["segment"] for row in read_csv("december/metrics.csv")}
    assert sum(column(scores, "probability")) == pytest.approx(labels.count("yes"), rel=0.5)
    os.remove("payments.model")
    skewbench(*re.search(r"skewbench (fit .*model)", said)[1].split())
    assert len(predict("payments.model", "payments-december.csv")) == len(labels)


def test_ten_updates_equal_one_fit_and_the_formula():
    header, *rows = write_blobs("all.csv", 60, 160).read_text().splitlines()
    rows[20:] = sorted(rows[20:], key=lambda row: row.endswith("no"))  # so that most batches hold one class
    skewbench("fit", "all.csv", *PLAIN, "-o", "whole")
    skewbench("fit", write("batch.csv", header, *rows[:20]), "--positive", "yes", *PLAIN, "-o", "m")
    for start in range(20, 220, 20):
        skewbench("update", "m", write("batch.csv", header, *rows[start:start + 20]))
    updated, whole = predict("m", "all.csv"), predict("whole", "all.csv")
    for name in ("score", "alpha", "beta", "lower", "upper"):
        assert column(updated, name) == pytest.approx(column(whole, name), rel=1e-5, abs=1e-5)
    table = [([float(row[f"x{j}"]) for j in "123"], row["class"]) for row in read_csv("all.csv")]
    alphas = [1 + sum(math.exp(-math.dist(x, z) ** 2 / 2) for z, label in table if label == "yes") for x, _ in table]
    assert column(updated, "alpha") == pytest.approx(alphas, rel=1e-4)


def test_a_kill_or_a_full_disk_during_update_leaves_the_old_model(blobs):
    old = Path("m").read_bytes()
    os.mkfifo("pipe")
    with subprocess.Popen([PROGRAM, "update", "m", "pipe"]) as process, open("pipe", "w") as pipe:
        print(*blobs, sep="\n", file=pipe, flush=True)  # the pipe opens once the new model's file has been made
        process.kill()
    skewbench("update", "m", "a.csv", status=1,
              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (len(old), len(old))))
    assert Path("m").read_bytes() == old and sorted(os.listdir()) == ["a.csv", "m", "pipe"]
    assert "200 in all" in skewbench("update", "m", "a.csv").stdout


def test_updates_at_once_lose_no_batch(blobs):
    processes = [subprocess.Popen([PROGRAM, "update", "m", "-"], stdin=subprocess.PIPE, text=True) for _ in range(5)]
    time.sleep(0.5)  # without a lock, each would by now have read the same old model
    for process in processes:
        process.stdin.write("\n".join(blobs))
        process.stdin.close()
    assert [process.wait() for process in processes] == [0] * 5
    assert "700 in all" in skewbench("update", "m", "a.csv").stdout


def test_update_matches_labels_to_the_model(blobs):
    old = Path("m").read_bytes()
    assert 'b.csv:3: the label "maybe"' in refusal("update", "m", write("b.csv", blobs[0], "1,1,1,no", "1,1,1,maybe"))
    assert "--target" in refusal("update", "m", write("b.csv", "x1,x2,x3", "1,1,1"))
    assert "no labelled row" in refusal("update", "m", write("b.csv", blobs[0]))
    done = skewbench("update", "m", write("b.csv", blobs[0], "1,1,1,YES", "1,1,1,"), "-o", "new")
    assert '1 more row, 1 of them "yes"' in done.stdout and "1 row with a missing label" in done.stderr
    assert Path("m").read_bytes() == old

    skewbench("fit", write("b.csv", *(line.replace("no", "not yes") for line in blobs)), *PLAIN, "-o", "two")
    skewbench("fit", write("b.csv", *blobs, "0,0,0,other"), "--positive", "yes", *PLAIN, "-o", "rest")
    assert "neither" in refusal("update", "two", write("b.csv", blobs[0], "1,1,1,maybe"))
    assert '0 of them "yes"' in skewbench("update", "rest", "b.csv").stdout
    skewbench("fit", "a.csv", "--classifier", "svm", "-o", "m")
    assert "beta-kernel" in refusal("update", "m", "a.csv")


def test_a_bad_model_file_is_refused(blobs):
    good = Path("m").read_bytes()

    def sealed(body, version=3):
        start = b"skewbench model\n" + struct.pack("<IQ", version, len(body)) + body
        return start + hashlib.sha256(start).hexdigest().encode()
    body = good[28:-64]
    assert sealed(body) == good
    for content, cause in [(b"", "cut short"), (good[:20], "cut short"), (good[:-1], "cut short"),
                           (good + b"\n", "altered"), (good[:300] + bytes([good[300] ^ 1]) + good[301:], "altered"),
                           (sealed(body, 99), "newer"), (sealed(body.replace(b"spread", b"sprout")), "newer"),
                           (sealed(body, 2), "do not fit"), (sealed(body[:-9]), "do not fit"),
                           (sealed(body.replace(b"beta-kernel", b"beta-kennel")), "not installed"),
                           (Path("a.csv").read_bytes(), "not a Skewbench model")]:
        Path("bad").write_bytes(content)
        assert cause in refusal("predict", "bad", "a.csv") and cause in refusal("update", "bad", "a.csv")
        assert Path("bad").read_bytes() == content


def test_fit_refuses_before_training(blobs):
    write("one.csv", *(line for line in blobs if not line.endswith("yes")), "1,1,1,yes")
    for arguments, cause in [("a.csv --method svm -o new", "result folder"),
                             ("a.csv --classifier svm --classifier knn -o new", "more than once"),
                             ("a.csv --classifier svm -o ./a.csv", "is an input"),
                             ("a.csv --classifier svm -o a.csv/new", "cannot be written"),
                             ("a.csv --classifier svm --recall 90 -o new", "--recall"),
                             ("a.csv --classifier svm:threshold=1 --recall 0.9 -o new", "one of the two"),
                             ("a.csv --classifier python=sklearn.svm.SVC -o new", "cannot be saved"),
                             ("one.csv --classifier svm -o new", "only one row"),
                             ("tornado --classifier svm -o new", "tornado")]:
        assert cause in refusal("fit", *arguments.split())
    assert sorted(os.listdir()) == ["a.csv", "m", "one.csv"]


@pytest.mark.parametrize("recall", [0.5, 0.95])
def test_a_required_recall_holds_on_new_rows(recall):
    skewbench("fit", write_blobs("a.csv", 400, 1600, distance=0.8), "--classifier", "logistic", "--recall", recall,
              "-o", "m")
    rows = predict("m", write_blobs("new.csv", 2000, 0, distance=0.8, seed=2))
    error = math.sqrt(recall * (1 - recall) * (1 / 400 + 1 / 2000))
    assert sum(row["predicted"] == "yes" for row in rows) / 2000 == pytest.approx(recall, abs=3 * error)


@pytest.mark.parametrize("lines", [
    ["x3;X1;x2", "0;1,5;2"], ["Title", "x1\tx2\tx3\tnote", "1.5\t2\t0\ta, b; c"], ["1.5,2,0"], ["1.5 2 0 no"],
    ["# x1,x2,x3", "1.5,2,0"], ["0 1:1.5 2:2"], ["x1,x2,x3,class", "1.5,2,0,"],
    ["@relation r", "@attribute x2 real", "@attribute x1 real", "@attribute x3 real", "@data", "2,1.5,0"]])
def test_one_row_is_read_in_any_form(blobs, lines):
    assert predict("m", "-", input="\n".join(lines)) == predict("m", write("b.csv", "x1,x2,x3", "1.5,2,0"))


def test_the_schema_settles_what_one_row_cannot():
    rows = [f"{i % 9},{i * 37 % 100:03};{['01', '1', 'NB'][i % 3]};{'+1' if i % 4 == 0 else '-1'}" for i in range(40)]
    write("a.csv", "dose;ward;y", "0,5;1;-1", "-99;1;-1", *rows)
    skewbench("fit", "a.csv", "--categorical", "ward", "--missing=-99", "--classifier", "logistic", "-o", "m")
    whole = predict("m", "a.csv")
    assert {row["predicted"] for row in whole} <= {"+1", "-1"}
    for index, line in [(3, rows[1]), (5, rows[3]), (1, "NA;1;-1")]:
        assert predict("m", write("b.csv", "dose;ward;y", line)) == [whole[index]]


@pytest.mark.parametrize("name", ["csv_headerless_01.csv", "libsvm_sparse.libsvm", "libsvm_zero_based.libsvm"])
def test_a_file_without_names_is_matched_by_position(name):
    data = SOURCE / "tests/e2e/inputs/same" / name
    skewbench("fit", data, "--classifier", "svm", "-o", "m")
    whole = predict("m", data)
    assert len(whole) == 60 and predict("m", "-", input=data.read_text().splitlines()[4]) == [whole[4]]
    assert "by position" in refusal("predict", "m", write("b.csv", "1,2,3,4,5,6,7,8,9,10,11,12"))


def test_a_line_that_gets_no_score_is_named(blobs):
    done = skewbench("predict", "m", write("b.csv", "x1,x2,x3", "1,2,3", ",,", "4,5,6", "Source: lab"))
    assert len(done.stdout.splitlines()) == 4
    assert "nothing in any field, the first on line 3" in done.stderr and "line 5" in done.stderr


def test_one_of_keels_training_files_brings_in_no_test_rows():
    head = ["@relation r", *(f"@attribute x{j} real" for j in (1, 2, 3)), "@attribute class {yes,no}", "@data"]
    rows = write_blobs("a.csv").read_text().splitlines()[1:]
    for fold, (train, test) in enumerate([(rows[:60], rows[60:]), (rows[60:], rows[:60])], 1):
        write(f"set-2-{fold}tra.dat", *head, *train)
        write(f"set-2-{fold}tst.dat", *head, *test)
    assert "trained on 60 rows" in skewbench("fit", "set-2-1tra.dat", *PLAIN, "-o", "m").stdout
    assert len(predict("m", "set-2-1tst.dat")) == 40
    assert "Kept 60 rows" in skewbench("resample", "set-2-1tra.dat", "--sampler", "smote", "-o", "-").stderr
    verdict = skewbench("run", "set-2-1tra.dat", "--classifier", "svm", "--classifier", "logistic").stdout
    assert "trained on 100 rows" in skewbench(*re.search(r"skewbench (fit .*model)", verdict)[1].split()).stdout


def test_kept_columns_stay_text(blobs):
    write("b.csv", "id,score,x1,x2,x3", '007,"a,""b""",1,1,1', "=1+1,-3,1,1,1")
    rows = predict("m", "b.csv", "--keep", "id", "--keep", "2")
    assert list(rows[0])[:4] == ["id", "score (input)", "score", "predicted"]
    assert [list(row.values())[:2] for row in rows] == [["007", 'a,"b"'], ["'=1+1", "-3"]]
    assert '"=1+1"' in skewbench("predict", "m", "b.csv", "--keep", "id").stderr
    done = skewbench("predict", "m", "b.csv", "--keep", "id", "--raw")
    assert "\n=1+1," in done.stdout and "apostrophe" not in done.stderr


@pytest.mark.parametrize("positive, negative, guarded", [("+", "-", False), ("+ve", "-ve", True)])
def test_what_resample_writes_reads_back_as_it_was(positive, negative, guarded):
    Path("a.csv").write_text(write_blobs("a.csv").read_text().replace("yes", positive).replace("no", negative))
    said = skewbench("resample", "a.csv", "--sampler", "smote", "-o", "out.csv").stderr
    assert ("'" in Path("out.csv").read_text(), "--raw" in said) == (guarded, guarded)
    skewbench("resample", "a.csv", "--sampler", "smote", "--raw", "-o", "raw.csv")
    assert Path("raw.csv").read_text() == Path("out.csv").read_text().replace("'", "")
    skewbench("fit", "a.csv", *PLAIN, "-o", "m")
    assert f'160 more rows, 80 of them "{positive}"' in skewbench("update", "m", "out.csv").stdout


def test_a_bad_row_or_column_leaves_no_output(blobs):
    write("b.csv", *blobs, *blobs[1:] * 100, "1,4mm,1,no")
    assert 'b.csv:10102: column "x2": "4mm"' in refusal("predict", "m", "b.csv", "-o", "out.csv")
    assert '"x3"' in refusal("predict", "m", write("b.csv", "x1,x2,z", "1,2,3"), "-o", "out.csv")
    assert '"x1"' in refusal("predict", "m", write("b.csv", "a,b,c", "1,2,3"), "-o", "out.csv")
    assert "is an input" in refusal("predict", "m", "a.csv", "-o", "m")
    assert sorted(os.listdir()) == ["a.csv", "b.csv", "m"]


def test_memory_does_not_grow_with_the_rows():
    header, *rows = write_blobs("a.csv").read_text().splitlines()
    skewbench("fit", "a.csv", "--classifier", "logistic", "-o", "m")
    measure = ("import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
               "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)")

    def kilobytes(copies):
        write("b.csv", header, *rows * copies)
        command = [PROGRAM, "predict", "m", "b.csv", "-o", "o"]
        return int(subprocess.check_output([sys.executable, "-c", measure, *command]))
    assert kilobytes(1000) + 8000 > kilobytes(10_000)
    assert Path("o").read_bytes().count(b"\n") == 1_000_001
