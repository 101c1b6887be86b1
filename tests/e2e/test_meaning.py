"""Files whose meaning is easy to misread: the label, leaks, blanks and amounts, through run, predict and resample."""
import csv
import io
import json
import random
import shlex
import subprocess
from pathlib import Path

import pytest

from support import PROGRAM, SOURCE, read_csv, shared, skewbench, write_blobs

FILES = SOURCE / "tests/e2e/meaning"
with open(FILES / "expected.tsv", encoding="utf-8", newline="") as table:
    CASES = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def has_words(words, text):
    """`;` joins terms, and `|` gives alternatives."""
    return all(any(word.lower() in text.lower() for word in term.split("|")) for term in words.split(";"))


def inspect(*arguments):
    return json.loads(skewbench("inspect", *arguments, "--json").stdout)


def write(name, rows):
    with open(name, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return name


def scores(*arguments):
    return [float(row["score"]) for row in csv.DictReader(io.StringIO(skewbench("predict", *arguments).stdout))]


def auc(folder):
    return next(float(row["mean"]) for row in read_csv(f"{folder}/summary.csv")
                if (row["method"], row["metric"]) == ("logistic", "auc"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["why"])
def test_a_file_is_read_as_it_is_meant(case):
    """A case that `asks` may instead say its words on one line; one that is `safe` may instead be refused."""
    file, flags = FILES / case["file"], shlex.split(case["flags"])
    done = subprocess.run([PROGRAM, "run", file, *flags, "--sampler", "none", "--sampler", "smote", "--classifier",
                           "logistic", "--folds", "3", "-o", "out"], capture_output=True, encoding="utf-8")
    said = done.stderr.replace(str(file), "").replace(file.stem, "")
    if case["outcome"] == "safe" and done.returncode == 2:
        return
    if case["outcome"] == "asks" and any(has_words(case["words"], line) for line in said.splitlines()):
        return
    if case["outcome"] == "stops":
        assert done.returncode == 2 and has_words(case["words"], said)
        return
    assert done.returncode == 0, said
    found = inspect(file, *flags)
    for key in ("target", "rows", "features", "positives"):
        assert case[key] in ("", str(found[key]))
    assert case["outcome"] != "reads" or has_words(case["words"], said)
    assert not case["shown"] or has_words(case["words"], " ".join(found["warnings"]).replace(file.stem, ""))
    assert auc("out") >= float(case["auc"] or 0)


def loans(money, rate, tick):
    draw = random.Random(1)
    rows = [["owed", "rate", "insured", "late"]]
    for _ in range(120):
        late = draw.random() < 0.25
        rows.append([money(round(draw.gauss(900 + 700 * late, 800), 2)), rate(round(draw.uniform(2, 30), 1)),
                     tick[draw.random() < 0.7 - 0.5 * late], draw.choice([1, 2, 5]) * late])
    return rows


def test_a_model_reads_amounts_and_blanks_as_it_did_in_training():
    plain = loans(str, str, ["no", "yes"])
    dressed = loans(lambda x: f"${x:,.2f}" if x >= 0 else f"(${-x:,.2f})", "{}%".format, ["", "Yes"])
    for name, rows in ("plain", plain), ("dressed", dressed):
        skewbench("fit", write(f"{name}.csv", rows), "--positive", ">0", "--classifier", "beta-kernel:sigma=1",
                  "-o", name)
    expected = scores("plain", "plain.csv")
    assert scores("dressed", "dressed.csv") == expected
    for row in 1, 2, 3, 4:
        assert scores("dressed", write("one.csv", [dressed[0], dressed[row]])) == [expected[row - 1]]
    other = write("euros.csv", [dressed[0], ["€5.00", "3%", "", 0]])
    assert 'is not in "$"' in skewbench("predict", "dressed", other, status=2).stderr
    batch = write("batch.csv", [dressed[0], ["$5.00", "3%", "", 7], ["$6.00", "4%", "Yes", 0]])
    assert '2 more rows, 1 of them ">0"' in skewbench("update", "dressed", batch).stdout


def test_predict_passes_over_units_and_totals_and_says_so():
    header, *rows = csv.reader(write_blobs("a.csv").read_text().splitlines())
    skewbench("fit", "a.csv", "--classifier", "logistic", "-o", "m")
    write("b.csv", [["name", *header[:3]], ["", "mm", "kg", "s"], *[["Ann", *row[:3]] for row in rows],
                    ["Total", 30.5, 20.5, 10.5]])
    assert scores("m", "b.csv") == scores("m", "a.csv")
    assert has_words("units;totals", skewbench("predict", "m", "b.csv").stderr)


@pytest.mark.parametrize("sampler", ["smote", "smote:rate=200%", "adasyn", "borderline-smote", "random-over", "pdfos"])
def test_a_file_that_resample_wrote_is_known_for_one_even_when_shuffled(sampler):
    assert inspect(write_blobs("a.csv", positives=40, negatives=300, features=6, distance=0.5))["warnings"] == []
    skewbench("resample", "a.csv", "--sampler", sampler, "-o", "b.csv")
    header, *rows = csv.reader(Path("b.csv").read_text().splitlines())
    random.Random(1).shuffle(rows)
    assert "over-sampled" in " ".join(inspect(write("c.csv", [header, *rows]))["warnings"])


def test_a_large_category_whose_values_repeat_is_kept_unless_it_names_people():
    draw = random.Random(1)
    write("a.csv", [["shop", "merchant_id", "customer_id", "class"]] + [
        [f"s{i % 12000}", f"{draw.randrange(300):04}", draw.randrange(300), draw.random() < 0.1] for i in range(15000)])
    found = inspect("a.csv")
    assert {column["name"]: set(column["levels"]) for column in found["columns"]} == {
        "shop": {f"s{i}" for i in range(12000)}, "merchant_id": {f"{i:04}" for i in range(300)}}
    assert has_words("--group customer_id", " ".join(found["notices"])) and not found["groups"]
    assert has_words('target-encoded: "shop".', " ".join(inspect("a.csv", "--one-hot", "merchant_id")["notices"]))


def test_the_damaged_ecoli_cuts_and_no_others_say_so(monkeypatch):
    mirror = shared("data/mirror")
    monkeypatch.setenv("SKEWBENCH_DATA", str(mirror))
    for file in mirror.glob("keel/ecoli*"):
        found = inspect(f"keel/{file.stem}")
        assert ("damaged" in " ".join(found["notices"])) == (found["columns"][0]["max"] > 1)
