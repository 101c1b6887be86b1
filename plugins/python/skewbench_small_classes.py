"""imbalanced-learn gives up on a whole table if one class does not suit a sampler, and among many classes one seldom
does. Here that class falls back as it would with the built-in samplers, wherever in an estimator the sampler is."""
from __future__ import annotations

import contextlib
import functools
import re
import sys
import warnings
from typing import Any, Callable, Iterator

import numpy as np

from skewbench_scoring import Array

Resample = Callable[[Any, Array, Array], Any]

# Its words for a class that is too small, all noise, apart from the rest, in no cluster, or nearly large enough.
UNSUITED = re.compile("Expected n_neighbors <=|considered as noise|Not any neig|No clusters found|No samples will be"
                      "|should be >= n_clusters|Found array with 0 sample")


def attempt(resample: Resample, sampler: Any, x: Array, y: Array) -> Any:
    """None if a class does not suit the sampler."""
    try:
        return resample(sampler, x, y)
    except (ValueError, RuntimeError) as error:
        if not UNSUITED.search(str(error)):
            raise
        return None


def with_at_most(neighbours: int, sampler: Any, **changes: Any) -> Any:
    for name in "k_neighbors", "n_neighbors", "n_neighbors_ver3":
        if isinstance(getattr(sampler, name, None), int) and getattr(sampler, name) > neighbours:
            warnings.warn(f"a class has too few rows for {name}={getattr(sampler, name)}, so that was lowered.")
            changes[name] = neighbours
    return sys.modules["sklearn.base"].clone(sampler).set_params(**changes)


def grow_class(resample: Resample, sampler: Any, x: Array, y: Array, label: int, count: int) -> Array:
    size = int(np.sum(y == label))
    if size == 1:
        warnings.warn("a class has only one row, so its new rows are copies of it.")
        return np.repeat(x[y == label], count, axis=0)
    wanted = {label: size + count}
    result = attempt(resample, with_at_most(size - 1, sampler, sampling_strategy=wanted), x, y)
    if result is None:
        warnings.warn(f"{type(sampler).__name__} can do nothing with a class, so its new rows are plain SMOTE's.")
        plain = sys.modules["imblearn.over_sampling"].SMOTE(random_state=sampler.random_state)
        result = resample(with_at_most(size - 1, plain, sampling_strategy=wanted), x, y)
    return result[0][len(y):]


def fall_back(resample: Resample, sampler: Any, x: Array, y: Array) -> Any:
    if sampler._sampling_type != "over-sampling":
        return resample(with_at_most(int(np.unique(y, return_counts=True)[1].min()), sampler), x, y)
    counts = {label: count for label, count in sampler.sampling_strategy_.items() if count > 0}
    added = [grow_class(resample, sampler, x, y, label, count) for label, count in counts.items()]
    return np.vstack([x, *added]), np.concatenate([y, np.repeat(list(counts), [len(rows) for rows in added])])


@contextlib.contextmanager
def tolerated(labels: Array) -> Iterator[None]:
    """With two classes the error stands, since the sampler then has nothing at all to do."""
    if labels.max() < 2 or "imblearn.base" not in sys.modules:
        yield
        return
    base = sys.modules["imblearn.base"].BaseSampler
    original = base.fit_resample

    @functools.wraps(original)
    def fit_resample(sampler: Any, X: Any, y: Any, **keywords: Any) -> Any:
        resample = functools.partial(original, **keywords)
        return attempt(resample, sampler, X, y) or fall_back(resample, sampler, np.asarray(X), np.asarray(y))

    base.fit_resample = fit_resample
    try:
        yield
    finally:
        base.fit_resample = original
