"""Files as people save them, through `inspect` and `run`."""
import csv
import json
import math
import re
import subprocess

import pytest
from support import PROGRAM, SOURCE, read_csv, shared, skewbench, write_blobs

INPUTS = SOURCE / "tests/e2e/inputs"
GRID = ["--sampler", "smote", "--sampler", "pdfos", "--classifier", "svm", "--folds", 5, "--repeats", 1, "-j", 1]


def read_tsv(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def inspect(*arguments, **options):
    return json.loads(skewbench("inspect", *arguments, "--json", **options).stdout)


def counts(found):
    return [int(found[count]) for count in ("rows", "features", "positives")]


def means(folder):
    return {(row["method"], row["metric"]): float(row["mean"]) for row in read_csv(f"{folder}/summary.csv")}


@pytest.mark.parametrize("case", read_tsv(INPUTS / "expected.tsv"), ids=lambda case: case["file"])
def test_a_sample_file_has_its_outcome(case):
    """In `words`, which the messages must have, `;` joins terms and `|` gives alternatives."""
    file, outcome = INPUTS / case["file"], case["outcome"]
    said = skewbench("run", file, *GRID, "-o", "out", status=2 if outcome == "refused" else 0).stderr
    if outcome == "refused":
        assert file.name in said
    else:
        assert counts(inspect(file)) == counts(case)
        assert means("out") and all(map(math.isfinite, means("out").values()))
    if outcome in ("same", "close"):
        skewbench("run", INPUTS / "same/clean.csv", *GRID, "-o", "clean")
        assert means("out") == pytest.approx(means("clean"), rel=0, abs=0.02 if outcome == "close" else 0)
    said = said.replace(str(file), "").replace(file.stem, "")
    for term in filter(None, case["words"].split(";")):
        patterns = [rf"\b{word}\b" if word.isdigit() or word == "id" else re.escape(word) for word in term.split("|")]
        assert re.search("|".join(patterns), said, re.IGNORECASE), said


@pytest.mark.parametrize("name", ["clean.csv", "csv_utf16le_tabs.txt", "libsvm_sparse.libsvm", "arff_plain.arff"])
def test_a_pipe_is_read_like_a_file(name):
    done = subprocess.run([PROGRAM, "inspect", "/dev/stdin", "--json"], input=(INPUTS / "same" / name).read_bytes(),
                          capture_output=True, check=True)
    assert json.loads(done.stdout)["columns"] == inspect(INPUTS / "same" / name)["columns"]


def test_inspect_describes_the_table_for_people():
    done = skewbench("inspect", INPUTS / "hard/categorical.csv")
    assert "positive: 12 rows (20%)" in done.stdout
    assert re.search(r'colour +category +"blue", "green", "red"', done.stdout)
    assert 'categories "colour"' in done.stderr


@pytest.mark.parametrize("positives, folds, neighbours", [(3, True, True), (7, False, True), (8, False, False)])
def test_inspect_warns_of_too_few_positives(positives, folds, neighbours):
    notices = " ".join(inspect(write_blobs("few.csv", positives=positives, distance=0))["notices"])
    assert ("--folds 3" in notices, "k=5" in notices) == (folds, neighbours)


def test_a_bad_option_or_name_is_refused():
    assert "--decimal" in skewbench("inspect", "glass", "--decimal", "dot", status=2).stderr
    assert 'Did you mean "glass"?' in skewbench("inspect", "glas", status=2).stderr
    assert "folder" in skewbench("inspect", ".", status=2).stderr
    assert "100 data sets" in skewbench("inspect", "keel/*", status=2).stderr


def test_each_public_file_of_other_projects_loads_or_names_a_cause():
    folder = shared("formats")
    for case in read_tsv(folder / "origin.tsv"):
        if case["rows"]:
            found = inspect(folder / case["file"])
            assert (found["rows"], found["positives"]) == (int(case["rows"]), int(case["positives"]))
        else:
            done = subprocess.run([PROGRAM, "inspect", folder / case["file"]], capture_output=True, text=True)
            assert done.returncode == 0 or (done.returncode == 2 and case["file"] in done.stderr)


def test_keel_partition_files_give_the_whole_set():
    found = inspect(shared("data/mirror/keel-folds/yeast5"))
    assert (found["name"], found["folds"], counts(found)) == ("yeast5", 5, [1484, 8, 44])
