"""Every released version of the store opens whole, and gives the tables that it gave then."""
import shutil
from pathlib import Path

import pytest

from support import SOURCE, read_csv, skewbench


def value(text):
    try:
        return float(text)
    except ValueError:
        return text


@pytest.mark.parametrize("name, status", [("1-nested", 1), ("1-on-test", 0)])
def test_an_old_store_gives_its_tables(name, status):
    kept = SOURCE / "tests/compat/stores" / name
    Path("out").mkdir()
    shutil.copy(kept / "results.db", "out")
    skewbench("report", "out", "--scores", "out/scores.csv", status=status)
    for table in ("summary.csv", "folds.csv", "tests.csv", "scores.csv"):
        expected, found = read_csv(kept / table), read_csv(Path("out", table))
        assert len(found) == len(expected) > 0
        for old, new in zip(expected, found):  # a later version may add columns
            assert [value(new[key]) for key in old] == pytest.approx([value(text) for text in old.values()], rel=1e-9)
