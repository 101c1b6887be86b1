"""export: ONNX's checker accepts the file, and ONNX Runtime scores as predict does."""
import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from loans import numbers, write_loans, write_rows
from support import SOURCE, read_csv, shared, skewbench, write_blobs

onnx = pytest.importorskip("onnx")
RUNTIME = os.environ.get("SKEWBENCH_ONNX_PYTHON", sys.executable)
KERNELS = ("svm", "pso-ofs", "loo-auc-ofs", "kmeans-wlse")


@pytest.fixture(scope="module")
def has_runtime():
    return subprocess.run([RUNTIME, "-c", "import onnxruntime"], capture_output=True).returncode == 0


def need(has_runtime):
    if not has_runtime:
        pytest.skip("only the file's form was checked: set SKEWBENCH_ONNX_PYTHON to a Python that has onnxruntime")


def export(model, *flags):
    said = skewbench("export", model, *flags, "-o", "m.onnx").stderr
    onnx.checker.check_model(onnx.load("m.onnx"), full_check=True)
    return said


def compare(model, rows, classifier):
    skewbench("predict", model, rows, "--allow", "all", "--raw", "-o", "out.csv")
    ours = read_csv("out.csv")
    theirs = json.loads(subprocess.check_output([RUNTIME, Path(__file__).with_name("onnx_peer.py"), "m.onnx", rows]))
    within = 1e-3 if classifier.startswith(KERNELS) else 1e-7
    for output in "score", "probability":
        expected = numbers(ours, output)
        np.testing.assert_allclose(theirs.get(output, expected[:, :0]), expected, rtol=within, atol=within)
    assert [label for label, in theirs["predicted"]] == [row["predicted"] for row in ours]


def write_later_rows(path, **shape):
    """With new levels, other spellings, gaps where training had none, and each age that a cut can lie on."""
    write_loans(path, seed=2, **shape)
    rows = read_csv(path)
    odd = [("region", "Mars"), ("region", "NORTH"), ("region", "South East"), ("region", "NA"), ("region", "SÜD"),
           ("grade", ""),
           ("grade", "b"), ("owner", "True"), ("owner", "0"), ("score", ""), ("score", "-999"), ("score", "-998"),
           ("income", "-99.9"), ("flat", "6"), *(("age", age) for age in range(17, 80))]
    for row, (column, text) in zip(rows, odd):
        row[column] = text
    write_rows(path, rows)


@pytest.mark.parametrize("classes, classifier", [
    (2, "logistic:bags=2"), (2, "boosted-trees"), (2, "boosted-trees:rounds=5"), (2, "tree:calibrate=isotonic"),
    (2, "forest:trees=10,min_leaf=3"), (2, "easy-ensemble:members=2,calibrate=none"), (2, "svm"), (2, "kmeans-wlse"),
    (2, "pso-ofs:max_nodes=3,steps=3"), (3, "boosted-trees:eta=0.3"), (3, "forest:trees=10,calibrate=isotonic"),
    (3, "logistic:decompose=ovo"), (3, "tree:decompose=ovr,max_depth=3,bags=2"), (3, "svm:decompose=ovo"), (3, "svm"),
    (3, "loo-auc-ofs:max_nodes=3")])
def test_the_export_scores_as_predict_does(classes, classifier, has_runtime):
    skewbench("fit", *write_loans("train.csv", classes=classes), "--classifier", classifier, "-o", "m.model")
    assert '"score (input)"' in export("m.model")
    need(has_runtime)
    write_later_rows("later.csv", classes=classes)
    compare("m.model", "later.csv", classifier)


@pytest.mark.parametrize("classes, classifier", [(2, "boosted-trees:eta=0.3"), (3, "logistic")])
def test_hashed_levels_come_from_the_training_table(classes, classifier, has_runtime):
    table = write_loans("train.csv", 900, classes, shops=110)
    skewbench("fit", *table, "--classifier", classifier, "-o", "m.model")
    assert "--levels DATA" in skewbench("export", "m.model", "-o", "m.onnx", status=2).stderr
    write_loans("other.csv", shops=109)
    said = skewbench("export", "m.model", "--levels", "other.csv", "-o", "m.onnx", status=2).stderr
    assert "lacks 1 of the model's 110 levels" in said and not Path("m.onnx").exists()

    write_loans("wider.csv", shops=120)
    assert 'holds the levels of "shop"' in export("m.model", "--levels", "wider.csv")
    assert b"Shop 109" in Path("m.onnx").read_bytes() and b"Shop 110" not in Path("m.onnx").read_bytes()
    need(has_runtime)
    write_later_rows("later.csv", classes=classes, shops=120)
    compare("m.model", "later.csv", classifier)


def test_the_export_says_that_it_needs_tidy_text():
    skewbench("fit", *write_loans("train.csv"), "--classifier", "logistic", "-o", "m.model")
    assert 'Pass "region"' in export("m.model")
    skewbench("fit", write_blobs("numbers.csv"), "--classifier", "logistic", "-o", "m.model")
    assert "Trim" not in export("m.model")


def test_another_classifier_is_refused_by_name_and_no_other_file_is_replaced():
    table = write_loans("train.csv")
    skewbench("fit", *table, "--classifier", "knn", "-o", "m.model")
    assert "knn cannot be exported" in skewbench("export", "m.model", "-o", "m.onnx", status=2).stderr
    skewbench("fit", *table, "--classifier", "logistic", "-o", "m.model")
    Path("theirs.onnx").write_text("kept")
    skewbench("export", "m.model", "-o", "theirs.onnx", status=2)
    assert Path("theirs.onnx").read_text() == "kept"
    for _ in range(2):
        export("m.model")


@pytest.mark.parametrize("name", ["boosted-trees", "forest", "adaboost", "logistic", "svm", "pso-ofs"])
def test_released_models_export(name, has_runtime):
    folder = SOURCE / "tests/compat/models"
    export(folder / f"{name}.model")
    need(has_runtime)
    Path("rows.csv").write_text((folder / "rows.csv").read_text().replace(",", ".").replace(";", ","))
    compare(folder / f"{name}.model", "rows.csv", name)


@pytest.mark.parametrize("source, label, classifier", [
    ("tables/hmeq.csv.gz", "BAD", "boosted-trees"), ("tables/hmeq.csv.gz", "BAD", "svm"),
    ("tables/amazon.csv.gz", "ACTION", "boosted-trees:eta=0.3")])
def test_real_tables(source, label, classifier, has_runtime):
    need(has_runtime)
    header, *lines = gzip.decompress(shared(f"data/{source}").read_bytes()).decode().splitlines(keepends=True)
    Path("train.csv").write_text("".join([header, *lines[::4]]))
    Path("later.csv").write_text("".join([header, *lines[1::8]]))
    categories = [f"--categorical={name}" for name in header.strip().split(",") if label == "ACTION" != name]
    skewbench("fit", "train.csv", "--target", label, *categories, "--allow", "all", "--classifier", classifier, "-o",
              "m.model")
    export("m.model", "--levels", "train.csv")
    compare("m.model", "later.csv", classifier)
