"""run DIR, and the bundle for reviewers."""
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from support import PROGRAM, read_csv, skewbench, write_blobs

TWICE = """
import numpy as np

class Twice:
    def fit_resample(self, X, y):
        return np.vstack([X, X[y == 1]]), np.r_[y, y[y == 1]]
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    for folder in ("work/code", "tables"):
        Path(folder).mkdir(parents=True)
    write_blobs("tables/blobs.csv")
    Path("work/code/mine.py").write_text(TWICE)
    Path("work/code/study.toml").write_text(f'data = ["{tmp_path}/tables/blobs.csv", "glass"]\n'
                                            'samplers = { mine = { python = "mine.py:Twice" } }\n'
                                            'classifiers = { knn = { k = [3, 5] } }\n')
    monkeypatch.chdir("work")


REQUESTS = [["code/study.toml", "--folds", 3, "--repeats", 1],
            ["../tables/*.csv", "--target", "class", "--drop", "x3", "--sampler", "mine:python=code/mine.py:Twice",
             "--classifier", "knn", "--metrics", "auc,f1", "--folds", 3, "--repeats", 1]]


@pytest.mark.parametrize("words", REQUESTS)
def test_a_folder_runs_again_from_anywhere(project, monkeypatch, words):
    skewbench("run", *words, "-o", "out")
    before = Path("out/summary.csv").read_bytes()
    Path("code/study.toml").unlink()
    monkeypatch.chdir("..")
    assert " 0 to compute" in skewbench("run", "work/out").stderr
    assert " 0 reused" in skewbench("run", "work/out", "-o", "afresh").stderr
    assert Path("work/out/summary.csv").read_bytes() == Path("afresh/summary.csv").read_bytes() == before
    skewbench("run", "afresh", "--repeats", 2, "-o", "afresh")
    assert {row["n"] for row in read_csv("afresh/summary.csv")} == {"6"}


@pytest.mark.parametrize("words", REQUESTS)
def test_a_bundle_gives_the_same_table_with_nothing_else(project, tmp_path, monkeypatch, words):
    skewbench("run", *words, "-o", "out")
    assert "holds your data" in skewbench("report", "out", "--bundle", "../paper.zip").stderr
    monkeypatch.chdir("..")
    for folder in ("work", "tables"):
        shutil.rmtree(folder)
    with zipfile.ZipFile("paper.zip") as bundle:
        assert not any(str(tmp_path).encode() in bundle.read(name) for name in bundle.namelist())
        assert b"numpy" in bundle.read("README.txt").lower()
        bundle.extractall("reviewer")
    subprocess.run(["sh", "reviewer/run.sh"], check=True,
                   env={**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"})
    assert Path("reviewer/results/summary.csv").read_bytes() == Path("reviewer/expected/summary.csv").read_bytes()


def test_a_source_that_changed_is_not_bundled(project):
    skewbench("run", *REQUESTS[1], "-o", "out")
    Path("code/mine.py").write_text(TWICE.replace("== 1", "== 0"))
    assert "mine.py: this file has changed" in skewbench("report", "out", "--bundle", "paper.zip", status=2).stderr
    assert not Path("paper.zip").exists()


def test_a_bundle_repeats_the_flags_of_its_report(project):
    skewbench("run", *REQUESTS[0], "-o", "out")
    skewbench("report", "out", "--datasets", "gl*", "--metrics", "mcc", "--control", "", "--bundle", "paper.zip")
    with zipfile.ZipFile("paper.zip") as bundle:
        bundle.extractall("reviewer")
    subprocess.run(["sh", "reviewer/run.sh"], check=True,
                   env={**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"})
    expected = read_csv("reviewer/expected/summary.csv")
    assert read_csv("reviewer/results/summary.csv") == expected
    assert [(row["dataset"], row["metric"]) for row in expected] == [("glass", "mcc")]
