"""sb.compare, against the command line."""
import html
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from package import blobs, sb
from support import BUILD, skewbench, wait_until

QUICK = {"folds": 3, "repeats": 1, "quiet": True}


def table():
    X, y = blobs()
    draw = np.random.default_rng(2)
    words = ["plain", "# no comment", 'a "quote", and a comma', "two\nlines", "=1+1", "naïve 語", "ends\\", None]
    return pd.DataFrame({"word": draw.choice(words, len(y)), "a": X[:, 0], "b;c": X[:, 1] * 1e-7,
                         "gaps": np.where(X[:, 2] > 1.5, np.nan, X[:, 2]), "flag": X[:, 3] > 0,
                         "level": draw.choice([1, 2, 30], len(y)), "shop": 2 ** 60 + draw.integers(0, 40, len(y)),
                         "when": pd.Timestamp("2024-01-01") + pd.to_timedelta(draw.permutation(len(y)), unit="h"),
                         "state": np.where(y == 1, "bad", "good")})


def by_command(*arguments):
    skewbench("run", *arguments, "-o", "command")
    return pd.read_csv("command/summary.csv", float_precision="round_trip")


def assert_same(result, expected):
    assert len(expected) > 0 and list(result.summary["method"]) == list(expected["method"])
    assert list(result.summary["metric"]) == list(expected["metric"])
    assert list(result.summary["mean"]) == list(expected["mean"])


def test_a_catalogue_name_gives_the_commands_files_verdict_and_tables(capsys):
    result = sb.compare("glass", folds=3, repeats=1, out="package")
    printed = skewbench("run", "glass", "--folds=3", "--repeats=1", "-o", "command").stdout
    assert Path("package/summary.csv").read_bytes() == Path("command/summary.csv").read_bytes()
    assert len(result.folds) == 51 and len(result.tests) == len(pd.read_csv("command/tests.csv"))
    assert repr(result).partition("  result.fit(")[0] == printed.partition("  skewbench fit ")[0]
    assert "skewbench fit command" in printed and "skewbench fit package" not in repr(result)
    assert "51 cells" in capsys.readouterr().err
    assert len(result.verdict) > 40 and " ".join(result.verdict.split()) in " ".join(repr(result).split())
    assert "Verdict</h2>" in html.unescape(result._repr_html_()) and "<h2" not in result._repr_html_()


@pytest.mark.parametrize("keywords, flags", [
    ({"group": "shop", "folds": 3, "metrics": ["ap", "auc"]}, ["--group=shop", "--folds=3", "--metrics=ap,auc"]),
    ({"drop": ["a", "shop"], "positive": "good"}, ["--drop=a", "--drop=shop", "--positive=good"]),
    ({"time": "when", "drop": "shop", "calibrate": "sigmoid", "metrics": ["brier", "tpr@10%"]},
     ["--time=when", "--drop=shop", "--calibrate=sigmoid", "--metrics=brier,tpr@10%"]),
    ({"holdout": "flag=True", "drop": "shop", "one_hot": "word"},
     ["--holdout=flag=True", "--drop=shop", "--one-hot=word"])])
def test_a_frame_gives_the_numbers_of_its_file(keywords, flags):
    frame = table()
    frame.to_csv("file.csv", index=False, quoting=2)
    result = sb.compare(frame.astype({"level": "category"}), target="state", classifiers=["logistic"], quiet=True,
                        **keywords)
    expected = by_command("file.csv", "--target=state", "--categorical=level", "--classifier=logistic", *flags)
    assert_same(result, expected)


def test_several_positive_classes_a_second_table_and_a_sheet_are_as_their_flags():
    frame = table()[["a", "gaps", "level"]]
    frame[:100].to_csv("train.csv", index=False)
    frame[100:].to_csv("test.csv", index=False)
    options = {"target": "level", "positive": [1, 30], "classifiers": "logistic", "quiet": True}
    expected = by_command("train.csv", "--holdout=test.csv", "--target=level", "--positive=1", "--positive=30",
                          "--classifier=logistic")
    assert_same(sb.compare(frame[:100], holdout=frame[100:], **options), expected)
    with zipfile.ZipFile("both.zip", "w") as archive:
        archive.write("test.csv")
        archive.write("train.csv")
    assert_same(sb.compare(Path("both.zip"), sheet="train.csv", holdout=Path("test.csv"), **options), expected)


def test_a_preset_a_control_a_varied_list_and_trials_are_as_their_flags():
    result = sb.compare("haberman", preset="quick", samplers={"mine": {"use": "smote", "k": [2, 4]}}, vary="mine.k",
                        control="mine", tune_trials=1, **QUICK)
    assert_same(result, by_command("haberman", "--preset=quick", "--sampler=mine:use=smote,k=2/4", "--vary=mine.k",
                                   "--control=mine", "--tune-trials=1", "--folds=3", "--repeats=1"))
    assert result.summary["method"].str.startswith("mine[k=4]+").any() and "mine" in result.verdict


def test_a_polars_frame_gives_the_numbers_of_a_pandas_frame():
    polars = pytest.importorskip("polars")
    frame = table()
    other = polars.DataFrame({name: [None if pd.isna(cell) else cell for cell in frame[name]] for name in frame})
    options = {"target": "state", "group": "shop", "classifiers": "logistic", **QUICK}
    assert_same(sb.compare(other, **options), sb.compare(frame, **options).summary)


def test_arrays_and_dicts_of_methods_say_what_specs_say():
    X, y = blobs()
    groups = np.arange(len(y)) // 3
    pd.DataFrame({**{f"x{j}": X[:, j] for j in range(4)}, "g": groups, "y": y}).to_csv("file.csv", index=False)
    result = sb.compare(X, y, group=groups, **QUICK,
                        samplers={"none": None, "pdfos": {"rate": ["100%", "1:1"]},
                                  "two": {"use": sb.SMOTE(k=3), "then": {"use": "random-under", "rate": ["1:1"]}}},
                        classifiers={"svm": {"C": np.array([1, 10])}, "own": sb.Logistic(weight="balanced"),
                                     "text": "knn:k=3"})
    assert_same(result, by_command(
        "file.csv", "--group=g", "--folds=3", "--repeats=1", "--sampler=none", "--sampler=pdfos:rate=100%/1:1",
        "--sampler=two:use=smote,k=3,then=random-under:rate=1:1", "--classifier=svm:C=1/10",
        "--classifier=own:use=logistic,weight=balanced", "--classifier=text:use=knn,k=3"))


def test_several_tables_keep_their_names_and_each_result_its_own_figures():
    first = sb.compare({"1": blobs(seed=1), "NA": blobs(seed=2)}, classifiers=["logistic", "knn"], **QUICK)
    second = sb.compare(*blobs(seed=2), classifiers=["knn"], **QUICK)
    assert set(first.summary["dataset"]) == {"1", "NA"} and set(second.summary["dataset"]) == {"data"}
    assert_same(second, first.summary.query("dataset == 'NA' and method == 'knn'"))
    assert any("3 reused" in line for line in second.messages) and not list(Path().glob("results*"))


def test_live_estimators_run_isolated_are_tuned_and_are_cached_until_they_change():
    def make(shift):
        class Mine:
            def fit_resample(self, X, y):
                return np.r_[X, X[y == 1] + shift], np.r_[y, y[y == 1]]
        return Mine()

    class Crash:
        def fit(self, X, y):
            os.abort()

        def decision_function(self, X):
            return X[:, 0]

    def compare(shift, **more):
        classifiers = {"lr": {"use": LogisticRegression(), "C": [0.5, 2]}, **more}
        return sb.compare(*blobs(), samplers={"mine": make(shift)}, classifiers=classifiers, out="out", jobs=1, **QUICK)

    first = compare(0.1)
    assert first.summary.query("metric == 'auc'")["mean"].item() > 0.85 and ",C=" in first.folds["params"][0]
    with pytest.warns(sb.Notice, match="Some cells have no result"):
        second = compare(0.1, crash=Crash())
    assert any("3 reused" in line for line in second.messages)
    assert list(second.folds["status"] == "ok") == [True] * 3 + [False] * 3
    assert any("0 reused" in line for line in compare(0.2).messages)


@pytest.mark.parametrize("attempt, sentence", [
    (lambda X, y: sb.compare(X, y, classifiers={"svm": {"gama": 1}}), 'svm has no parameter "gama". Did you mean'),
    (lambda X, y: sb.compare(X, y, repeat=1), "has no option --repeat. Did you mean"),
    (lambda X, y: sb.compare("nowhere.csv"), "nowhere.csv"),
    (lambda X, y: sb.compare(X, y[1:]), "150 rows, and its target has 149 values"),
    (lambda X, y: sb.compare(X[:, 0], y), "Give a data frame or a 2-D array"),
    (lambda X, y: sb.compare(table(), table()["state"]), "would give themselves away"),
    (lambda X, y: sb.compare([table(), table()]), "Give several tables as a dict"),
    (lambda X, y: sb.compare({"../up": (X, y)}), "names that a file could have"),
    (lambda X, y: sb.compare(X, y, samplers={"a:b": None}), "needs a name without"),
    (lambda X, y: sb.compare(X, y, classifiers={"svm": {"C": []}}), "the list for C is empty"),
    (lambda X, y: sb.compare(X, y, classifiers={"file": (n for n in [])}), "pickled"),
    (lambda X, y: sb.compare(X, y, shard="1/2"), "does not take shard")])
def test_a_refusal_is_a_value_error(attempt, sentence):
    with pytest.raises(ValueError, match=sentence):
        attempt(*blobs())


def test_a_run_that_writes_no_tables_does_not_return_the_last_ones(monkeypatch):
    sb.compare(*blobs(), classifiers="knn", out="out", **QUICK)
    monkeypatch.setattr(sb._program, "PROGRAM", "false")
    with pytest.raises(RuntimeError, match="ended with status 1"):
        sb.compare(*blobs(), classifiers="knn", out="out", **QUICK)


def test_ctrl_c_stops_the_program_and_keeps_its_finished_cells():
    Path("slow.py").write_text('''
import pathlib, time, skewbench as sb
class Slow:
    def fit(self, X, y):
        if pathlib.Path("first").exists():
            pathlib.Path("reached").touch()
            time.sleep(600)
        pathlib.Path("first").touch()
    def decision_function(self, X):
        return X[:, 0]
try:
    sb.compare("glass", classifiers={"slow": Slow()}, folds=2, repeats=1, jobs=1, out="out")
except KeyboardInterrupt:
    print("interrupted")
''')
    with subprocess.Popen([sys.executable, "slow.py"], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler)) as python:
        wait_until(lambda: Path("reached").exists() or python.poll() is not None)
        python.send_signal(signal.SIGINT)
        printed, told = python.communicate(timeout=60)
    assert printed == "interrupted\n" and "The same command goes on from here" in told
    assert sorted(pd.read_csv("out/folds.csv")["status"]) == ["missing", "ok"]


def test_tables_of_two_forms_keep_their_own_categories_and_take_scikit_learns_words():
    X, y = blobs()
    coded = pd.DataFrame(X).add_prefix("x").assign(c=pd.Categorical(np.arange(len(y)) % 3), y=y)
    given = {"classifiers": {"tree": {"max_depth": [None, 1]}}, "target": "y", "n_jobs": -1, "random_state": 4, **QUICK}
    both = sb.compare({"a": coded, "b": (X, y)}, **given)
    assert list(both.summary.query("dataset == 'a'")["mean"]) == list(sb.compare(coded, **given).summary["mean"])
    assert set(both.folds["params"]) <= {"max_depth=null", "max_depth=1"}


@pytest.mark.parametrize("common, rare", [(1, 0), (2, 1), ("ok", "fraud"), (True, False)])
def test_a_parameter_that_names_a_class_takes_the_users_label(common, rare):
    X, y = blobs()

    def means(labels, no, yes):
        weighted = LogisticRegression(class_weight={yes: 20, no: 1})
        methods = {"live": weighted, "keyed": {"use": LogisticRegression(), "class_weight": {yes: 20}}}
        result = sb.compare(X, labels, samplers=["none"], classifiers=methods, metrics=["tpr"], **QUICK)
        assert weighted.class_weight == {yes: 20, no: 1}
        return list(result.summary["mean"])

    assert means(np.where(y, rare, common), common, rare) == means(y, 0, 1) and min(means(y, 0, 1)) > 0.85


def test_the_result_folder_holds_no_unused_column_and_no_earlier_rows_and_survives_a_refusal():
    X, y = blobs()
    frame = pd.DataFrame(X).add_prefix("x").assign(y=y, note=np.where(X[:, 0] > 0, "SECRET", "secret too"),
                                                   email=[f"hidden{row}@example.org" for row in range(len(y))])
    earlier = np.full((len(y), 4), 1234.5)
    given = {"samplers": ["none"], "classifiers": [KNeighborsClassifier().fit(earlier, y)], "out": "out", **QUICK}
    sb.compare(frame, target="y", drop="note", **given)

    def stored():
        return {file: file.read_bytes() for file in Path("out/from-python").rglob("*") if file.is_file()}

    before = stored()
    assert not [word for word in (b"SECRET", b"hidden", earlier[0].tobytes()) if word in b"".join(before.values())]
    with pytest.raises(ValueError, match="no metric"):
        sb.compare(frame[:99], target="y", metrics=["wrong"], **given)
    assert stored() == before


def test_the_protocol_has_a_live_estimators_parameters_and_the_bundle_its_source():
    Path("script.py").write_text("""
import skewbench as sb
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
class Mine:
    def __init__(self, strength=1):
        self.strength = strength
    def fit_resample(self, X, y):
        return X, y  # the whole idea
sb.compare("glass", samplers=[Mine(3)], classifiers=[LogisticRegression(C=7)], folds=2, repeats=1, out="out")
""")
    subprocess.run([sys.executable, "script.py"], check=True)
    assert all(words in Path("out/tables.md").read_text() for words in ("Mine with strength = 3.", "with C = 7."))
    skewbench("report", "out", "--bundle", "a.zip")
    with zipfile.ZipFile("a.zip") as bundle:
        assert any(b"# the whole idea" in bundle.read(name) for name in bundle.namelist())


def test_the_ways_to_give_a_holdout_and_a_column_agree():
    X, y = blobs()
    frame = pd.DataFrame(X, columns=list("abcd")).assign(sick=y)
    later = np.arange(len(y)) >= 100
    options = {"classifiers": ["logistic"], "samplers": ["none"], "quiet": True}
    expected = sb.compare(frame.drop(columns="b").assign(part=later), target="sick", holdout="part=True", **options)
    for result in (sb.compare(X, y, holdout=later, drop=1, **options),
                   sb.compare(pd.DataFrame(X), y, holdout=later, drop=[1], **options),
                   sb.compare(frame.iloc[:100, :4], frame.sick[:100], holdout=frame[100:], drop=["b"], **options)):
        assert_same(result, expected.summary)
    with pytest.raises(ValueError, match="group must name a column"):
        sb.compare(X[:100], y[:100], group=np.arange(100) // 2, holdout=(X[100:], y[100:]))


def test_a_frame_and_a_pair_go_into_one_study_and_a_coded_label_keeps_its_numbers():
    X, y = blobs()
    frame = pd.DataFrame(X).assign(sick=y)
    options = {"classifiers": ["logistic"], "samplers": ["none"], "metrics": ["auc"], **QUICK}
    first, second = sb.compare({"a": frame, "b": (X, y)}, **options).summary["mean"]
    frame["sick"] = pd.Categorical(y * (1 + np.arange(len(y)) % 2))
    coded = sb.compare({"a": frame, "b": frame}, target="sick", positive=">0", **options)
    assert list(coded.summary["mean"]) == [first, first] == [second, second]


def test_what_an_estimator_would_misread_is_refused_and_infinity_is_a_number():
    X, y = blobs()
    for estimator in (sb.SMOTE(positive=1), sb.SMOTENC(categorical=[1])):
        with pytest.raises(ValueError, match="to compare, and not to the estimator"):
            sb.compare(X, 1 - y, samplers=[estimator])
    result = sb.compare(X, y, samplers=["none"], classifiers={"free": {"use": LogisticRegression(), "C": np.inf}},
                        **QUICK)
    assert set(result.folds["status"]) == {"ok"}


def test_a_seeded_estimator_is_computed_again_once_its_plugin_has_changed(monkeypatch):
    Path("mine").mkdir()
    library = Path(shutil.copy(BUILD / "tests/compat/compat-sdk-1.so", "mine"))
    monkeypatch.setenv("SKEWBENCH_PLUGINS", str(library.parent.absolute()))

    def reused():
        seeded = sb.classifier("sdk1-centroids", random_state=0)
        return " 0 to compute" in " ".join(sb.compare(*blobs(), classifiers=[seeded], samplers=["none"], out="out",
                                                      **QUICK).messages)
    assert [reused(), reused()] == [False, True]
    with library.open("ab") as file:
        file.write(b"rebuilt")
    assert not reused()
