import json
import re
import statistics
import xml.etree.ElementTree as ElementTree
from math import log
from pathlib import Path

import pytest

from support import read_csv, skewbench, write_blobs

METHODS = """
import os, time
import numpy as np

class Method:
    def __init__(self, fault=""):
        self.fault = fault

    def fit(self, x, y):
        with open("calls.txt", "a") as calls:
            print(len(y), int((y == 1).sum()), file=calls)
        if self.fault == "once" and len(open("calls.txt").readlines()) == 3:
            time.sleep(1)
        if self.fault == "memory":
            np.ones(100 << 17).sum()
        if len(y) > 40 and self.fault == "raise":
            raise ValueError('too "many" rows')
        if len(y) > 40 and self.fault == "hang":
            time.sleep(600)
        if len(y) > 40 and self.fault == "crash":
            os.kill(os.getppid(), 11)
        return self

    def decision_function(self, x):
        assert self.fault != "score"
        return x[:, 0]
"""


def python_study(fault="", top=""):
    write_blobs("blobs.csv")
    Path("mine.py").write_text(METHODS)
    Path("study.toml").write_text(f'data = ["blobs.csv"]\n{top}\n[classifiers]\n'
                                  f'mine = {{ python = "mine.py:Method", fault = "{fault}" }}\nsvm = {{}}\n')
    return "study.toml"


def test_each_stage_is_timed_on_growing_rows_in_every_format():
    done = skewbench("time", "haberman", "--sampler", "smote", "--classifier", "svm:C=1/10", "-o", "out")
    rows = read_csv("out/timing.csv")
    assert {(row["method"], row["stage"]) for row in rows} == {
        ("smote", "resample"), *((f"smote+svm (C={c})", stage) for c in (1, 10) for stage in ("fit", "score"))}
    assert "Exponent" in done.stdout and "smote+svm (C=10)" in done.stdout

    series = [row for row in rows if row["stage"] == "resample"]
    sizes = [int(row["rows"]) for row in series]
    assert sizes == [(306 - int(series[0]["test_rows"])) >> halvings for halvings in (4, 3, 2, 1, 0)]
    line = statistics.linear_regression([log(size) for size in sizes],
                                        [log(float(row["median_seconds"])) for row in series])
    assert float(series[0]["exponent"]) == pytest.approx(line.slope)

    cases = json.loads(Path("out/timing.json").read_text())["benchmarks"]
    for row in rows:
        name = f"haberman/{row['method']}/{row['stage']}/{row['rows']}/"
        runs = [case["real_time"] / 1000 for case in cases
                if case["name"].startswith(name) and case["run_type"] == "iteration"]
        assert len(runs) == 5 and int(row["peak_bytes"]) > 0
        assert [float(row[f"{figure}_seconds"]) for figure in ("median", "sd", "min", "max")] == pytest.approx(
            [statistics.median(runs), statistics.stdev(runs), min(runs), max(runs)])
        spread = statistics.median(abs(run - statistics.median(runs)) for run in runs)
        assert [case["real_time"] / 1000 for case in cases if case["name"].startswith(name) and
                case.get("aggregate_name") == "mad"] == pytest.approx([spread])

    ElementTree.parse("out/figures/timing-1.svg")
    assert all("smote" in Path(f"out/timing.{kind}").read_text() for kind in ("md", "tex", "html"))


def test_totals_add_up_the_stages_on_each_set_and_across_them():
    done = skewbench("time", "haberman", "glass", "--sampler", "none", "--sampler", "smote:then=enn", "--classifier",
                     "svm", "--classifier", "tree:bags=3", "--rows", "100,1000", "--runs", 2, "-o", "out")
    medians = {(row["dataset"], row["method"], row["stage"]): float(row["median_seconds"])
               for row in read_csv("out/timing.csv") if row["rows"] != "100"}
    totals = read_csv("out/timing-totals.csv")
    sums = {}
    for row in totals:
        place, method, total = row["dataset"], row["method"], float(row["total_seconds"])
        sampler = method.removesuffix("+svm")  # with bags, the sampling is a method's own
        assert total == pytest.approx(medians[place, method, "fit"] + medians[place, method, "score"] +
                                      (medians[place, sampler, "resample"] if "+" in method else 0))
        assert float(row["ratio_to_fastest"]) == pytest.approx(
            total / min(float(other["total_seconds"]) for other in totals if other["dataset"] == place))
        sums[method] = sums.get(method, 0) + total
    [line] = [line for line in Path("out/timing.md").read_text().splitlines() if "Ratio of sums" in line]
    assert [float(text) for text in line.split("|")[2:-1]] == pytest.approx(
        [total / min(sums.values()) for total in sums.values()], rel=0.01)
    assert len(sums) == 4 and "All data sets" in done.stdout


def test_one_slow_call_does_not_widen_the_spread():
    skewbench("time", python_study("once"), "--rows", 40, "-o", "out")
    [fit] = [row for row in read_csv("out/timing.csv") if (row["method"], row["stage"]) == ("mine", "fit")]
    shown = re.search(r"mine \S*Python\S* *\| *\S+ ± ([\d.]+)", Path("out/timing.md").read_text())[1]
    assert float(shown) < 1000 * float(fit["sd_seconds"]) / 2


def test_every_run_is_a_fresh_fit_on_a_stratified_part():
    skewbench("time", python_study(), "--rows", "1000,40", "--runs", 3, "-o", "out")
    assert Path("calls.txt").read_text().splitlines() == ["40 8"] * 4 + ["80 16"] * 4  # one to warm up


def test_memory_includes_the_processes_that_a_method_starts():
    skewbench("time", python_study("memory"), "--rows", 80, "--runs", 2, "-o", "out")
    added = {(row["method"], row["stage"]): int(row["added_bytes"]) >> 20 for row in read_csv("out/timing.csv")}
    assert 95 <= added["mine", "fit"] < 120
    assert added["mine", "score"] < 20 and added["svm", "fit"] < 20


@pytest.mark.parametrize("fault, status", [("raise", "error"), ("hang", "timeout"), ("crash", "crash")])
def test_a_failure_costs_only_its_own_figures(fault, status):
    study = python_study(fault, 'timeout = "1s"' if fault == "hang" else "")
    done = skewbench("time", study, "--rows", "40,80", "--runs", 2, "-o", "out", status=1)
    assert f"mine on 80 rows of blobs: {status}" in done.stderr
    for row in read_csv("out/timing.csv"):
        failed = (row["method"], row["rows"]) == ("mine", "80")
        assert (row["status"], row["median_seconds"] == "") == (status if failed else "ok", failed)
    assert [row["total_seconds"] == "" for row in read_csv("out/timing-totals.csv")] == [True, False]
    assert any(case.get("error_occurred") for case in json.loads(Path("out/timing.json").read_text())["benchmarks"])


def test_the_stages_before_a_failure_are_still_timed_in_every_run():
    skewbench("time", python_study("score"), "--rows", 40, "--runs", 3, "-o", "out", status=1)
    assert Path("calls.txt").read_text().splitlines() == ["40 8"] * 5  # one that fails, and one to warm up
    found = {row["stage"]: row["status"] for row in read_csv("out/timing.csv") if row["method"] == "mine"}
    assert found == {"fit": "ok", "score": "error"}


@pytest.mark.parametrize("flags", [("--rows", "many"), ("--rows", "10,"), ("--rows", "1"), ("--runs", "1")])
def test_a_bad_flag_is_refused_before_any_work(flags):
    assert flags[0] in skewbench("time", "haberman", *flags, "-o", "out", status=2).stderr
    assert not Path("out").exists()


def test_an_input_is_never_replaced():
    before = write_blobs("timing.csv").read_bytes()
    skewbench("time", "timing.csv", "-o", ".", status=2)
    assert Path("timing.csv").read_bytes() == before
