"""The requests of bridge.cpp. Each takes and returns bytes; arrays are raw and row-major.

A setting is the study's folder, the target, the seed, and then each keyword's name and JSON value.
"""
from __future__ import annotations

import contextlib
import functools
import importlib
import itertools
import json
import os
from collections import defaultdict, deque
from typing import Any, Callable, Iterator, NamedTuple

import numpy as np

import skewbench_estimators as estimators
import skewbench_fingerprint as fingerprints
import skewbench_loading as loading
import skewbench_reads as reads
import skewbench_scoring as scoring
import skewbench_small_classes as small_classes
import skewbench_weights as weights
from skewbench_classes import takes_classes
from skewbench_digest import Digest
from skewbench_estimators import Unusable
from skewbench_fingerprint import Code
from skewbench_scoring import Array


class Model(NamedTuple):
    estimator: Any
    seed: int
    log_odds: bool
    ask_threshold: bool


models: dict[bytes, Model] = {}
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
        return loading.construct(self.target, self.keywords, self.seed)


def libraries(folder: bytes, name: bytes) -> list[bytes]:
    """The slow imports that a target may find ready. None of its code is run."""
    loading.enter(os.fsdecode(folder))
    place = loading.split(os.fsdecode(name))[0]
    if place.endswith(loading.PICKLES):
        packages = {"imblearn" if b"imblearn" in loading.existing(place).read_bytes() else "sklearn"}
    elif place.endswith(".py"):
        path = loading.existing(place)
        packages = Code({".".join(loading.make_importable(path)): str(path)}).packages
    else:
        packages = Code({}, [place]).packages
        if place.partition(".")[0] in packages:
            packages.add("sklearn")  # on which an installed estimator is built
    shared = [b"sklearn.ensemble", b"imblearn"]
    return shared if "imblearn" in packages else shared[:1] if "sklearn" in packages else []


def idle(library: bytes) -> list[bytes]:
    """Does the part of start-up that the interpreters forked from this one have in common."""
    with contextlib.suppress(Exception):  # a class that needs the library meets the same fault, and reports it
        importlib.import_module(library.decode())
        Code(fingerprints.loaded_files(), [], library.decode().partition(".")[0]).fingerprint()
    return []


def pickled_code(target: str, files: dict[str, str], own_package: str = "") -> Code:
    digest, path = Digest(), loading.existing(target)
    try:
        hashed = digest.of(loading.find(target))
    except (TypeError, ValueError, RecursionError):
        hashed = fingerprints.file_hash(str(path))  # may change when the object has not, but never the other way
    code = Code(files, digest.modules, own_package)
    code.hashes["pickle"] = hashed
    code.local_files |= {str(file) for file in (path, path.with_suffix(".source.txt")) if file.exists()}
    return code


@functools.lru_cache(maxsize=None)
def load(target: str) -> Code:
    """Imports the target. What it depends on is noted now, before a call can import more."""
    reads.watch(os.getcwd())
    loading.seed_globally(0)  # for what the module draws as it is imported
    found = loading.find(target)
    if target.endswith(loading.PICKLES):
        return pickled_code(target, fingerprints.loaded_files(), getattr(found, "__module__", "").partition(".")[0])
    return Code(fingerprints.loaded_files(), [], loading.module_of(target).__name__.partition(".")[0])


@functools.lru_cache(maxsize=None)
def nested_code(target: str) -> Code:
    place = loading.split(target)[0]
    if place.endswith(loading.PICKLES):
        return pickled_code(target, {})
    if place.endswith(".py"):
        module = loading.module_of(target)
        return Code({module.__name__: str(module.__file__)})
    return Code({}, [place])


def require_abilities(method: Any, target: str, kind: str, weighted: bool) -> None:
    last = estimators.last_step(method)

    def has(name: str) -> bool:
        return hasattr(last, name) or hasattr(type(last), name)  # some appear only after fit

    scores = has("decision_function") or has("predict_proba")
    if kind == "sampler" and not has("fit_resample"):
        raise Unusable(f"{target} has no fit_resample, so it is not a sampler."
                       + (" Use it as a classifier." if scores else ""))
    if kind == "classifier" and not (has("fit") and scores):
        raise Unusable(f"{target} is not a classifier, which needs fit, and decision_function or predict_proba."
                       + (" Use it as a sampler." if has("fit_resample") else ""))
    if kind == "sampler" and (steps := estimators.transformers(method)):
        raise Unusable(f"{target} transforms the features with {type(steps[0]).__name__}, so a classifier would train "
                       "on other features than it is tested on. Remove that step, or end the pipeline with the "
                       "classifier and give it as a classifier.")
    if weighted and not weights.keyword(method):
        whose = "a fit within it" if estimators.members(method) else "its fit"
        raise Unusable(f"{target} takes no weights, since {whose} has no sample_weight. Leave out weight.")


def require_valid_values(method: Any) -> None:
    """scikit-learn checks its parameters only in fit, which is too late to refuse a study."""
    try:
        method._validate_params()
    except Exception as error:
        if type(error).__name__ == "InvalidParameterError":
            raise Unusable(str(error)) from None


@functools.lru_cache(maxsize=None)
def prepare(kind: bytes, weighted: bytes, *parts: bytes) -> list[bytes]:
    """The lines of prepare/1."""
    setting = Setting(*parts)
    method = setting.construct()
    require_abilities(method, setting.target, kind.decode(), bool(weighted))
    require_valid_values(method)
    code = [load(setting.target), *map(nested_code, loading.nested_targets(setting.keywords))]
    reads.in_fingerprint.update(*(part.local_files for part in code))
    lines = [part.fingerprint() for part in code] + [f"#@wraps {estimators.public_name(type(method))}"]
    lines += [f"#@parameter {name}={text}" for name, text in estimators.notable_parameters(method).items()]
    lines += [f"#@source {file}" for part in code for file in sorted(part.local_files)]
    if kind == b"classifier" and estimators.has_probabilities(method):
        lines.append("#+log-odds/1")
    if kind == b"classifier" and estimators.resamples(method):
        lines.append("#+resamples/1")
    return ["\n".join(lines).encode(errors="replace")]


@functools.lru_cache(maxsize=None)
def wants_classes(*parts: bytes) -> list[bytes]:
    return [b"yes" if takes_classes(Setting(*parts).construct()) else b""]


def matrix(values: bytes, rows: int) -> Array:
    return np.frombuffer(values).reshape(rows, -1).copy()


def classes(labels: bytes) -> Array:
    return np.frombuffer(labels, np.uint8).astype(np.int64)


def find_kept(x: Array, y: Array, new_x: Array, new_y: Array) -> tuple[list[int], list[int]]:
    """The training rows that came back, each at most once, and the places of the other rows that did."""
    def keys(rows: Array, labels: Array) -> Iterator[tuple[bytes, int]]:
        return zip(map(np.ndarray.tobytes, rows), labels.tolist())

    rounded = np.array_equal(new_x, new_x.astype(np.float32))  # as by a library that works in single precision
    unused: dict[tuple[bytes, int], deque[int]] = defaultdict(deque)
    for index, key in enumerate(keys(x.astype(np.float32).astype(np.float64) if rounded else x, y)):
        unused[key].append(index)
    kept, added = [], []
    for place, key in enumerate(keys(new_x, new_y)):
        if unused.get(key):
            kept.append(unused[key].popleft())
        else:
            added.append(place)
    return sorted(kept), added


def resample(values: bytes, labels: bytes, *parts: bytes) -> list[bytes]:
    x, y = matrix(values, len(labels)), classes(labels)
    method = Setting(*parts).construct()
    with small_classes.tolerated(y):
        result = method.fit_resample(x.copy(), y.copy())
    if not isinstance(result, (tuple, list)) or len(result) != 2:
        raise Unusable(f"fit_resample returned {type(result).__name__}. It must return the pair X, y.")
    new_x = np.asarray(result[0].toarray() if hasattr(result[0], "toarray") else result[0])
    new_x = new_x.astype(np.float64)
    new_y = np.asarray(result[1]).ravel()
    if new_x.shape != (len(new_y), x.shape[1]):
        raise Unusable(f"fit_resample returned X of shape {new_x.shape} for {len(new_y)} labels and "
                       f"{x.shape[1]} features.")
    if not set(new_y.tolist()) <= {0, 1, *y.tolist()}:
        valid = "neither 0 (negative) nor 1 (positive)" if y.max() < 2 else f"no class from 0 to {y.max()}"
        raise Unusable(f"fit_resample returned a label that is {valid}.")
    kept, added = find_kept(x, y, new_x, new_y)
    return [np.array(kept, np.uintp).tobytes(), new_x[added].tobytes(), new_y[added].astype(np.uint8).tobytes()]


def fit(values: bytes, labels: bytes, row_weights: bytes, *parts: bytes) -> list[bytes]:
    setting = Setting(*parts)
    method = setting.construct()
    log_odds, ask_threshold = estimators.has_probabilities(method), scoring.may_decide_elsewhere(method)
    y = classes(labels)
    with small_classes.tolerated(y):
        weights.fit(method, matrix(values, len(labels)), y, np.frombuffer(row_weights).copy())
    key = str(next(model_numbers)).encode()
    models[key] = Model(method, setting.seed, log_odds, ask_threshold)
    return [key]


def score(key: bytes, values: bytes, rows: bytes) -> list[bytes]:
    """The scores, and the model's own threshold on them."""
    model = models[key]
    loading.seed_globally(model.seed)
    scores = scoring.scores(model.estimator, matrix(values, int(rows)), model.log_odds)
    threshold = 0.0
    if model.ask_threshold:
        loading.seed_globally(model.seed)
        threshold = scoring.own_threshold(model.estimator, matrix(values, int(rows)), scores)
    return [scores.tobytes(), np.float64(threshold).tobytes()]


def score_classes(key: bytes, values: bytes, rows: bytes, count: bytes) -> list[bytes]:
    model = models[key]
    loading.seed_globally(model.seed)
    return [scoring.class_scores(model.estimator, matrix(values, int(rows)), model.log_odds, int(count)).tobytes()]


def release(key: bytes) -> list[bytes]:
    del models[key]
    return []


REQUESTS: dict[bytes, Callable[..., list[bytes]]] = {
    b"libraries": libraries, b"idle": idle, b"prepare": prepare, b"resample": resample, b"fit": fit, b"score": score,
    b"wants_classes": wants_classes, b"score_classes": score_classes, b"release": release}
