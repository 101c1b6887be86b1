"""Two-class samplers on more classes."""
import json
from pathlib import Path

import numpy as np
import pytest

from many_classes import SIZES, arrays, resample, write_classes
from support import BUILD, skewbench

TINY = {**SIZES, "eel": 2, "fox": 1}

SAMPLERS = """
import numpy as np

class Fills:
    '''Knows two classes, has no rate, and copies positives until they are as many as the negatives.'''
    def fit_resample(self, X, y):
        if np.bincount(y).min() < 6 or y.max() > 1:
            raise ValueError("too few neighbours")
        more = np.resize(np.flatnonzero(y == 1), max(0, (y == 0).sum() - (y == 1).sum()))
        return np.vstack([X, X[more] + 0.01]), np.r_[y, y[more]]

class Raises:
    def fit_resample(self, X, y):
        raise ValueError("a slip")

class Sweeps:
    '''Removes the last class.'''
    multiclass = True
    def fit_resample(self, X, y):
        return X[y < y.max()], y[y < y.max()]
"""


@pytest.mark.parametrize("sampler, sizes", [
    ("smote", [90, 90, 90, 90]), ("pdfos:rate=1:2", [45, 90, 45, 45]), ("random-over:rate=100%", [80, 90, 30, 16]),
    ("random-under", [8, 8, 8, 8]), ("near-miss:rate=1:2", [16, 16, 15, 8]),
    ("random-under:rate=200%", [30, 30, 15, 8]), ("smote:rate=1:3,then=random-under", [30, 30, 30, 30]),
    ("sdk1-midpoints", [90, 90, 90, 90])])
def test_a_rate_is_the_balance_between_the_classes_and_the_largest(sampler, sizes, monkeypatch):
    monkeypatch.setenv("SKEWBENCH_PLUGINS", str(BUILD / "tests/compat"))
    assert resample(write_classes(), sampler)[0] == dict(zip(SIZES, sizes))


def test_new_rows_are_made_from_the_original_rows_of_their_own_class():
    x, y = arrays(write_classes(distance=20))
    resample("a.csv", "smote")
    new_x, new_y = arrays("b.csv")
    for name in SIZES:
        assert (new_x[new_y == name] >= x[y == name].min(0) - 1e-9).all()
        assert (new_x[new_y == name] <= x[y == name].max(0) + 1e-9).all()


def test_a_cleaner_removes_a_row_only_for_the_sake_of_a_smaller_class():
    x, y = arrays(write_classes(distance=2))
    resample("a.csv", "enn")
    neighbours = y[np.argsort(((x[:, None] - x) ** 2).sum(2), axis=1)[:, 1:4]]
    stays = [all(SIZES[other] >= SIZES[own] for other in near) for own, near in zip(y, neighbours)]
    assert 0 < sum(stays) < len(y)
    assert arrays("b.csv")[0].tolist() == x[stays].tolist()


def test_a_cleaner_after_an_over_sampler_still_cleans():
    sizes, _ = resample(write_classes(distance=1.5), "smote:then=enn,then.classes=both")
    assert all(0 < size < 90 for size in sizes.values()) and len(sizes) == len(SIZES)


def test_no_sampler_loses_a_class_however_small():
    write_classes(sizes=TINY, distance=0.5)
    listed = json.loads(skewbench("list", "--json").stdout)
    for name in {method["name"] for method in listed if method["kind"] == "sampler"} - {"python"}:
        assert resample("a.csv", name)[0].keys() == TINY.keys(), name


def test_a_class_that_a_sampler_empties_is_put_back():
    Path("own.py").write_text(SAMPLERS)
    sizes, said = resample(write_classes(), "python=own.py:Sweeps")
    assert sizes == SIZES and 'those of "doe" were all kept' in said


def test_a_class_too_small_for_a_sampler_is_named_and_the_others_are_filled_to_the_largest():
    Path("own.py").write_text(SAMPLERS)
    sizes, said = resample(write_classes(sizes=TINY), "python=own.py:Fills")
    assert sizes == {**dict.fromkeys(SIZES, 90), "eel": 2, "fox": 1}
    assert 'skipped the class "eel", since it raised' in said and 'skipped the class "fox"' in said


@pytest.mark.parametrize("sizes", [TINY, {"ant": 9, "bee": 8, "cod": 7}])
def test_an_error_that_no_small_class_explains_is_an_error(sizes):
    Path("own.py").write_text(SAMPLERS)
    done = skewbench("resample", write_classes(sizes=sizes), "--multiclass", "--sampler", "python=own.py:Raises",
                     "-o", "b.csv", status=1)
    assert "a slip" in done.stderr
