"""A Python method's cells are reused until a file that it read has changed."""
import shutil
from pathlib import Path

import pytest

from support import read_csv, skewbench, write_study

METHOD = """
import importlib, json, os
EARLY = json.load(open("early.json"))

class Signed:
    def fit(self, X, y):
        with open("log.txt", "a") as log:
            print("fit", file=log)
        self.sign = EARLY * json.load(open("late.json")) * importlib.import_module("hel" + "per").SIGN
        self.sign *= -1 if os.path.exists("optional") else 1
        return self

    def decision_function(self, X):
        return self.sign * X[:, 0]
"""


@pytest.fixture
def study():
    Path("a").mkdir()
    for name, text in {"signed.py": METHOD, "early.json": "1", "late.json": "1", "helper.py": "SIGN = 1"}.items():
        Path("a", name).write_text(text)
    write_study('metrics = ["auc"]\nsplit = { folds = 2, repeats = 1 }\n[samplers]\nnone = {}\n'
                '[classifiers]\nsigned = { python = "signed.py" }\nlogistic = {}', "a/study.toml")


def run(folder):
    said = skewbench("run", f"{folder}/study.toml", "-o", f"{folder}/out", "-j1").stderr
    assert "#@" not in said
    return float(read_csv(f"{folder}/out/summary.csv")[0]["mean"]), said


def test_an_edit_to_any_file_that_it_reads_recomputes_that_method_alone(study):
    auc, _ = run("a")
    assert auc > 0.7 and "4 reused" in run("a")[1]
    for name, text in ("early.json", "-1"), ("late.json", "-1"), ("helper.py", "SIGN = -1"), ("optional", ""):
        Path("a", name).write_text(text)
        now, said = run("a")
        assert now == pytest.approx(1 - auc) and "2 reused" in said
        auc = now


def test_a_copied_study_looks_at_its_own_files_and_a_shard_refuses_stale_cells(study):
    auc, _ = run("a")
    shutil.copytree("a", "b")
    Path("b/late.json").write_text("-1")
    assert "late.json" in skewbench("run", "b/study.toml", "-o", "b/out", "--shard", "1/2", status=2).stderr
    assert run("b")[0] == pytest.approx(1 - auc)
