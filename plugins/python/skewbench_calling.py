"""The requests of bridge.cpp. Each takes and returns bytes; arrays are raw and row-major.

A setting is the study's folder, the target, the seed, and then each keyword's name and JSON value.
"""
from __future__ import annotations

import functools
import itertools
import json
import os
from collections import defaultdict, deque
from typing import Any, Callable

import numpy as np

import skewbench_fingerprint as fingerprints
import skewbench_loading as loading
from skewbench_loading import Unusable

Array = Any  # numpy.typing is younger than some of the installs that this runs on

models: dict[bytes, tuple[Any, int]] = {}
model_numbers = itertools.count()


def parse(value: bytes) -> Any:
    try:
        return json.loads(value)
    except ValueError:
        raise Unusable(f"{value.decode(errors='replace')} is not JSON. In a spec, write a list as sizes=[10,10] and a "
                       'table as class_weight={"0":1,"1":5}.') from None


class Setting:
    def __init__(self, folder: bytes, target: bytes, seed: bytes, *keywords: bytes) -> None:
        loading.enter(os.fsdecode(folder))
        self.target = os.fsdecode(target)
        self.seed = int(seed) % 2**30  # some libraries take a C int, and nested objects count up from here
        self.keywords = {name.decode(): parse(value) for name, value in zip(keywords[::2], keywords[1::2])}

    def construct(self) -> Any:
        load(self.target)
        loading.seed_globally(self.seed)
        return loading.construct(self.target, self.keywords, self.seed)


@functools.lru_cache(maxsize=None)
def load(target: str) -> str:
    """Imports the target. Its fingerprint is taken now, before a call can import more."""
    loading.seed_globally(0)  # for what the module draws as it is imported
    package = loading.find(target)[0].__name__.partition(".")[0]
    return fingerprints.fingerprint(fingerprints.loaded_files(), [], package)


@functools.lru_cache(maxsize=None)
def nested_fingerprint(target: str) -> str:
    place, module = loading.split(target)[0], loading.find(target)[0]
    if place.endswith(".py"):
        return fingerprints.fingerprint({module.__name__: str(module.__file__)}, [], "")
    return fingerprints.fingerprint({}, [place], "")


def steps_of(method: Any) -> list[tuple[str, Any]]:
    return list(method.steps) if hasattr(method, "named_steps") else []


def weights_keyword(method: Any) -> str | None:
    """The argument of fit that takes row weights. A pipeline's go to its last step, unless a step changes the rows."""
    if "sample_weight" in (loading.parameters(method.fit) or {}):
        return "sample_weight"
    steps = steps_of(method)
    if not steps or any(hasattr(step, "fit_resample") for _, step in steps):
        return None
    name, last = steps[-1]
    inner = weights_keyword(last)
    return inner and f"{name}__{inner}"


def require_abilities(method: Any, target: str, kind: str, weighted: bool) -> None:
    last = method
    while steps_of(last):
        last = last.steps[-1][1]  # a pipeline's class has every ability, but only those of its last step work

    def has(name: str) -> bool:
        return hasattr(last, name) or hasattr(type(last), name)  # some appear only after fit

    scores = has("decision_function") or has("predict_proba")
    if kind == "sampler" and not has("fit_resample"):
        raise Unusable(f"{target} has no fit_resample, so it is not a sampler."
                       + (" Use it as a classifier." if scores else ""))
    if kind == "classifier" and not (has("fit") and scores):
        raise Unusable(f"{target} is not a classifier, which needs fit, and decision_function or predict_proba."
                       + (" Use it as a sampler." if has("fit_resample") else ""))
    if weighted and not weights_keyword(method):
        raise Unusable(f"{target} takes no weights, since its fit has no sample_weight. Leave out weight.")


def require_valid_values(method: Any) -> None:
    """scikit-learn checks its parameters only in fit, which is too late to refuse a study."""
    try:
        method._validate_params()
    except Exception as error:
        if type(error).__name__ == "InvalidParameterError":
            raise Unusable(str(error)) from None


def prepare(kind: bytes, weighted: bytes, *parts: bytes) -> list[bytes]:
    setting = Setting(*parts)
    method = setting.construct()
    require_abilities(method, setting.target, kind.decode(), bool(weighted))
    require_valid_values(method)
    nested = map(nested_fingerprint, loading.nested_targets(setting.keywords))
    return ["; ".join([load(setting.target), *nested]).encode(errors="replace")]


def matrix(values: bytes, rows: int) -> Array:
    return np.frombuffer(values).reshape(rows, -1).copy()


def classes(labels: bytes) -> Array:
    return np.frombuffer(labels, np.uint8).astype(np.int64)


def find_kept(x: Array, y: Array, new_x: Array, new_y: Array) -> tuple[list[int], list[int]]:
    """The training rows that came back, each at most once, and the places of the other rows that did."""
    unused: dict[tuple[bytes, int], deque[int]] = defaultdict(deque)
    for index, (row, label) in enumerate(zip(x.astype(new_x.dtype), y.tolist())):
        unused[row.tobytes(), label].append(index)
    kept, added = [], []
    for place, (row, label) in enumerate(zip(new_x, new_y.tolist())):
        equal = unused.get((row.tobytes(), label))
        if equal:
            kept.append(equal.popleft())
        else:
            added.append(place)
    return sorted(kept), added


def resample(values: bytes, labels: bytes, *parts: bytes) -> list[bytes]:
    x, y = matrix(values, len(labels)), classes(labels)
    result = Setting(*parts).construct().fit_resample(x.copy(), y.copy())
    if not isinstance(result, (tuple, list)) or len(result) != 2:
        raise Unusable(f"fit_resample returned {type(result).__name__}. It must return the pair X, y.")
    new_x = np.asarray(result[0].toarray() if hasattr(result[0], "toarray") else result[0])
    new_x = new_x.astype(np.float32 if new_x.dtype == np.float32 else np.float64)
    new_y = np.asarray(result[1]).ravel()
    if new_x.shape != (len(new_y), x.shape[1]):
        raise Unusable(f"fit_resample returned X of shape {new_x.shape} for {len(new_y)} labels and "
                       f"{x.shape[1]} features.")
    if not set(new_y.tolist()) <= {0, 1}:
        raise Unusable("fit_resample returned a label that is neither 0 (negative) nor 1 (positive).")
    kept, added = find_kept(x, y, new_x, new_y)
    return [np.array(kept, np.uintp).tobytes(), new_x[added].astype(np.float64).tobytes(),
            new_y[added].astype(np.uint8).tobytes()]


def fit(values: bytes, labels: bytes, row_weights: bytes, *parts: bytes) -> list[bytes]:
    setting = Setting(*parts)
    model = setting.construct()
    weights = np.frombuffer(row_weights).copy()
    options = {weights_keyword(model): weights} if (weights != 1).any() else {}
    model.fit(matrix(values, len(labels)), classes(labels), **options)
    key = str(next(model_numbers)).encode()
    models[key] = model, setting.seed
    return [key]


def margins(model: Any, x: Array) -> Array:
    name = "decision_function" if hasattr(model, "decision_function") else "predict_proba"
    rows = len(x)
    result = np.asarray(getattr(model, name)(x), np.float64)
    if result.shape not in ((rows,), (rows, 1), (rows, 2)):
        raise Unusable(f"{name} returned the shape {result.shape} for {rows} rows.")
    result = result.reshape(rows, -1)
    known = getattr(model, "classes_", None)
    reversed_classes = known is not None and list(known)[-1] == 0
    if name == "decision_function":
        margin = result[:, 1] - result[:, 0] if result.shape[1] == 2 else result[:, 0]
    else:
        # Log-odds keep apart the tiny probabilities that subtracting a half would tie.
        chance = result[:, -1]
        if ((chance < -1e-6) | (chance > 1 + 1e-6)).any():
            raise Unusable("predict_proba returned a value outside 0 to 1.")
        margin = np.log(np.maximum(chance, 5e-324)) - np.log(np.maximum(1 - chance, 2.0**-54))
    return -margin if reversed_classes else margin


def score(key: bytes, values: bytes, rows: bytes) -> list[bytes]:
    model, seed = models[key]
    loading.seed_globally(seed)
    return [margins(model, matrix(values, int(rows))).tobytes()]


def release(key: bytes) -> list[bytes]:
    del models[key]
    return []


REQUESTS: dict[bytes, Callable[..., list[bytes]]] = {
    b"prepare": prepare, b"resample": resample, b"fit": fit, b"score": score, b"release": release}
