"""The script that answers the open study's questions, and the tables that it has made."""
import re
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from support import PROGRAM, SOURCE, read_csv, skewbench

REPORTS = SOURCE / "reports"
STUDIES = {"keel-100": "KEEL", "large-tables": "Large tables", "many-classes": "Many classes"}
SCRIPT = runpy.run_path(REPORTS / "keel_100.py")


@pytest.mark.parametrize("sources", [12, 21])
def test_an_interval_holds_the_shifts_that_wilcoxons_test_does_not_reject(sources):
    gains = pd.Series(np.random.default_rng(sources).exponential(size=sources))
    _, low, high = SCRIPT["hodges_lehmann"](gains)
    shifts = [low - 1e-9, low + 1e-9, high - 1e-9, high + 1e-9]
    assert [stats.wilcoxon(gains - shift).pvalue < 0.05 for shift in shifts] == [True, False, False, True]


@pytest.mark.parametrize("data", ['"haberman"', '{ name = "glass", multiclass = true }'])
def test_the_brier_score_before_calibration_is_that_of_a_run_without_it(data):
    Path("study.toml").write_text(f"data = [{data}]\n")
    flags = ("--classifier forest:threshold=tuned --classifier self-paced --classifier boosted-trees:rounds=5 "
             "--metrics brier --folds 2 --repeats 1").split()
    skewbench("run", "study.toml", *flags, "-o", "plain")
    skewbench("run", "study.toml", *flags, "--calibrate", "sigmoid", "-o", "calibrated")
    plain = {(row["dataset"], row["method"]): float(row["mean"]) for row in read_csv("plain/summary.csv")}
    assert dict(SCRIPT["brier_before"](PROGRAM, Path("calibrated"))) == pytest.approx(plain)


@pytest.mark.parametrize("study", STUDIES)
def test_the_tables_follow_from_the_means(study):
    assert SCRIPT["answers"](pd.read_csv(REPORTS / study / "means.csv")) == (REPORTS / study / "tables.md").read_text()


def rows(study, heading):
    """The values of the table below a heading, by their first two columns: the metric and the baseline."""
    section = (REPORTS / study / "tables.md").read_text().partition(heading)[2].partition("\n## ")[0]
    lines = [line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("| ")]
    return {(metric, baseline): values for metric, baseline, *values in lines[2:]}


def lines_of_the_page(study):
    """The page's rows for a study: its answers, and its median ratios of Brier scores."""
    answers = {key: f"**yes**, {ahead} of {rivals}" if answer == "yes" else answer
               for key, (answer, rivals, ahead, *_) in rows(study, "## Questions 1").items()}
    ratios = {key: values[4] for key, values in rows(study, "## Question 3").items()}
    for learner in SCRIPT["LEARNERS"]:
        start = f"| {STUDIES[study]} | `{learner}` | "
        if ("Brier, after", learner) in ratios:
            yield start + " | ".join(answers[metric, f"{kind}-{learner}"] for kind in ("threshold", "weighted")
                                     for metric in ("G-mean", "Average precision")) + " |"
        if ("Brier, before", learner) in ratios:
            yield start + f"{ratios['Brier, before', learner]} | {ratios['Brier, after', learner]} |"


def test_the_page_answers_as_the_tables_do():
    page = (SOURCE / "docs/keel-100.md").read_text()
    expected = [line for study in STUDIES for line in lines_of_the_page(study)]
    assert len(expected) == 12 and set(expected) <= set(page.splitlines())

    tables = "".join((REPORTS / study / "tables.md").read_text() for study in STUDIES)
    assert set(re.findall(r"\d\.\d{3}\b", page)) <= set(re.findall(r"\d\.\d{3}\b", tables))


def test_the_headline_no_rival_is_ahead_of_a_tuned_threshold_and_on_large_tables_all_are_behind():
    for study in STUDIES:
        for (_, baseline), (_, rivals, ahead, behind, *_) in rows(study, "## Questions 1").items():
            if baseline.startswith("threshold"):
                assert ahead == "0" and (behind == rivals or study != "large-tables")
