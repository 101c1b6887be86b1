"""What was released still works: stores open whole, and plugins load."""
import json
import platform
import shutil
import sqlite3
from pathlib import Path

import pytest

from support import BUILD, SOURCE, read_csv, skewbench


def value(text):
    try:
        return float(text)
    except ValueError:
        return text


def query(store, statement):
    with sqlite3.connect(store) as connection:
        return connection.execute(statement).fetchall()


@pytest.mark.parametrize("name, status",
                         [("1-nested", 1), ("1-on-test", 0), ("1-calibrated", 0), ("2-skipped", 0), ("3-classes", 0)])
def test_an_old_store_gives_its_tables(name, status):
    kept = SOURCE / "tests/compat/stores" / name
    Path("out").mkdir()
    shutil.copy(kept / "results.db", "out")
    skewbench("report", "out", "--scores", "out/scores.csv", status=status)
    assert Path("out/results.db").read_bytes() == (kept / "results.db").read_bytes()
    for table in kept.glob("*.csv"):
        expected, found = read_csv(table), read_csv(Path("out", table.name))
        assert len(found) == len(expected) > 0
        for old, new in zip(expected, found):  # a later version may add columns
            assert [value(new[key]) for key in old] == pytest.approx([value(text) for text in old.values()], rel=1e-9)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the frozen plugin is built for x86-64")
def test_a_run_upgrades_an_old_store_and_its_cells_are_those_of_today(monkeypatch):
    kept = shutil.copytree(SOURCE / "tests/compat/stores/1-abi-1", Path("kept"))
    monkeypatch.setenv("SKEWBENCH_PLUGINS", str(kept))
    Path("out").mkdir()
    shutil.copy(kept / "results.db", "out")
    skewbench("run", kept / "study.toml", "--gaps", "fill", "--allow", "dependent", "-o", "out")
    assert Path("out/summary.csv").read_bytes() == (kept / "summary.csv").read_bytes()
    assert query("out/results.db", "SELECT count(*) FROM cells") == [(48,)]
    assert query("out/results.db", "PRAGMA user_version") == [(3,)]


def test_an_old_shard_is_folded_in_with_its_skips_and_warnings():
    Path("out").mkdir()
    shard = shutil.copy(SOURCE / "tests/compat/stores/1-calibrated/results.db", "out/shard-1-of-1.db")
    skip = "smote: skipped, since it raised: too few rows"
    query(shard, f"UPDATE cells SET notices = json_array('hm', '{skip}')")
    query(shard, "UPDATE study SET outline = json_set(outline, '$.datasets[0].notices', json_array('mild', 'grave'),"
                 "'$.datasets[0].warnings', json_array('grave'))")
    skewbench("report", "out")
    cells = query("out/results.db", "SELECT DISTINCT notices, extras ->> 'skips' FROM cells")
    assert cells == [('["hm"]', f'["{skip}"]')]
    findings = json.loads(query("out/results.db", "SELECT outline FROM study")[0][0])["datasets"][0]["findings"]
    assert [(one["text"], one["level"]) for one in findings] == [("mild", "notice"), ("grave", "warning")]
    assert "skipped in" in Path("out/tables.md").read_text()


def test_a_plugin_built_on_the_version_1_sdk_still_works_and_can_be_chained_and_bagged(monkeypatch):
    assert "checks passed" in skewbench("plugin", "check", BUILD / "tests/compat/compat-sdk-1.so").stdout
    monkeypatch.setenv("SKEWBENCH_PLUGINS", str(BUILD / "tests/compat"))
    skewbench("run", "glass", "--sampler", "sdk1-midpoints:then=v1-thin", "--classifier", "sdk1-centroids:bags=3",
              "-o", "out")
    assert next(float(row["mean"]) for row in read_csv("out/summary.csv") if row["metric"] == "auc") > 0.9
