"""The Python bridge, with real scikit-learn and imbalanced-learn and with classes that misbehave."""
import json
import math
import shutil
import subprocess
import textwrap
from pathlib import Path

import pytest

from support import PROGRAM, read_csv, skewbench, wait_until, write_blobs

QUICK = ["--folds", "2", "--repeats", "1", "-j", "1"]

PIPELINES = """from imblearn.over_sampling import RandomOverSampler
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn import ensemble, naive_bayes, pipeline
def sampler():
    return make_pipeline(RandomOverSampler(), RandomUnderSampler())
def classifier():
    return make_pipeline(RandomOverSampler(), naive_bayes.GaussianNB())
def nested():
    return pipeline.make_pipeline(ensemble.ExtraTreesClassifier(3, max_depth=2))
"""


@pytest.fixture(autouse=True)
def blobs(isolated):
    write_blobs("blobs.csv", positives=30, negatives=90, distance=1)


def write_classifier(fit="pass", top="", path="mine.py"):
    """A class Mine that scores a row by its first feature, with more code in fit and at the top of its file."""
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(f"""import ctypes, json, os, random, sys, time, warnings
import numpy as np
{textwrap.dedent(top)}
class Mine:
    shift = 0
    def __init__(self, **options):
        self.options = options
    def fit(self, X, y, sample_weight=None):
{textwrap.indent(textwrap.dedent(fit), " " * 8)}
    def decision_function(self, X):
        return X[:, 0] + self.shift
""")


def run(*methods, status=0, out="out"):
    return skewbench("run", "blobs.csv", *QUICK, "-o", out, *(methods or ["--classifier", "mine:python=mine.py:Mine"]),
                     status=status)


def scores(out="out"):
    skewbench("report", out, "--scores", "scores.csv")
    found = {}
    for row in read_csv("scores.csv"):
        found.setdefault(row["method"], []).append(float(row["score"]))
    return found


def test_library_classes_and_pipelines_join_a_study_with_one_line_each_and_repeat():
    Path("steps.py").write_text(PIPELINES)
    Path("study.toml").write_text("""data = ["blobs.csv"]
split = { folds = 2, repeats = 1 }
[samplers]
smoteenn = { python = "imblearn.combine.SMOTEENN" }
chain = { python = "steps.py:sampler" }
[classifiers]
forest = { python = "sklearn.ensemble.RandomForestClassifier", n_estimators = 10, max_depth = [2, "None"] }
sampling = { python = "steps.py:classifier" }
nested = { python = "steps.py:nested" }
weighted = { python = "steps.py:nested", weight = 10 }
""")
    skewbench("run", "study.toml", "-j", "1", "-o", "one")
    skewbench("run", "study.toml", "-j", "2", "-o", "two")
    found = scores("one")
    assert len(found) == 8 and found == scores("two")
    assert sum(found["chain+weighted"]) > sum(found["chain+nested"])
    assert next(float(row["mean"]) for row in read_csv("one/summary.csv") if row["metric"] == "auc") > 0.75


def test_native_classifiers_agree_with_scikit_learn():
    Path("votes.py").write_text("from sklearn.neighbors import KNeighborsClassifier as Knn\n")
    run("--classifier", "logistic:C=5,weight=3", "--classifier", "knn:k=15",
        "--classifier", "votes:python=votes.Knn,n_neighbors=15",
        "--classifier", "theirs:python=sklearn.linear_model.LogisticRegression,C=5.0,tol=1e-10,weight=3")
    found = scores()
    assert found["logistic"] == pytest.approx(found["theirs"], abs=1e-4)
    assert found["knn"] == pytest.approx([math.tanh(log_odds / 2) for log_odds in found["votes"]])


def test_the_rows_that_a_sampler_returns_are_the_rows_that_are_trained_on():
    Path("cut.py").write_text("""import json
import numpy as np
class Cut:
    def fit_resample(self, X, y):
        X[0] += 1
        keep = np.r_[np.arange(len(y))[::-2], 0, 1, 1]
        json.dump(np.c_[X[keep], y[keep]].tolist(), open("returned.json", "w"))
        return X[keep].tolist(), y[keep].astype(bool)
""")
    write_classifier("json.dump(np.c_[X, y].tolist(), open('trained.json', 'w'))")
    run("--sampler", "cut:python=cut.py", "--classifier", "mine:python=mine.py")
    returned, trained = (json.loads(Path(name).read_text()) for name in ("returned.json", "trained.json"))
    assert sorted(trained) == sorted(returned)
    assert {row["rows_added"] for row in read_csv("out/folds.csv")} == {"3"}


def test_values_reach_the_constructor_with_their_types():
    write_classifier("open('options', 'w').write(repr(sorted(self.options.items())))")
    Path("study.toml").write_text("""data = ["blobs.csv"]
[classifiers.mine]
python = "mine.Mine"
a = 1
b = 1.0
c = "é/"
d = { value = [1, true, "None"] }
e = { value = { 0 = 1, x = 2 } }
f = { value = { python = "fractions.Fraction", numerator = 1, denominator = 3 } }
""", encoding="utf-8")
    skewbench("run", "study.toml", "-j", "1", "-o", "out")
    assert Path("options").read_text(encoding="utf-8") == \
        "[('a', 1), ('b', 1.0), ('c', 'é/'), ('d', [1, True, None]), ('e', {0: 1, 'x': 2}), ('f', Fraction(1, 3))]"


def test_global_generators_are_seeded():
    write_classifier("self.shift = random.random() + np.random.rand() + hash('text') % 7")
    run(out="one")
    run(out="two")
    run("--classifier", "mine:python=mine.py", "--seed", "2", out="three")
    assert scores("one") == scores("two")
    assert sum(scores("one")["mine"]) != pytest.approx(sum(scores("three")["mine"]), abs=2)


def test_prints_and_warnings_do_no_harm_and_one_interpreter_serves_every_fit():
    write_classifier("""
        print("from Python")
        ctypes.CDLL(None).puts(b"from C")
        warnings.warn("take care")
        warnings.warn("muted")
        assert sys.stdin.read() == "" and os.environ["OMP_NUM_THREADS"] == "1"
        print(os.getpid(), file=open("processes", "a"))""",
                     top="print('from import'); warnings.filterwarnings('ignore', 'muted')")
    done = run()
    for text in "from Python", "from C", "from import", "take care":
        assert text in done.stderr
    assert "from" not in done.stdout.replace("from 2", "") and "muted" not in done.stderr
    first, second = Path("processes").read_text().split()
    assert first == second


@pytest.mark.parametrize("fit, reason", [
    ("1 / 0", "ZeroDivisionError"), ("sys.exit(3)", "sys.exit(3)"), ("os._exit(4)", "status 4"),
    ("ctypes.string_at(0)", "Segmentation fault"), ("os.fork() and os._exit(5); time.sleep(60)", "status 5"),
    ("self.shift = np.nan", "NaN"), ("self.shift = np.ones((3, 1))", "shape")])
def test_a_failure_costs_only_its_cell(fit, reason):
    write_classifier(f"if not os.path.exists('failed'):\n    open('failed', 'w')\n    {fit}")
    done = run(status=1)
    cells = read_csv("out/folds.csv")
    assert sorted(cell["status"] for cell in cells) == ["error", "ok"]
    assert any(reason in cell["reason"] for cell in cells)
    if fit == "1 / 0":
        assert 'mine.py", line' in done.stderr and "skewbench_" not in done.stderr


@pytest.mark.parametrize("flag, spec, message", [
    ("--classifier", "python=absent.py:Mine", "there is no file"),
    ("--classifier", "python=mine.py:Mien", 'Did you mean "Mine"'),
    ("--classifier", "python=Mine", "module.Class"),
    ("--classifier", "python=absent.Mine", "No module named 'absent'"),
    ("--classifier", "python=broken.py:Mine", "SyntaxError"),
    ("--classifier", "python=mine.py,sizes={value=[10,10]}", "sizes=[10,10]"),
    ("--classifier", "python", "needs the class"),
    ("--classifier", "tabnet", "python=module.Class"),
    ("--sampler", "python=mine.py:Mine", "Use it as a classifier"),
    ("--sampler", "python=steps.py:classifier", "Use it as a classifier"),
    ("--classifier", "python=steps.py:sampler", "Use it as a sampler"),
    ("--classifier", "python=steps.py:classifier,weight=2", "takes no weights"),
    ("--classifier", "python=sklearn.svm.SVC,gama=1", 'Did you mean "gamma"'),
    ("--classifier", "python=sklearn.svm.SVC,C=1/-1", "'C' parameter"),
    ("--classifier", "python=sklearn.neighbors.KNeighborsClassifier,weight=2", "no sample_weight")])
def test_a_wrong_entry_is_refused_before_any_work(flag, spec, message):
    write_classifier()
    Path("steps.py").write_text(PIPELINES)
    Path("broken.py").write_text("class Mine(\n")
    assert message in run(flag, spec, status=2).stderr
    assert not Path("out/folds.csv").exists()


def test_equal_failures_begin_with_one_equal_line():
    write_classifier("raise ValueError(f'no good: {object()}\\nin fit {random.random()}')")
    run(status=1)
    for cell in read_csv("out/folds.csv"):
        first, second = cell["reason"].splitlines()[:2]
        assert (first, second[:9]) == ("python: ValueError: no good: <object object>", "Traceback")


def test_start_up_is_charged_to_no_cell():
    write_classifier(top="time.sleep(2)")
    run()
    assert max(float(cell["cell_seconds"]) for cell in read_csv("out/folds.csv")) < 2


def test_memory_and_timeout_stop_one_class_and_spare_the_next():
    write_classifier("if self.options: held = np.ones(self.options['size']); time.sleep(100)")
    run("--classifier", "greedy:python=mine.py,size=50000000", "--classifier", "slow:python=mine.py,size=1",
        "--classifier", "fine:python=mine.py", "--memory", "200M", "--timeout", "2s", status=1)
    assert {(cell["method"], cell["status"]) for cell in read_csv("out/folds.csv")} == {
        ("greedy", "crash"), ("slow", "timeout"), ("fine", "ok")}


def test_classes_share_one_import_of_scikit_learn_and_nothing_else(monkeypatch):
    Path("site-packages/sklearn").mkdir(parents=True)
    Path("site-packages/sklearn/__init__.py").write_text("open('imports', 'a').write('.')\nshift = 0")
    Path("site-packages/sklearn/ensemble.py").write_text("")
    monkeypatch.setenv("PYTHONPATH", "site-packages")
    entries = []
    for n in range(1, 6):
        write_classifier("self.shift = sklearn.shift", path=f"m{n}/mine.py",
                         top="import sklearn, helper\nsklearn.shift += helper.step")
        Path(f"m{n}/helper.py").write_text(f"step = {100 * n}")
        entries += ["--classifier", f"m{n}:python=m{n}/mine.py,bags=1"]
    run(*entries[-2:])
    Path("imports").write_text("")
    assert "2 reused" in run(*entries).stderr
    assert Path("imports").read_text() == ".."  # to check the study, and in the one worker
    assert [round(found[0], -2) for found in scores().values()] == [100, 200, 300, 400, 500]


def test_skewbench_runs_without_python(monkeypatch):
    monkeypatch.setenv("SKEWBENCH_PYTHON", "./absent")
    write_classifier()
    assert "Set SKEWBENCH_PYTHON" in run(status=2).stderr
    assert "knn" in run("--classifier", "knn").stdout


def test_cells_are_recomputed_when_source_or_versions_change_but_not_when_the_study_moves(tmp_path, monkeypatch):
    write_classifier(f"from parts import late\nopen({str(tmp_path / 'fits')!r}, 'a').write('.')",
                     top="import early, installed", path="study/mine.py")
    files = ["study/mine.py", "study/early.py", "study/parts/late.py", "site-packages/installed.py"]
    for file in map(Path, files[1:]):
        file.parent.mkdir(exist_ok=True)
        file.write_text("__version__ = '1'\n")
    monkeypatch.setenv("PYTHONPATH", "site-packages")
    shutil.copy("blobs.csv", "study")
    Path("study/s.toml").write_text('data = ["blobs.csv"]\n[classifiers]\nmine = { python = "mine.py:Mine" }\n')

    def fits(folder):
        Path("fits").write_text("")
        skewbench("run", f"{folder}/s.toml", *QUICK, "-o", "out")
        return len(Path("fits").read_text())

    assert fits("study") == 2
    for file in files:
        with open(file, "a") as source:
            source.write("__version__ = '2'\n")
        assert fits("study") == 2, file
    Path("study").rename("moved")
    Path("moved/unrelated.py").write_text("")
    assert fits("moved") == 0


def test_no_interpreter_outlives_a_killed_run():
    write_classifier("open('part', 'w').write(str(os.getpid())); os.rename('part', 'process'); time.sleep(100)")

    def has_ended():
        try:
            return Path("/proc", Path("process").read_text(), "stat").read_text().rpartition(") ")[2][0] == "Z"
        except OSError:
            return True

    with subprocess.Popen([PROGRAM, "run", "blobs.csv", *QUICK, "--classifier", "python=mine.py", "-o", "out"]) as host:
        try:
            wait_until(Path("process").exists)
            assert not has_ended()
        finally:
            host.kill()
    wait_until(has_ended)
