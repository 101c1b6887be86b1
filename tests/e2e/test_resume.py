"""However a study is interrupted or divided, it ends with the same tables."""
import random
import re
import resource
import signal
import sqlite3
import time
from pathlib import Path

import pytest

from support import read_csv, skewbench, start, wait_until, write_study

STUDY = """
split = { folds = 5, repeats = 3 }
[samplers]
none = {}
smote = { rate = ["100%", "200%"] }
[classifiers]
svm = { C = [1, 10] }
unruly = { pause = 10, shift = [0, -1] }
"""


@pytest.fixture
def expected(unruly):
    skewbench("run", write_study(STUDY), "-o", "undisturbed")
    return summary("undisturbed")


def summary(folder="out"):
    return Path(folder, "summary.csv").read_bytes()


def stored(folder="out"):
    return int(re.search(r"(\d+) reused", skewbench("run", "study.toml", "-o", folder, "--dry-run").stdout)[1])


def test_kills_at_random_moments_lose_nothing_that_was_stored(expected):
    draw = random.Random(1)
    progress = [0]
    while progress[-1] < 60:
        run = start("run", "study.toml", "-o", "out", "-j", 1)
        time.sleep(draw.uniform(0, 0.4 + 0.05 * len(progress)))
        run.kill()
        run.wait()
        progress.append(stored())
    assert progress == sorted(progress) and len(set(progress)) > 2
    skewbench("run", "study.toml", "-o", "out")
    assert summary() == expected
    assert sorted(path.name for path in Path("out").iterdir() if not path.name.endswith(".part")) == sorted(
        path.name for path in Path("undisturbed").iterdir())


def test_ctrl_c_stores_what_is_finished(expected):
    run = start("run", "study.toml", "-o", "out", "-j", 1)
    wait_until(lambda: stored() > 0)
    run.send_signal(signal.SIGINT)
    said = run.communicate()[1]
    assert run.returncode == 130 and f"with {stored()} more cell" in said
    skewbench("report", "out", status=1)
    assert {row["status"] for row in read_csv("out/folds.csv")} == {"ok", "missing"}
    skewbench("run", "study.toml", "-o", "out")
    assert summary() == expected


def test_a_full_disk_loses_only_the_work_in_flight(expected):
    size = Path("undisturbed/results.db").stat().st_size
    for limit in (1000, size // 2, size - 8192):
        done = skewbench("run", "study.toml", "-o", "out", "-j", 1, status=1,
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
        assert "disk" in done.stderr and "results.db" in done.stderr
    assert 0 < stored() < 60
    skewbench("run", "study.toml", "-o", "out")
    assert summary() == expected

    before = Path("out/folds.csv").read_bytes()
    skewbench("report", "out", status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000)))
    assert Path("out/folds.csv").read_bytes() == before and not list(Path("out").rglob("*.part"))


def test_concurrent_shards_fold_into_the_same_summary(expected):
    shards = [start("run", "study.toml", "-o", "out", "--shard", f"{number}/3") for number in (1, 2, 3)]
    shares = [int(re.search(r"(\d+) to compute", shard.communicate()[1])[1]) for shard in shards]
    assert [shard.returncode for shard in shards] == [0, 0, 0]
    assert sum(shares) == 60 and max(shares) - min(shares) <= 2
    skewbench("report", "out")
    assert summary() == expected and not list(Path("out").glob("shard-*"))
    assert " 0 to compute" in skewbench("run", "study.toml", "-o", "out", "--shard", "2/7").stderr


def test_shards_reuse_what_other_shards_have_stored(expected):
    def computed(count):
        said = [skewbench("run", "study.toml", "-o", "out", "--shard", f"{number + 1}/{count}").stderr
                for number in range(count)]
        return sum(int(re.search(r"(\d+) to compute", text)[1]) for text in said)

    assert computed(3) == 60
    write_study(STUDY + "added = { use = 'svm', C = [2, 3, 4] }")
    assert computed(3) == 30
    write_study(STUDY)
    assert computed(2) == 0
    skewbench("report", "out")
    assert summary() == expected


def test_a_shard_waits_for_a_report_that_is_folding_it_in():
    command = ["run", "glass", "--classifier", "svm", "-o", "out"]
    skewbench(*command)
    skewbench(*command, "--shard", "1/2")
    # The report cannot write to the store while this reads it, and so stays in the middle of folding.
    reader = sqlite3.connect("out/results.db").execute("SELECT * FROM cells")
    report = start("report", "out")
    wait_until(Path("out/results.db-journal").exists)
    shard = start(*command, "--shard", "1/2")
    shard.stderr.readline()
    time.sleep(0.6)
    reader.close()
    assert (report.wait(), shard.wait()) == (0, 0)


def test_report_names_a_missing_shard_and_run_makes_up_for_it(expected):
    for number in (1, 3):
        skewbench("run", "study.toml", "-o", "out", "--shard", f"{number}/3")
    assert re.findall(r"Shard (\S+) is missing", skewbench("report", "out", status=1).stderr) == ["2/3"]
    skewbench("run", "study.toml", "-o", "out")
    assert summary() == expected


@pytest.mark.parametrize("first, second", [([], []), ([], ["--shard", "1/2"]), (["--shard", "1/2"], []),
                                           (["--shard", "1/2"], ["--shard", "1/2"])])
def test_a_second_run_in_a_folder_is_refused(unruly, first, second):
    command = ["run", "glass", "--classifier", "unruly:fault=hang", "-o", "out"]
    run = start(*command, *first)
    try:
        assert any("hanging" in line for line in run.stderr)
        assert "in use" in skewbench(*command, *second, status=2).stderr
    finally:
        run.kill()


def cut(store):
    store.write_bytes(store.read_bytes()[:30000])


def overwritten(store):
    store.write_bytes(b"not a database" * 100)


def altered(store):
    content = bytearray(store.read_bytes())
    content[content.index(sqlite3.connect(store).execute("SELECT scores FROM trials").fetchall()[0][0])] ^= 1
    store.write_bytes(content)


def newer(store):
    sqlite3.connect(store).execute("PRAGMA user_version = 99")


def foreign(store):
    store.unlink()
    sqlite3.connect(store).execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize("harm, word", [(cut, "damaged"), (overwritten, "damaged"), (altered, "damaged"),
                                        (newer, "newer"), (foreign, "not a Skewbench store")])
def test_a_bad_store_is_reported_and_left_untouched(harm, word):
    command = ["run", "glass", "--classifier", "svm", "-o", "out"]
    skewbench(*command)
    store = Path("out/results.db")
    harm(store)
    before = store.read_bytes(), summary()
    for arguments in (command, [*command, "--shard", "1/2"], ["report", "out"]):
        said = skewbench(*arguments, status=2).stderr
        assert word in said and "results.db" in said
    assert (store.read_bytes(), summary()) == before
