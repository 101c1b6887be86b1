"""merge, --reuse, and a store that is copied in as a shard."""
import shutil
import zipfile
from pathlib import Path

import pytest

from support import SOURCE, read_csv, skewbench, write_blobs

MINE = "class Mine:\n    def fit_resample(self, X, y):\n        return X[{0}:], y[{0}:]\n"


def run(folder, words="", data="a.csv", status=0):
    for seed, name in enumerate(["a.csv", "b.csv"]):
        if not Path(name).exists():
            write_blobs(name, seed=seed)
    usual = {"--folds": 2, "--repeats": 1, "--classifier": "knn:k=3/5"}
    flags = [word for flag, value in usual.items() if flag not in words for word in (flag, value)]
    return skewbench("run", *data.split(), *flags, *words.split(), "-o", folder, status=status)


def contents(*folders):
    return {path: path.read_bytes() for folder in folders for path in Path(folder).rglob("*") if path.is_file()}


def test_parts_merge_into_the_study_that_one_run_gives():
    run("whole", "--sampler none --sampler smote", "a.csv b.csv")
    run("one", "--sampler none", "a.csv b.csv")
    run("two", "--sampler none --sampler smote")
    for shard in "1/2", "2/2":
        run("three", f"--sampler smote --shard {shard}", "b.csv")
    before = contents("one", "two", "three")
    assert "no folder has 1 pair" in skewbench("merge", "one", "two", "-o", "some", status=1).stderr
    skewbench("merge", "some", "three", "-o", "all")
    for name in "summary.csv", "tests.csv":
        assert Path("all", name).read_bytes() == Path("whole", name).read_bytes()
    assert contents("one", "two", "three") == before
    skewbench("merge", "some", "three", "-o", "all")
    skewbench("fit", "all", "--method", "smote+knn", "--dataset", "b", "-o", "merged.model")
    skewbench("fit", "whole", "--method", "smote+knn", "--dataset", "b", "-o", "whole.model")
    assert len({skewbench("predict", model, "a.csv").stdout for model in ("merged.model", "whole.model")}) == 1
    assert "merged from" in skewbench("run", "all", status=2).stderr
    assert "is an input" in skewbench("merge", "one", "two", "-o", "one", "--force", status=2).stderr
    assert "a study of its own" in skewbench("merge", "one", "two", "-o", "whole", status=2).stderr


def test_a_merge_replaces_no_larger_one_and_writes_nothing_that_it_cannot_report():
    run("one", "--metrics auc,tpr")
    run("two", "--metrics auc", "b.csv")
    skewbench("merge", "one", "-o", "all")
    skewbench("merge", "one", "two", "-o", "all")
    run("many", "--metrics auc --multiclass", "glass")
    before = contents("all")
    assert "knn on a would be lost" in skewbench("merge", "two", "many", "-o", "all", status=2).stderr
    assert "tpr needs two classes" in skewbench("merge", "one", "two", "many", "-o", "all", status=2).stderr
    assert contents("all") == before
    skewbench("merge", "two", "-o", "all", "--force")


def test_what_differs_is_refused_by_name():
    run("one", "--sampler smote")
    Path("other").mkdir()
    write_blobs("other/a.csv", seed=9)
    for words, data, cause in [
            ("--seed 2", "a.csv", "seeds are 1 and 2"), ("--folds 3", "a.csv", "splits of a differ"),
            ("--repeats 2", "a.csv", "splits of a differ"), ("", "other/a.csv", "data of a differs"),
            ("--scale none", "b.csv", "scale is standard in one"), ("--tune-metric f1", "a.csv", "tuning metric"),
            ("--sampler smote:k=2 --classifier svm", "b.csv", "k of the sampler smote is 5 in one, and 2 in two"),
            ("--sampler smote:use=pdfos", "b.csv", "sampler smote is smote in one, and pdfos in two")]:
        run("two", words, data)
        assert cause in skewbench("merge", "one", "two", "-o", "all", status=2).stderr
    assert not Path("all").exists()
    run("two", "--sampler smote:k=5 --classifier svm --tune-metric f1", "a.csv")  # the default, and nothing tuned
    skewbench("merge", "one", "two", "-o", "all")


def test_a_name_is_one_method_wherever_its_file_lies_until_that_is_edited():
    for folder, first in ("one", 0), ("two", 0), ("three", 1):
        Path(folder + "-code").mkdir()
        Path(folder + "-code/mine.py").write_text(MINE.format(first))
        run(folder, f"--sampler mine:python={folder}-code/mine.py:Mine --classifier knn -j 1",
            "a.csv" if folder == "one" else "b.csv")
    skewbench("merge", "one", "two", "-o", "all")
    assert "sampler mine has other code" in skewbench("merge", "one", "three", "-o", "all", status=2).stderr


@pytest.mark.parametrize("sample", sorted(path.name for path in (SOURCE / "tests/compat/stores").iterdir()))
def test_a_released_store_is_an_input_that_is_only_read(sample):
    shutil.copytree(SOURCE / "tests/compat/stores" / sample, "old")
    before = contents("old")
    status = int(sample == "1-nested")  # it has failed cells
    skewbench("report", "old", "-o", "read", status=status)
    skewbench("merge", "old", "old", "-o", "all", status=status)
    assert read_csv("all/summary.csv") == read_csv("read/summary.csv")
    run("new", "--reuse old")
    assert contents("old") == before


@pytest.mark.parametrize("shards", [[""], ["--shard 1/2", "--shard 2/2"]])
def test_reuse_takes_the_cells_of_the_same_key(shards):
    both = "--sampler none --sampler mine:use=smote"
    run("whole", both)
    run("theirs", "--sampler smote")
    run("stale", "--sampler none --seed 2")
    before = contents("theirs", "stale")
    done = run("ours", f"{both} --reuse theirs --reuse stale --dry-run")
    assert "2 reused, 2 to compute" in done.stdout and "2 more do not hold, since the seed" in done.stderr
    for shard in shards:
        run("ours", f"{both} --reuse theirs --reuse stale {shard}")
    assert contents("theirs", "stale") == before
    taken = read_csv("theirs/folds.csv")[0]["fit_seconds"]
    shutil.rmtree("theirs")
    skewbench("report", "ours")
    assert Path("ours/summary.csv").read_bytes() == Path("whole/summary.csv").read_bytes()
    assert taken in [row["fit_seconds"] for row in read_csv("ours/folds.csv")]
    assert "no results here" in run("ours", "--reuse theirs", status=2).stderr


@pytest.mark.parametrize("theirs, name", [("results.db", "shard-1-of-1.db"), ("shard-2-of-2.db", "shard-2-of-2.db")])
def test_a_store_of_another_study_is_no_shard(theirs, name):
    run("ours")
    if theirs == "results.db":
        shutil.copytree("ours", "theirs")
    run("theirs", "--sampler smote" + ("" if theirs == "results.db" else " --shard 2/2"))
    shutil.copy(Path("theirs", theirs), Path("ours", name))
    before = contents("ours")
    for done in skewbench("report", "ours", status=2), run("ours", status=2), skewbench("report", "ours", "-o", "x",
                                                                                        status=2):
        assert name in done.stderr and "skewbench merge" in done.stderr
    assert contents("ours") == before


def test_a_shard_of_the_same_study_may_come_from_elsewhere():
    run("ours", "--seed 5")
    run("ours", "--shard 1/2")
    run("theirs", "--shard 2/2")
    shutil.copy("theirs/shard-2-of-2.db", "ours")
    skewbench("report", "ours")
    assert " 0 to compute" in run("ours").stderr


def test_a_bundle_holds_no_comment_of_an_arff_file():
    rows = [f"{i % 7 + 0.5 * (i % 4 == 0)},{i * i % 11},{'yes' if i % 4 == 0 else 'no'}" for i in range(60)]
    Path("t.arff").write_text("\n".join(["% SECRET export", "@relation t", "@attribute a real", "@attribute b real",
                                         "@attribute class {yes,no}", "@data", *rows, ""]))
    skewbench("run", "t.arff", "--classifier", "logistic", "--allow", "all", "-o", "out")
    skewbench("report", "out", "--bundle", "out.zip")
    with zipfile.ZipFile("out.zip") as bundle:
        assert not [name for name in bundle.namelist() if b"SECRET" in bundle.read(name)]
