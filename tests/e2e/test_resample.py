"""resample and its plot, and the report that a script makes."""
import json
import random
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy
import pytest

from support import PROGRAM, SOURCE, read_csv, skewbench, write_blobs


def numbers(rows):
    return numpy.array([[float(row[f"x{j}"]) for j in "123"] for row in rows])


def texts(svg):
    return [element.text for element in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]


def test_a_messy_file_comes_back_in_its_own_terms():
    pumps = SOURCE / "docs/examples/pumps.csv"
    header, *source = [line.split(";") for line in pumps.read_text().splitlines()[1:]]
    skewbench("resample", "-", "--sampler", "smote:rate=200%", "-o", "out.csv", input=pumps.read_text())
    rows = read_csv("out.csv")
    assert list(rows[0]) == header
    assert [list(row.values()) for row in rows[:160]] == [
        ["" if field == "NA" else field.replace(",", ".").rstrip("0").rstrip(".") if "," in field else field
         for field in fields] for fields in source]
    positives = [row for row in rows[:160] if row["failed"].lower() == "yes"]
    heat = [float(row["temperature"]) for row in rows[:160] if row["temperature"]]
    assert len(rows) == 160 + 2 * len(positives)
    for row in rows[160:]:
        assert (row["pump"], row["checked"], row["failed"]) == ("", "", "yes")
        assert row["site"] in {row["site"] for row in positives}
        assert min(heat) <= float(row["temperature"] or heat[0]) <= max(heat)


@pytest.mark.parametrize("sampler", ["random-over", "python=imblearn.over_sampling.RandomOverSampler"])
@pytest.mark.parametrize("scale", ["standard", "minmax"])
def test_copies_have_no_rounding_dust(sampler, scale):
    header, *lines = write_blobs("a.csv").read_text().splitlines()
    Path("a.csv").write_text("\n".join(["level," + header] + ["0.1," + line for line in lines]))
    skewbench("resample", "a.csv", "--sampler", sampler, "--scale", scale, "-o", "out.csv")
    rows = read_csv("out.csv")
    assert len(rows) == 160 and {row["level"] for row in rows} == {"0.1"}
    positives = numbers(row for row in rows[:100] if row["class"] == "yes")
    assert set(map(tuple, numbers(rows[100:]))) <= set(map(tuple, positives))


def test_an_under_sampler_keeps_the_order_and_other_columns():
    header, *lines = write_blobs("a.csv").read_text().splitlines()
    lines = [f"r{i:03},{line}" for i, line in enumerate(["0,0,0,"] + lines)]
    Path("a.csv").write_text("\n".join(["id," + header] + lines))
    skewbench("resample", "a.csv", "--sampler", "random-under", "-o", "out.csv", "--plot", "plot.svg")
    kept = Path("out.csv").read_text().splitlines()[1:]
    assert len(kept) == 40 and kept == sorted(kept) and set(kept) < set(lines[1:])
    assert {"no", "yes", "60 removed"} <= set(texts("plot.svg"))


def write_table(header, make_row, rows=200):
    draw = random.Random(1)
    Path("a.csv").write_text("\n".join([header] + [",".join(map(str, make_row(i, draw))) for i in range(rows)]))


@pytest.mark.parametrize("sampler", ["smote", "pdfos"])
def test_whole_numbers_stay_whole_and_within_their_range(sampler):
    write_table("visits,flag,x,class",
                lambda i, draw: (draw.randrange(6), draw.randrange(2), draw.random(), i % 5 == 0))
    skewbench("resample", "a.csv", "--sampler", sampler, "-o", "out.csv")
    new = read_csv("out.csv")[200:]
    assert {row["visits"] for row in new} == set("012345") and {row["flag"] for row in new} == set("01")
    assert len({row["x"] for row in new}) == 120


def test_rows_marked_as_test_are_neither_used_nor_written():
    write_table("x,split,class",
                lambda i, draw: (draw.random() + 0.5 * (i >= 150), ["train", "test"][i >= 150], i % 5 == 0))
    command = ["resample", "a.csv", "--sampler", "smote", "-o", "out.csv", "--plot", "plot.svg"]
    assert "--holdout split=test" in skewbench(*command, status=2).stderr
    assert "50 rows, is neither" in skewbench(*command, "--holdout", "split=test").stderr
    rows = read_csv("out.csv")
    assert len(rows) == 240 and max(float(row["x"]) for row in rows) < 1 and {row["split"] for row in rows} == {"train"}


@pytest.mark.parametrize("sampler", ["smote", "random-under"])
def test_a_ticked_or_blank_label_reads_back(sampler):
    write_table("a,b,fraud", lambda i, draw: (draw.gauss(3 * (i % 5 == 0), 1), draw.random(), "x" * (i % 5 == 0)))
    skewbench("resample", "a.csv", "--sampler", sampler, "-o", "out.csv")
    found = json.loads(skewbench("inspect", "out.csv", "--json").stdout)
    assert (found["positive"], found["rows"]) == ("x", 320 if sampler == "smote" else 80)


@pytest.mark.parametrize("sampler", ["smote", "smote:rate=2:1", "smote:rate=20:1", "pdfos", "random-over:rate=3:2",
                                     "random-over:rate=10:1", "random-under"])
def test_fit_on_the_new_file_never_takes_the_common_class_for_positive(sampler):
    write_table("a,b,class",
                lambda i, draw: (draw.gauss(3 * (i % 5 == 0), 1), draw.random(), "cat" if i % 5 else "owl"))
    assert "--positive owl" in skewbench("resample", "a.csv", "--sampler", sampler, "-o", "out.csv").stderr
    assert "--positive owl" in skewbench("fit", "out.csv", "--classifier", "logistic", "-o", "model", status=2).stderr


def test_fit_trains_on_the_rows_that_resample_writes():
    method = ["--scale", "none", "--classifier", "beta-kernel:sigma=1", "--positive", "yes", "--allow", "all"]
    skewbench("resample", write_blobs("a.csv"), "--sampler", "pdfos", "--scale", "none", "--seed", 5, "-o", "out.csv")
    skewbench("fit", "a.csv", "--sampler", "pdfos", "--seed", 5, *method, "-o", "direct")
    skewbench("fit", "out.csv", *method, "-o", "by-file")
    direct, by_file = ([line.split(",")[0] for line in skewbench("predict", model, "a.csv").stdout.splitlines()]
                       for model in ("direct", "by-file"))
    assert direct == by_file


def test_the_plot_has_the_leading_components_or_the_features():
    skewbench("resample", write_blobs("a.csv"), "--sampler", "smote", "-o", "out.csv", "--plot", "plot.svg")
    shares = numpy.linalg.eigvalsh(numpy.corrcoef(numbers(read_csv("a.csv")).T))[::-1] / 3
    assert re.findall(r"component \d \((\d+)%", Path("plot.svg").read_text()) == [f"{100 * s:.0f}" for s in shares[:2]]
    Path("a.csv").write_text(Path("a.csv").read_text().replace("x1", "<b>&"))
    skewbench("resample", "a.csv", "--drop", "x3", "--sampler", "smote", "-o", "out.csv", "--plot", "plot.svg")
    assert {"<b>&", "x2", "60 new"} <= set(texts("plot.svg"))


@pytest.mark.parametrize("arguments, cause", [
    ("--sampler smote:k=3/5 -o out.csv", "one value"), ("--sampler smote -o a.csv", "is an input"),
    ("--sampler smote -o out.csv --plot a.csv", "is an input"), ("--sampler smote -o x --plot ./x", "same file"),
    ("-o out.csv", "--sampler is required")])
def test_refusals_write_nothing(arguments, cause):
    before = write_blobs("a.csv").read_text()
    assert cause in skewbench("resample", "a.csv", *arguments.split(), status=2).stderr
    assert [path.read_text() for path in Path().iterdir()] == [before]


def test_the_report_of_online_learning_is_what_its_script_makes():
    script = SOURCE / "reports/online_2010.py"
    subprocess.run([sys.executable, script, "--program", PROGRAM, "-o", "made"], check=True)
    made, kept = ([float(number) for number in re.findall(r"\d+(?:\.\d+)?", (folder / "README.md").read_text())]
                  for folder in (Path("made"), SOURCE / "reports/online-2010"))
    assert made == pytest.approx(kept, abs=0.011)  # the last digit may differ on another CPU
