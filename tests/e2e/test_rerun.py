"""run DIR, and the bundle for reviewers."""
import os
import pickle
import random
import shutil
import subprocess
import zipfile
from hashlib import sha256
from importlib import metadata
from pathlib import Path

import pytest

from support import BUILD, PROGRAM, read_csv, skewbench, write_blobs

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


def rerun(bundle):
    """All the bundle's bytes, once it has given its authors' table."""
    with zipfile.ZipFile(bundle) as opened:
        opened.extractall("reviewer")
        content = b"".join(opened.read(name) for name in opened.namelist())
    subprocess.run(["sh", "reviewer/run.sh"], check=True,
                   env={**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"})
    assert Path("reviewer/results/summary.csv").read_bytes() == Path("reviewer/expected/summary.csv").read_bytes()
    return content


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
    content = rerun("paper.zip")
    assert str(tmp_path).encode() not in content and "numpy" in Path("reviewer/README.txt").read_text().lower()


def test_a_source_that_changed_is_not_bundled(project):
    skewbench("run", *REQUESTS[1], "-o", "out")
    Path("code/mine.py").write_text(TWICE.replace("== 1", "== 0"))
    assert "mine.py: this file has changed" in skewbench("report", "out", "--bundle", "paper.zip", status=2).stderr
    assert not Path("paper.zip").exists()


def test_a_bundle_repeats_the_flags_of_its_report(project):
    skewbench("run", *REQUESTS[0], "-o", "out")
    skewbench("report", "out", "--datasets", "gl*", "--metrics", "mcc", "--control", "", "--bundle", "paper.zip")
    rerun("paper.zip")
    expected = read_csv("reviewer/expected/summary.csv")
    assert [(row["dataset"], row["metric"]) for row in expected] == [("glass", "mcc")]


@pytest.mark.parametrize("keys", ['drop = ["note", "day", "part"], group = "person"',
                                  'drop = [2, "person", "day", "part"], holdout = "later.csv"',
                                  'drop = ["note", "person"], time = "day", holdout = "part=secret-b"'])
def test_a_bundle_ships_only_the_columns_that_the_study_uses(keys):
    for name, seed in ("people.csv", 1), ("later.csv", 2):
        draw = random.Random(seed)
        lines = ["email;note;person;day;part;size;kind;sick"]
        for i in range(240):
            sick, size = draw.random() < 0.25, draw.gauss(0, 1)
            lines.append(";".join([
                f"secret{seed}{i}@example.org", f"secret-{i % 3}", f"secret-p{i // 3}",
                f"2021-{1 + i // 20:02}-{1 + i % 20:02}", "secret-b" if i >= 180 else "secret-a",
                "" if i % 11 == 0 else f"{size + sick:.3f}".replace(".", ","),
                draw.choice(["01", "=a", "b,c", ""] + ["new"] * (seed - 1)), "yes" if sick else "no"]))
        Path(name).write_text("\n".join(lines) + "\n")
    Path("study.toml").write_text(f'# Why.\ndata = [\n  {{ file = "people.csv", C = [0.01, 1], {keys} }},\n]\n'
                                  'target = "sick"\nsplit = { folds = 3, repeats = 1 }\n[classifiers]\nlogistic = {}\n')
    skewbench("run", "study.toml", "-o", "out")
    skewbench("report", "out", "--bundle", "paper.zip")
    content = rerun("paper.zip")
    assert b"secret" not in content and b"2021-" not in content and b"# Why." in content


@pytest.mark.parametrize("name, before, after, flags", [
    ("a.csv", "", "777.125,0,0,maybe\n", ["--positive", "yes", "--negative", "no"]),
    ("a.csv", "", "777.125,0,0,\n", []),
    ("a.csv", "Export 777.125\n", "", ["--skip", 1]),
    ("a.arff", "@relation a\n" + "".join(f"@attribute x{i} numeric\n" for i in range(3)) +
     "@attribute class {yes,no}\n@data\n", "777.125,0,0,?\n", [])], ids=["third", "blank", "title", "arff"])
def test_a_bundle_ships_no_line_that_the_study_left_out(name, before, after, flags):
    lines = write_blobs("blobs.csv").read_text().splitlines(keepends=True)
    Path(name).write_text(before + "".join(lines[name.endswith("arff"):]) + after)
    skewbench("run", name, *flags, "--classifier", "knn", "--folds", 2, "--repeats", 1, "-o", "out")
    skewbench("report", "out", "--bundle", "paper.zip")
    assert b"777.125" not in rerun("paper.zip")


def test_a_bundle_ships_an_estimator_without_the_rows_that_it_was_fitted_to():
    import numpy as np
    from sklearn.neighbors import KNeighborsClassifier
    earlier = np.full((50, 3), 123456.789)
    Path("mine.pkl").write_bytes(pickle.dumps(KNeighborsClassifier(7).fit(earlier, [0, 1] * 25)))
    assert earlier[0].tobytes() in Path("mine.pkl").read_bytes()
    skewbench("run", write_blobs("blobs.csv"), "--classifier", "python=mine.pkl", "--folds", 2, "-j", 1, "-o", "out")
    skewbench("report", "out", "--bundle", "paper.zip")
    content = rerun("paper.zip")
    assert earlier[0].tobytes() not in content and Path("blobs.csv").read_bytes() in content


def test_data_that_changed_is_not_bundled():
    skewbench("run", write_blobs("blobs.csv"), "--classifier", "logistic", "-o", "out")
    Path("blobs.csv").write_text(Path("blobs.csv").read_text().replace("x1", "z1"))
    assert "blobs.csv: this file has changed" in skewbench("report", "out", "--bundle", "paper.zip", status=2).stderr
    assert not Path("paper.zip").exists()


def test_a_bundle_ships_what_a_method_read_unless_it_is_hidden_or_has_changed():
    Path("mine.py").write_text("class Mine:\n    def fit_resample(self, X, y):\n"
                               "        open('k.txt').read(), open('.key').read()\n        return X, y\n")
    for name in "k.txt", ".key":
        Path(name).write_text("1")
    skewbench("run", write_blobs("blobs.csv"), "--sampler", "mine:python=mine.py:Mine", "--classifier", "knn",
              "--folds", 2, "--repeats", 1, "-o", "out")
    assert ".key, which the bundle lacks" in skewbench("report", "out", "--bundle", "b.zip").stderr
    assert {"k.txt", ".key"} & set(zipfile.ZipFile("b.zip").namelist()) == {"k.txt"}
    Path("k.txt").write_text("2")
    assert "k.txt: this file has changed" in skewbench("report", "out", "--bundle", "c.zip", status=2).stderr


def run_script(status):
    done = subprocess.run(["sh", "reviewer/run.sh", "-j", "1"], capture_output=True, text=True,
                          env={**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"})
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def test_one_bundle_holds_several_folders_and_checks_its_files_and_results():
    Path("mine.py").write_text("import sklearn\n" + TWICE)
    quick = [write_blobs("blobs.csv"), "--classifier", "knn", "--folds", 2, "--repeats", 1, "-j", 1]
    skewbench("run", *quick, "--noise", "0/0.2", "-o", "it's noisy")
    skewbench("run", *quick, "--sampler", "mine:python=mine.py:Twice", "-o", "one")
    skewbench("run", *quick, "--name", "knn=k-NN", "-o", "two")
    skewbench("merge", "one", "two", "-o", "main")
    skewbench("report", "main", "it's noisy", "--bundle", "paper.zip")
    zipfile.ZipFile("paper.zip").extractall("reviewer")
    assert f"scikit-learn=={metadata.version('scikit-learn')}" in Path("reviewer/requirements.txt").read_text().split()
    assert run_script(0).count("matches the expected results") == 2

    expected = Path("reviewer/studies/it's noisy/expected/summary.csv")
    before = expected.read_bytes()
    expected.write_bytes(before.replace(b",auc,0.", b",auc,0.0", 1))
    assert "noisy/expected/summary.csv: FAILED" in run_script(2)
    sums = Path("reviewer/SHA256SUMS")
    sums.write_text(sums.read_text().replace(sha256(before).hexdigest(), sha256(expected.read_bytes()).hexdigest()))
    said = run_script(1)
    assert "Lines that differ: 1\n" in said and "noisy/results DIFFERS" in said and "main/results matches" in said


def test_a_bundle_has_the_source_of_a_plugin_unless_that_has_changed(monkeypatch):
    files = ["CMakeLists.txt", "mine.cpp", "more/parts.hpp", ".private/key.h", "notes.txt", "build/made.cpp"]
    for name in files:
        Path("mine", name).parent.mkdir(parents=True, exist_ok=True)
        Path("mine", name).write_text(name)
    Path("mine/build/CMakeCache.txt").write_text(f"CMAKE_HOME_DIRECTORY:INTERNAL={Path('mine').resolve()}\n")
    library = Path(shutil.copy(BUILD / "tests/plugins/unruly/unruly.so", "mine/build"))
    monkeypatch.setenv("SKEWBENCH_PLUGINS", "mine/build")
    skewbench("run", write_blobs("blobs.csv"), "--classifier", "unruly", "--folds", 2, "--repeats", 1, "-o", "out")
    skewbench("report", "out", "--bundle", "paper.zip")
    names = [name for name in zipfile.ZipFile("paper.zip").namelist() if name.startswith("source/")]
    assert names == ["source/unruly/" + name for name in files[:3]]
    rerun("paper.zip")
    os.utime("mine/mine.cpp", (library.stat().st_mtime + 5,) * 2)
    assert "mine.cpp: this file has changed" in skewbench("report", "out", "--bundle", "b.zip", status=2).stderr
