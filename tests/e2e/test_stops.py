"""A doubt stops a command before any work; and what predict writes lines up with what it reads."""
import json
import os
import random
from pathlib import Path

import pytest

from support import shared, skewbench


def write_rows(name, count=200, seed=1, amount=str, names="amount,speed,fraud"):
    draw = random.Random(seed)
    lines = [f"{amount(round(draw.lognormvariate(5 + (i % 5 == 0), 0.6)))},{draw.gauss(0, 1):.2f},{i % 5 == 0:d}"
             for i in range(count)]
    Path(name).write_text("\n".join([names, *lines, ""]))
    return name


@pytest.fixture
def model():
    skewbench("fit", write_rows("a.csv"), "--classifier", "logistic", "-o", "m")
    return "m"


def test_a_doubt_stops_run_and_fit_but_not_inspect_and_once_allowed_stands_beside_the_verdict():
    data = [write_rows("a.csv"), "--holdout", write_rows("b.csv", seed=2, amount=lambda x: x / 100)]
    for command in "run", "fit":
        said = skewbench(command, *data, "--classifier", "logistic", "--allow", "leak", "-o", "out", status=2).stderr
        assert '"amount" is far smaller' in said and "--allow shift" in said and not os.path.exists("out")
    for allow, level in ([], "doubt"), (["--allow", "all"], "warning"):
        done = skewbench("inspect", *data, *allow, "--json")
        [shift] = [one for one in json.loads(done.stdout)["findings"] if one["code"] == "shift"]
        assert (shift["level"], shift["columns"]) == (level, ["amount"]) and done.stderr.startswith(f"a: {level}: ")
    Path("study.toml").write_text('allow = "shift"\ndata = [{ file = "a.csv", holdout = "b.csv" }]')
    skewbench("run", "study.toml", "--classifier", "logistic", "-o", "out")
    assert "far smaller" in Path("out/tables.md").read_text()
    assert "leak or dependent" in skewbench("inspect", "a.csv", "--allow", "leaks", status=2).stderr


def test_predict_writes_nothing_of_a_broken_feed_and_judges_by_the_whole_file(model):
    broken = write_rows("b.csv", 5000, amount=lambda x: "")
    done = skewbench("predict", model, broken, status=2)
    assert done.stdout == "" and '"amount" is blank in 5000 of 5000 rows' in done.stderr
    assert "warning: " in skewbench("predict", model, broken, "--allow", "shift").stderr
    Path("c.csv").write_text(Path(broken).read_text() + Path(write_rows("c.csv", 2000)).read_text().split("\n", 1)[1])
    assert skewbench("predict", model, "c.csv").stdout.count("\n") == 7001


def test_each_line_of_a_file_has_its_line_of_output(model):
    header, *scores = skewbench("predict", model, "-", input="amount,speed\n100,1\n200,2\n300,3\n").stdout.splitlines()
    empty = "," * header.count(",")
    text = 'amount,speed,note\n-,-,\n100,1,"two\nlines"\n,,\n200,2,\n\n# checked\n300,3,\n,,\n\n'
    assert skewbench("predict", model, "-", input=text).stdout.splitlines() == [
        header, "", scores[0], empty, scores[1], "", "", scores[2], empty]


def test_the_order_of_the_rows_can_be_the_time():
    header, *rows = Path(write_rows("a.csv")).read_text().splitlines()
    Path("b.csv").write_text("\n".join([f"when,{header}", *(f"{i},{row}" for i, row in enumerate(rows))]))
    for name, time in ("a", "row-order"), ("b", "when"):
        skewbench("run", f"{name}.csv", "--time", time, "--classifier", "logistic", "-o", name)
    assert Path("a/summary.csv").read_text().replace("\na,", "\nb,") == Path("b/summary.csv").read_text()


@pytest.mark.parametrize("name, target, column", [("kick", "IsBadBuy", "SubModel"),
                                                  ("diabetes130", "readmitted", "diag_1")])
def test_a_real_table_with_codes_is_read(name, target, column):
    found = json.loads(skewbench("inspect", shared(f"data/tables/{name}.csv.gz"), "--target", target, "--json").stdout)
    assert {one["name"]: one["type"] for one in found["columns"]}[column] == "category"
